// Writes a random program of the statements that are hardest for a GPU: those around maps, on the host and in teams.
#pragma once

#include <sdfgxx/sdfgxx.hpp>
#include <tuple>
#include <vector>

#include "random/dice.hpp"

namespace sx = sdfgxx;

struct team_arguments {
  std::int64_t rows, columns;
  std::vector<unsigned> in, out, notes, bins;

  team_arguments(int h, int w) : rows(h), columns(w) {
    dice roll(h * 1000 + w);
    for (const auto& [cells, count] : {std::pair{&in, h * w}, {&out, h * w}, {&notes, h * 4}, {&bins, 8}})
      while (std::ssize(*cells) < count) cells->push_back(static_cast<unsigned>(roll.below(1000)));
  }

  auto views(bool column_major = false) {
    const sx::view source(in.data(), rows, columns);
    return std::tuple(column_major ? source.column_major() : source, sx::view(out.data(), rows, columns),
                      sx::view(notes.data(), rows, 4), sx::view(bins.data(), 8));
  }

  bool operator==(const team_arguments&) const = default;
};

// It works on one row of each array: on row 0 outside maps, or on all of them in a map.
class team_writer {
 public:
  team_writer(sx::graph& graph, int seed) : g(graph), roll(seed) {}

  void write() {
    if (roll.one_in(3)) return write_row(0);
    const sx::map_hints rows = g.map(H, [&](sx::index y) { write_row(y); });
    constexpr sx::schedule hints[] = {sx::schedule::gpu_block, sx::schedule::gpu_warp, sx::schedule::gpu_persistent};
    if (roll.one_in(2)) rows.schedule(hints[roll.below(3)]);
  }

 private:
  using value = sx::value<unsigned>;
  using line = sx::array<unsigned, 1>;

  struct row {
    line source, target, own, notes;
    sx::variable<unsigned>&first, &second;
  };

  void write_row(const sx::index& y) {
    auto first = g.local<unsigned>(1);
    auto second = g.local<unsigned>(notes(y, 0));
    auto own = g.transient<unsigned>("own", W);
    if (roll.one_in(6)) own.storage(sx::storage::gpu_global);
    own = in[y];
    const row r{in[y], out[y], own, notes[y], first, second};
    write_block(r, roll.between(2, 7), 0);
    r.notes(3) += first + 3 * second;
    if (roll.one_in(2)) g.map(W, [&](sx::index x) { r.target(x) += own(x); });
  }

  value scalar(const row& r) {
    // clang-format off
    switch (roll.below(5)) {
      case 0: return r.first;
      case 1: return r.second;
      case 2: return r.notes(roll.below(3));
      case 3: return r.own(cell_chosen_by(r.first));
      default: return r.target(W - 1);
    }
    // clang-format on
  }

  sx::index cell_chosen_by(const value& number) { return sx::cast<std::int64_t>(number) % W; }
  sx::variable<unsigned>& variable(const row& r) { return roll.one_in(2) ? r.first : r.second; }

  void write_block(const row& r, int statements, int depth) {
    for (; statements > 0; --statements) {
      const value known = scalar(r);
      // clang-format off
      switch (roll.below(depth < 2 ? 15 : 12)) {
        case 0: variable(r) = 5 * known + 1; break;
        case 1: r.notes(roll.below(3)) = known + 2; break;
        case 2: r.own(cell_chosen_by(known)) += known; break;
        case 3: variable(r) = r.notes(roll.below(3)).fetch(known, sx::plus); break;
        case 4: g.map(W, [&](sx::index x) { r.target(x) = r.own(W - 1 - x) + known; }); break;
        case 5: g.map(W, [&](sx::index x) { r.own(x) = 3 * r.target((x + 1) % W) + r.source(x); }); break;
        case 6: reduce(r, known); break;
        case 7: g.map(W, [&](sx::index x) { r.own(cell_chosen_by(r.source(x) % 5)) += r.target(x); }); break;
        case 8: r.target = sx::scan<0>(r.own + known, [](auto a, auto b) { return a + b + a * b; }); break;
        case 9: nest_maps(r, known); break;
        case 10: walk(r); break;
        case 11: g.map(sx::cast<std::int64_t>(known % 40), [&](sx::index x) { bins(x % 8) += known; }); break;
        default: write_control_flow(r, known, depth + 1);
      }
      // clang-format on
    }
  }

  void reduce(const row& r, const value& known) {
    const int target = roll.below(3), how = roll.below(3);
    const bool is_guarded = roll.one_in(3);
    g.map(W, [&](sx::index x) {
      const value term = r.own(x) + known;
      const auto add = [&](auto&& cell) {
        if (how == 0) {
          std::forward<decltype(cell)>(cell) += term;
        } else if (how == 1) {
          std::forward<decltype(cell)>(cell).accumulate(term, sx::max);
        } else {
          std::forward<decltype(cell)>(cell).accumulate(term, [](auto a, auto b) { return a ^ b; });
        }
      };
      const auto add_term = [&] { target == 0 ? add(r.notes(1)) : add(target == 1 ? r.first : r.second); };
      is_guarded ? g.if_(term % 7 == 0, add_term) : add_term();
    });
  }

  void nest_maps(const row& r, const value& known) {
    const int kind = roll.below(3);
    g.map(W, [&](sx::index x) {
      auto total = g.local<unsigned>(known);
      if (kind == 0) {
        auto few = g.transient<unsigned>("few", 3);
        g.map(3, [&](sx::index i) { few(i) = r.own((x + i) % W); });
        total += few(x % 3);
      }
      r.target(x) += 1;
      g.map(sx::min(x, 20), [&](sx::index k) {
        total += r.own(k);
        if (kind == 1) r.first += r.source(k);
      });
      r.target(x) = r.target(x) + total;
      if (kind == 2) bins(7) += total;
    });
  }

  void walk(const row& r) {
    g.loop(sx::min(W, 5), [&](sx::index x) {
      r.first = r.first * 3 + r.own(x);
      g.if_(r.first % 4 == 0, [&] { g.break_(); });
      r.own(x) = r.first;
    });
  }

  void write_control_flow(const row& r, const value& known, int depth) {
    const auto block = [&] { write_block(r, roll.between(1, 3), depth); };
    if (roll.one_in(2)) return roll.one_in(2) ? g.if_(known % 2 == 0, block) : g.if_(known % 3 == 0, block, block);
    g.loop(sx::cast<std::int64_t>(known % 4), [&](sx::index) {
      block();
      if (roll.one_in(2)) return;
      const value tested = scalar(r);
      g.if_(tested % 2 == 0, [&] {
        if (roll.one_in(2)) r.notes(2) += 1;
        roll.one_in(2) ? g.break_() : g.continue_();
      });
      block();
    });
  }

  sx::graph& g;
  dice roll;
  sx::index H = g.symbol("H"), W = g.symbol("W");
  sx::array<unsigned, 2> in = g.input<unsigned>("in", H, W), out = g.inout<unsigned>("out", H, W);
  sx::array<unsigned, 2> notes = g.inout<unsigned>("notes", H, 4);
  line bins = g.inout<unsigned>("bins", 8);
};
