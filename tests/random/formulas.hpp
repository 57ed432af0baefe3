// The arrays of a random program, and random formulas that read them. All arithmetic is exact, in any order.
#pragma once

#include <concepts>
#include <sdfgxx/sdfgxx.hpp>
#include <vector>

#include "dice.hpp"

namespace sx = sdfgxx;

template <class T>
concept exact_number = std::unsigned_integral<T> || std::floating_point<T>;

inline constexpr int widest_margin = 5;

// H + margin[0] by W + margin[1] cells. Margins are at least 1, so no field is empty.
struct shape {
  int margin[2];
};

template <exact_number T>
struct field {
  sx::array<T, 2> cells;
  shape size;
  bool is_transposed;
  int storage;  // The same for an array and its views.
  bool is_writable;

  constexpr auto at(const sx::index& y, const sx::index& x) const { return is_transposed ? cells(x, y) : cells(y, x); }
};

// One iteration of a map.
struct point {
  shape size;
  sx::index y, x;
  int written = -1;  // The storage that other iterations write.
};

template <exact_number T>
class formula_writer {
 protected:
  using value = sx::value<T>;

  constexpr formula_writer(sx::graph& graph, int seed)
      : g(graph), roll(seed), picks_(g.input<int>("picks", H + widest_margin, W + widest_margin)) {
    fields.reserve(256);
  }

  constexpr sx::index extent(const shape& size, int axis) const { return (axis == 0 ? H : W) + size.margin[axis]; }
  constexpr int field_count() const { return static_cast<int>(fields.size()); }
  constexpr const field<T>& field_at(int position) const { return fields[static_cast<std::size_t>(position)]; }

  // Mostly a recent one, so that chains form.
  constexpr const field<T>& some_field(int other_than_storage = -1) {
    for (;;) {
      const int position = roll.one_in(3) ? roll.below(field_count()) : field_count() - 1 - roll.below(2);
      if (field_at(position).storage != other_than_storage) return field_at(position);
    }
  }

  // Floats stay small whole numbers.
  static constexpr value bounded(const value& x) {
    if constexpr (std::floating_point<T>) return sx::clamp(x, -9, 9);
    return x;
  }

  constexpr value formula(const point& p) { return bounded(combination(p, roll.below(3))); }

  constexpr sx::value<bool> condition(const point& p) {
    const int number = roll.between(1, 4);
    switch (roll.below(5)) {
      case 0: return p.x >= number;
      case 1: return p.y + number < extent(p.size, 0);
      case 2: return (p.x + p.y) % 2 == 0;
      case 3: return p.x <= p.y + number;
      default: return is_odd(read(p));
    }
  }

  static constexpr sx::value<bool> is_odd(const value& x) {
    if constexpr (std::floating_point<T>)
      return x > 0;
    else
      return (x & 1) == 1;
  }

  constexpr sx::index picked(const point& p, const sx::index& limit) const { return picks_(p.y, p.x) % limit; }

  sx::graph& g;
  dice roll;
  sx::index H = g.symbol("H"), W = g.symbol("W");
  std::vector<field<T>> fields;

 private:
  using raise_or_keep =
      decltype(sx::differentiable([](T a, T b) { return static_cast<T>(a < b ? a + 1 : b); },
                                  [](T a, T b) { return std::tuple(a < b ? 1.0 : 0.0, a < b ? 0.0 : 1.0); }));

  constexpr value combination(const point& p, int depth) {
    if (depth == 0) return read(p);
    const value left = combination(p, depth - 1);
    const value right = combination(p, roll.below(depth));
    switch (roll.below(9)) {
      case 0: return sx::cast<T>(left - right);
      case 1: return sx::max(left, right);
      case 2: return sx::cast<T>(3 * left + right);
      case 3: return sx::select(condition(p), left, right);
      case 4: return guarded(p, left);
      case 5: return sx::cast<T>(left + window_sum(p));
      case 6: return sx::cast<T>(left + sx::cast<T>((p.x + 2 * p.y) % 7));
      case 7: return sx::tasklet(raise_or_keep{}, left, right);
      default: return sx::cast<T>(left + right);
    }
  }

  constexpr value read(const point& p) {
    const field<T>& from = some_field(p.written);
    const sx::index y = position_in(from, 0, p);
    const sx::index x = position_in(from, 1, p);
    return bounded(from.at(y, x));
  }

  constexpr sx::index position_in(const field<T>& from, int axis, const point& p) {
    const sx::index own = axis == 0 ? p.y : p.x, limit = extent(from.size, axis);
    const int room = from.size.margin[axis] - p.size.margin[axis];
    if (room >= 0 && !roll.one_in(8)) return own + roll.between(0, room);
    const int shift = roll.between(-2, 2);
    switch (roll.below(room >= 0 ? 7 : 5)) {
      case 0: return sx::mod(own + shift, limit);
      case 1: return picked(p, limit);
      case 2: return limit - 1;
      case 5: return limit - 1 - own;
      case 6: return own / 2;
      default: return sx::clamp(own + shift, 0, limit - 1);
    }
  }

  // A neighbour where there is one.
  constexpr value guarded(const point& p, const value& otherwise) {
    const field<T>& from = some_field(p.written);
    const sx::index y = p.y + roll.between(0, 1);
    const sx::index x = p.x + roll.between(-2, 2);
    sx::variable<T> result = g.local<T>(otherwise);
    g.if_(x >= 0 && x < extent(from.size, 1) && y < extent(from.size, 0), [&] { result = bounded(from.at(y, x)); });
    return result;
  }

  constexpr value window_sum(const point& p) {
    const field<T>& from = some_field(p.written);
    const int room = from.size.margin[1] - p.size.margin[1];
    if (roll.one_in(3)) {
      const sx::index x = position_in(from, 1, p);
      return sx::cast<T>(g.sum(extent(from.size, 0), [&](sx::index y) { return bounded(from.at(y, x)); }));
    }
    const sx::index y = position_in(from, 0, p);
    if (room > 0) return sx::cast<T>(g.sum(room + 1, [&](sx::index d) { return bounded(from.at(y, p.x + d)); }));
    return sx::cast<T>(g.sum(extent(from.size, 1), [&](sx::index x) { return bounded(from.at(y, x)); }));
  }

  sx::array<int, 2> picks_;
};
