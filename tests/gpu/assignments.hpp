// Writes a random program of assignments, and evaluates either side of each first, as different compilers would.
#pragma once

#include <sdfgxx/sdfgxx.hpp>
#include <tuple>
#include <vector>

#include "random/dice.hpp"

namespace sx = sdfgxx;

struct assignment_arguments {
  std::vector<unsigned> keys, in, out;

  // With `is_wild`, a key may be no index of any array, or a divisor may be zero.
  assignment_arguments(int seed, bool is_wild) {
    dice roll(seed);
    for (int i = 0; i < 12; ++i) {
      keys.push_back(is_wild && roll.one_in(8) ? (roll.one_in(2) ? 0U : 1U << 30) : unsigned(roll.between(1, 4)));
      in.push_back(unsigned(roll.below(100)));
      out.push_back(unsigned(roll.below(100)));
    }
  }

  auto views(bool) { return std::tuple(sx::view(keys.data(), 12), sx::view(in.data(), 12), sx::view(out.data(), 12)); }
  bool operator==(const assignment_arguments&) const = default;
};

class assignment_writer {
 public:
  // With `is_hard`, it also writes what has no canonical form, and must only keep its meaning.
  assignment_writer(sx::graph& graph, int seed, bool is_left_first, bool is_hard)
      : g(graph), seed_(seed), is_left_first_(is_left_first), is_hard_(is_hard) {}

  void write() {
    from.bind(in);
    to.bind(out);
    g.loop(4, [&](sx::index i) {
      for (int n = 0; n < 3; ++n) assign(i, 3 * seed_ + n);
    });
    assign(2, -seed_);
    out(0) += count;
  }

 private:
  using line = sx::array<unsigned, 1>;
  using value = sx::value<unsigned>;

  void assign(const sx::index& i, int seed) {
    dice roll(seed), for_left(7 * seed + 1), for_right(7 * seed + 2);
    const bool left_fetches = roll.one_in(4);
    const sx::index named = position(roll, i);
    const auto right = [&] { return term(for_right, named, 2, is_hard_ || !left_fetches); };
    const value before = is_left_first_ ? value(0) : right();
    const sx::index at = left_fetches ? sx::index(count.fetch(1, sx::plus) % 4) : position(for_left, named);
    sx::element<unsigned> left = part_of(for_left, out, to)(at);
    const value stored = is_left_first_ ? right() : before;
    roll.one_in(2) ? std::move(left) = stored : std::move(left) += stored;
    shift = i % 2;
  }

  // From 0 to 4, unless a key is wild.
  sx::index position(dice& roll, const sx::index& i) {
    // clang-format off
    switch (roll.below(is_hard_ ? 8 : 6)) {
      case 0: return i;
      case 1: return shift;
      case 2: return keys(i);
      case 3: return (i + N) % 4 / keys(roll.below(3));
      case 4: return keys(keys(i) + shift);
      case 5: return (i * shift + N * i + N / 5) % 5;
      case 6: return keys.slice({1, N})(keys(i));
      default: return keys.slice({keys(2), keys(keys(3) % 8) + 8})(i);
    }
    // clang-format on
  }

  line part_of(dice& roll, const line& whole, const line& referred) {
    // clang-format off
    switch (roll.below(5)) {
      case 0: return whole;
      case 1: return referred;
      case 2: return whole.slice({roll.below(3), N - 1});
      case 3: return whole.slice({keys(roll.below(3)), N});
      default: return sx::reshape(whole, 2, N / 2)[shift];
    }
    // clang-format on
  }

  value term(dice& roll, const sx::index& i, int depth, bool may_sum) {
    const int kind = roll.below(depth == 0 ? 2 : 5);
    if (kind < 2) {
      const sx::index at = position(roll, i);
      return kind == 0 ? part_of(roll, in, from)(at) : roll.one_in(2) ? out(at) : (in + keys)(at);
    }
    const value first = term(roll, i, depth - 1, may_sum);
    if (kind == 2 && may_sum) return first + g.sum(3, [&](sx::index k) { return term(roll, k, 0, false); });
    if (kind == 3 && !is_hard_) return first / (part_of(roll, in, from)(i) | 1);
    const value second = term(roll, i, depth - 1, may_sum);
    return kind == 3 ? first / (second | 1) : first + 3 * second;
  }

  sx::graph& g;
  int seed_;
  bool is_left_first_, is_hard_;
  sx::index N = g.symbol("N");
  line keys = g.input<unsigned>("keys", N), in = g.input<unsigned>("in", N), out = g.inout<unsigned>("out", N);
  sx::reference<unsigned, 1> from = g.reference<unsigned, 1>("from"), to = g.reference<unsigned, 1>("to");
  sx::variable<int> shift = g.local<int>(1), count = g.local<int>(0);
};
