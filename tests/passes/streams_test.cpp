// What the passes decide about streams.
#include "inspection.hpp"

namespace {

using sx::detail::code;
using sx::detail::verdict;

void push_positive(sx::graph& g, const sx::array<float, 1>& from, const sx::stream<float>& to) {
  g.map(from.extent(0), [&](sx::index i) { g.if_(from(i) > 0, [&] { to.push(from(i)); }); });
}

// `between` stands between the pushes and the drain.
inspection filter(int less_room, const std::invocable<sx::graph&, vectors&> auto& between) {
  return inspect([&](sx::graph& g, vectors& v) {
    const auto kept = g.stream<float>("kept", v.N - less_room);
    push_positive(g, v.a, kept);
    between(g, v);
    kept.drain(v.b);
  });
}

void nothing(sx::graph&, vectors&) {}

}  // namespace

TEST_CASE("a filter is a vector compaction straight into its array") {
  const inspection made = filter(0, nothing);
  CHECK(made.says("the stream 'kept' is not stored"));
  CHECK(made.stats.kernels == 1);
  CHECK(made.count(code::compress) > 0);
}

TEST_CASE("the stream is stored if it may overflow, or if the array must stay as it is until the drain") {
  const auto reads = [](sx::graph&, vectors& v) { v.c = v.b; };
  const auto may_fail = [](sx::graph& g, vectors& v) { g.require(v.c(0) > 0, "positive"); };
  for (const inspection& made : {filter(1, nothing), filter(0, reads), filter(0, may_fail)}) {
    CHECK(made.count(verdict::compacted) == 0);
    CHECK(made.count(code::compress) > 0);
  }
}

TEST_CASE("maps that push to one stream fuse, unless one measures it") {
  for (const bool measures : {false, true}) {
    const inspection made = inspect([&](sx::graph& g, vectors& v) {
      const auto kept = g.stream<float>("kept", 2 * v.N);
      g.map(v.N, [&](sx::index i) { v.t(i) = 2 * v.a(i); });
      push_positive(g, v.t, kept);
      if (measures) g.map(v.N, [&](sx::index i) { v.c(i) = kept.size(); });
      push_positive(g, v.c, kept);
      kept.drain(v.b);
    });
    CHECK(made.stats.kernels == (measures ? 4 : 2));
  }
}

TEST_CASE("a consume scope starts a state, and fetches early the cells that its elements lead to") {
  for (const bool is_indirect : {false, true}) {
    const inspection made = inspect([&](sx::graph& g, vectors& v) {
      const auto places = g.stream<int>("places", v.N);
      g.map(v.N, [&](sx::index i) { places.push(i); });
      g.consume(places, 4, [&](sx::value<int> place, sx::index) { v.b(is_indirect ? place : sx::value<int>(0)) += 1; });
    });
    CHECK(made.stats.kernels == 2);
    CHECK(made.says("the consume scope"));
    CHECK((made.count(code::peek) > 0) == is_indirect);
  }
}
