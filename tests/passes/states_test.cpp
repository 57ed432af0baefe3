// Where state boundaries stand, and that sx::explain lists them.
#include "inspection.hpp"

namespace {

constexpr void overwrite_what_was_read(sx::graph& g) {
  vectors v{g};
  g.map(v.N, [&](sx::index i) { v.b(i) = v.a(v.N - 1 - i); }).named("reverse");
  g.map(v.N, [&](sx::index i) { v.a(i) = 0; }).named("clear");
}

}  // namespace

TEST_CASE("read after write is an edge, not a boundary") {
  const auto chain = [](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.b(i) = v.a(i); });
    g.map(v.N, [&](sx::index i) { v.c(i) = v.b(i); });
  };
  const inspection found = inspect(chain, false);
  CHECK(found.stats.kernels == 2);
  CHECK(found.stats.states == 1);
  CHECK(found.says("States:\n  1. start\n"));
}

TEST_CASE("write after read is a boundary") {
  static_assert(sx::stats<overwrite_what_was_read>.states == 2);
  const std::string report = sx::explain<overwrite_what_was_read>();
  CHECK(report.substr(report.find("States:")) ==
        "States:\n"
        "  1. start\n"
        "     the map 'reverse' at states_test.cpp:8, vectorised\n"
        "  2. write after read on 'a'\n"
        "     the map 'clear' at states_test.cpp:9, vectorised\n");
}

TEST_CASE("a write that dataflow orders after the read needs no boundary") {
  const auto round_trip = [](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.b(i) = v.a(i); });
    g.map(v.N, [&](sx::index i) { v.a(i) = v.b(v.N - 1 - i); });
  };
  CHECK(inspect(round_trip, false).stats.states == 1);
}

TEST_CASE("three writes to one cell need two boundaries") {
  const auto writes = [](sx::graph&, vectors& v) {
    for (int number = 1; number <= 3; ++number) v.a(0) = number;
  };
  const inspection found = inspect(writes, false);
  CHECK(found.stats.states == 3);
  CHECK(found.says("2. write after write on 'a'"));
  CHECK(found.says("3. write after write on 'a'"));
}

TEST_CASE("a statement that reads and writes a cell does not conflict with itself") {
  const auto in_a_map = [](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { v.a(i) = v.a(i) + 1; }); };
  const auto alone = [](sx::graph&, vectors& v) { v.a(0) = v.a(0) + 1; };
  CHECK(inspect(in_a_map, false).stats.states == 1);
  CHECK(inspect(alone, false).stats.states == 1);
  CHECK(inspect(alone, false).says("the store to 'a'"));
}

TEST_CASE("a branch has a state before it, one for each side, and one after it") {
  const auto branch = [](sx::graph& g, vectors& v) {
    g.if_(v.a(0) > 0, [&] { v.b(0) = 1; }, [&] { v.b(0) = 2; });
    v.c(0) = 3;
  };
  const inspection found = inspect(branch, false);
  CHECK(found.stats.states == 4);
  for (const char* line : {"1. start", "2. control flow", "3. control flow", "4. control flow"})
    CHECK(found.says(line));
}
