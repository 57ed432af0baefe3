// Random time loops and chains, compiled with tiny tiles, give the interpreter's result on 1 to 5 threads.
#include <doctest/doctest.h>

#include <sdfgxx/inspect.hpp>

#include "arguments.hpp"
#include "language/threads.hpp"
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

TEST_CASE("the CPU launcher agrees with the interpreter on windows") {
  check_launcher<std::uint32_t, 3, 30, 3>("keeps a window");
#ifndef QUICK
  check_launcher<std::uint64_t, 2, 33, 4>("keeps a window");
#endif
}
#endif
