// Random time loops and chains, compiled with tiny tiles, give the interpreter's result on 1 to 5 threads.
#include <doctest/doctest.h>

#include <numeric>
#include <sdfgxx/inspect.hpp>
#include <utility>

#include "arguments.hpp"
#include "language/threads.hpp"
#include "passes/inspection.hpp"
#include "programs.hpp"
#include "random/interpret.hpp"

namespace {

template <std::unsigned_integral T, int Rank, int Seed, int TileLimit>
constexpr void stencil_program(sx::graph& g) {
  write_stencil_program<T, Rank>(g, Seed, TileLimit);
}

template <std::unsigned_integral T, int Rank, int Seed, int TileLimit>
void check_launcher(const char* decision) {
  constexpr auto program = stencil_program<T, Rank, Seed, TileLimit>;
  CAPTURE(Seed);
  CHECK(sx::explain<program>().find(decision) != std::string::npos);
  const sx::detail::sdfg g = prepared_graph(program);
  auto run = sx::compile<program>();
  for (int trial = 0; trial < 20; ++trial) {
    CAPTURE(trial);
    const thread_count threads(1 + trial % 5);
    const bool column_major = trial % 4 == 3;
    stencil_arguments<T, Rank> arguments(trial, Rank == 1 ? 900 : Rank == 2 ? 60 : 20, 9);
    const auto expected = interpret(g, arguments, column_major);
    std::apply(run, arguments.views(column_major));
    CHECK((arguments == expected));
  }
}

[[maybe_unused]] constexpr void recorded_shifts(sx::graph& g) {
  const auto T = g.symbol("T"), H = g.symbol("H"), W = g.symbol("W");
  const auto u = g.inout<std::uint64_t>("u", H, W);
  const auto history = g.output<std::uint64_t>("history", T, H, W);
  const auto above = g.transient<std::uint64_t>("above", H, W);
  g.loop(T, [&](sx::index step) {
    g.map(H, W, [&](sx::index y, sx::index x) { above(y, x) = u(sx::max(y - 1, 0), x); });
    u = above + 1;
    g.map({1, H - 1}, W, [&](sx::index y, sx::index x) { history(step, y, x) = u(y - 1, x) + u(y + 1, x); });
  });
}

}  // namespace

#ifdef FIRST_SEED
TEST_CASE("the CPU launcher agrees with the interpreter on other seeds") {
  check_launcher<std::uint32_t, 1, FIRST_SEED, FIRST_SEED % 5>("");
  check_launcher<std::uint64_t, 2, FIRST_SEED + 1, FIRST_SEED % 4>("");
  check_launcher<std::uint32_t, 3, FIRST_SEED + 2, FIRST_SEED % 3>("");
}
#else
TEST_CASE("the CPU launcher agrees with the interpreter on tiles in time") {
  check_launcher<std::uint64_t, 2, 37, 3>("is tiled in time");
#ifndef QUICK
  check_launcher<std::uint32_t, 1, 35, 4>("is tiled in time");
  check_launcher<std::uint32_t, 3, 29, 2>("is tiled in time");
  check_launcher<std::uint8_t, 2, 26, 0>("is tiled in time");
#endif
}

#ifndef QUICK
TEST_CASE("a history that tiles in time stream is whole") {
  constexpr std::int64_t steps = 20, rows = 320, columns = 1027;
  const inspection found(recorded_shifts);
  CHECK(found.says("is tiled in time"));
  CHECK(found.count(sx::detail::code::plan_stream) > 0);
  sx::buffer<std::uint64_t, 2> u(rows, columns);
  sx::buffer<std::uint64_t, 3> history(steps, rows, columns);
  std::iota(u.data(), u.data() + u.size(), 0);
  sx::compile<recorded_shifts>()(u, history);
  std::int64_t wrong = 0;
  for (std::int64_t cell = 0; cell < history.size(); ++cell) {
    const std::int64_t taken = cell / columns / rows + 1, y = cell / columns % rows, x = cell % columns;
    const auto u_in = [&](std::int64_t row) { return std::max<std::int64_t>(row - taken, 0) * columns + x + taken; };
    const std::int64_t expected = y == 0 || y == rows - 1 ? 0 : u_in(y - 1) + u_in(y + 1);
    wrong += std::cmp_not_equal(history.data()[cell], expected) ? 1 : 0;
  }
  CHECK(wrong == 0);
}
#endif

TEST_CASE("the CPU launcher agrees with the interpreter on windows") {
  check_launcher<std::uint32_t, 3, 30, 3>("keeps a window");
#ifndef QUICK
  check_launcher<std::uint64_t, 2, 33, 4>("keeps a window");
#endif
}
#endif
