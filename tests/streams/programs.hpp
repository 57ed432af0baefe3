// Seeded programs on streams. Elements end up in sums of their hashes, so no result depends on their order.
#pragma once

#include <algorithm>
#include <sdfgxx/sdfgxx.hpp>
#include <tuple>
#include <vector>

#include "random/dice.hpp"

namespace sx = sdfgxx;

class stream_writer {
 public:
  constexpr stream_writer(sx::graph& graph, int seed) : g(graph), roll(seed) {}

  constexpr void write() {
    const int count = roll.between(3, 7), filter_at = roll.below(2 * count);
    for (int i = 0; i < count; ++i) i == filter_at ? filter() : statement(2);
    for (const auto& each : streams) drain(each);
  }

 private:
  using word = sx::value<unsigned>;
  using stream = sx::stream<unsigned>;

  constexpr word hashed(const word& w) { return (w * unsigned(2 * roll.below(1 << 20) + 1)) ^ (w >> 7U); }

  constexpr void record(const word& w) {
    const word term = hashed(w);
    if (roll.one_in(2)) {
      sums(w % 8U) += term;
    } else {
      sums(roll.below(8)) += term;
    }
  }

  constexpr void sometimes(const word& w, const std::invocable auto& body) {
    if (roll.one_in(3)) return body();
    // One roll to a statement, since g++ orders operands differently when it compiles and when it runs.
    const auto chances = unsigned(roll.between(1, 4));
    g.if_(hashed(w) % 5U < chances, body);
  }

  constexpr void push_some(const stream& to, const word& w) {
    const auto push_turn = [&](sx::index k) { to.push(hashed(w + sx::cast<unsigned>(k))); };
    switch (roll.below(6)) {
      case 0: return g.loop(w % 3U, push_turn);
      case 1: return void(g.map(2, push_turn));
      case 2: return g.if_(w % 2U == 0U, [&] { to.push(w + 1U); }, [&] { to.push(hashed(w)); });
      default: return sometimes(w, [&] { to.push(hashed(w)); });
    }
  }

  constexpr word cell(const sx::index& i) {
    return roll.one_in(2) ? word(x(i)) : word(a(roll.one_in(4) ? N - 1 - i : i));
  }

  constexpr void produce(const stream& to) {
    g.map(N, [&](sx::index i) {
      push_some(to, cell(i));
      if (roll.one_in(4)) push_some(streams[roll.below(3)], x(i));
      if (roll.one_in(4)) record(x(i));
    });
  }

  constexpr void drain(const stream& from) {
    const auto held = g.transient<unsigned>("held", capacity);
    g.map(from.drain(held), [&](sx::index i) { record(held(i)); });
  }

  constexpr void work_on(const word& element) {
    if (!roll.one_in(3)) return record(element);
    const auto parts = g.transient<unsigned>("parts", 5);
    g.map(5, [&](sx::index k) { parts(k) = hashed(element + sx::cast<unsigned>(k)); });
    g.loop(element % 5U, [&](sx::index k) { record(parts(4 - k)); });
  }

  // The lowest two bits count down, so the recursion ends.
  constexpr void recurse(const stream& own, const word& element) {
    g.if_(element % 4U != 0U, [&] {
      for (int child = roll.between(1, 2); child > 0; --child) own.push(hashed(element) * 4U + element % 4U - 1U);
    });
  }

  constexpr void consume(int which) {
    g.consume(streams[which], roll.one_in(3) ? 70 : roll.between(1, 5), [&](word element, sx::index) {
      if (roll.one_in(2)) recurse(streams[which], element);
      work_on(roll.one_in(3) ? element + x(x(element % N) % N) : element);
      if (which < 2 && roll.one_in(2)) push_some(streams[which + 1], element);
    });
  }

  constexpr void consume_privately() {
    g.map(N, [&](sx::index i) {
      const stream own = g.stream<unsigned>("own", 16);
      auto sum = g.local<unsigned>(0);
      push_some(own, x(i));
      g.consume(own, roll.between(1, 3), [&](word element, sx::index) {
        recurse(own, element);
        sum += hashed(element);
      });
      a(i) = a(i) + sum;
    });
  }

  // It can do without its stream, unless something comes between.
  constexpr void filter() {
    const auto passed = g.stream<unsigned>("passed", N);
    g.map(N, [&](sx::index i) { sometimes(x(i), [&] { passed.push(roll.one_in(4) ? word(kept(i)) : cell(i)); }); });
    if (roll.one_in(4)) g.map(N, [&](sx::index i) { record(kept(i)); });
    if (roll.one_in(4)) statement(0);
    g.map(passed.drain(kept), [&](sx::index i) { record(kept(i)); });
  }

  constexpr void statement(int depth) {
    const int which = roll.below(3);
    const stream& own = streams[which];
    const auto two_more = [&](auto...) {
      for (int i = 0; i < 2; ++i) statement(depth - 1);
    };
    switch (roll.below(depth > 0 ? 13 : 11)) {
      case 0: return own.push(sums(roll.below(8)));
      case 1: return void(g.map(N, [&](sx::index i) { a(i) = hashed(a(i) + x(i)); }));
      case 2: return void(g.map(N, [&](sx::index i) { a(i) = a(i) + sx::cast<unsigned>(own.size()); }));
      case 3: return drain(own);
      case 4: return consume_privately();
      case 5:
      case 6: produce(own); [[fallthrough]];
      case 7: return consume(which);
      case 11: return g.loop(2, two_more);
      case 12: return g.if_(own.size() % 2 == 0, two_more);
      default: return produce(own);
    }
  }

  sx::graph& g;
  dice roll;
  sx::index N = g.symbol("N"), capacity = 600 * N;
  sx::array<unsigned, 1> x = g.input<unsigned>("x", N), a = g.inout<unsigned>("a", N);
  sx::array<unsigned, 1> kept = g.inout<unsigned>("kept", N), sums = g.inout<unsigned>("sums", 8);
  stream streams[3] = {g.stream<unsigned>("first", capacity), g.stream<unsigned>("second", capacity),
                       g.stream<unsigned>("third", capacity)};
};

struct stream_arguments {
  std::vector<unsigned> x, a, kept, sums = std::vector<unsigned>(8);

  stream_arguments(int seed, int size) {
    dice roll(seed);
    for (auto* cells : {&x, &a, &kept})
      while (std::ssize(*cells) < size) cells->push_back(unsigned(roll.below(1 << 30)));
  }

  auto views(bool) {
    const auto line = [](std::vector<unsigned>& cells) { return sx::view(cells.data(), std::ssize(cells)); };
    return std::tuple(line(x), line(a), line(kept), line(sums));
  }

  bool operator==(const stream_arguments& other) const {
    return a == other.a && sums == other.sums && sorted(kept) == sorted(other.kept);
  }

  static std::vector<unsigned> sorted(std::vector<unsigned> cells) {
    std::sort(cells.begin(), cells.end());
    return cells;
  }
};
