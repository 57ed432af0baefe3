// Sweeps along columns, however they are spelled, give the interpreter's result after each pass and on the CPU.
#include "columns.hpp"

#include <doctest/doctest.h>

#include <functional>
#include <map>

#include "../language/threads.hpp"
#include "interpret.hpp"

#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif

namespace {

namespace detail = sx::detail;

template <std::unsigned_integral T>
detail::sdfg prepared_columns(int seed) {
  return prepared_graph([&](sx::graph& graph) { column_writer<T>(graph, seed).write(); });
}

template <std::unsigned_integral T>
void check_launcher(int seed, const std::function<void(column_arguments<T>&, bool other_layout)>& run) {
  CAPTURE(seed);
  const detail::sdfg g = prepared_columns<T>(seed);
  int threads = 0;
  for (const auto& [rows, columns, levels] :
       {std::tuple{2, 9, 0}, {3, 5, 1}, {1, 17, 2}, {0, 3, 3}, {19, 1, 9}, {17, 35, 14}, {9, 37, 67}, {35, 18, 40}}) {
    for (const bool other_layout : {false, true}) {
      CAPTURE(levels);
      CAPTURE(other_layout);
      const thread_count limit(1 + threads++ % 5);
      column_arguments<T> arguments(seed, rows, columns, levels);
      const column_arguments<T> expected = interpret(g, arguments, other_layout);
      run(arguments, other_layout);
      CHECK((arguments == expected));
    }
  }
}

template <std::unsigned_integral T, int Seed>
void check_compiled() {
  auto run = sx::compile<random_columns<T, Seed>>();
  check_launcher<T>(Seed, [&](column_arguments<T>& arguments, bool other) { std::apply(run, arguments.views(other)); });
}

}  // namespace

TEST_CASE("each pass keeps the result of random sweeps") {
  std::map<detail::verdict, int> decisions;
  for (int seed = 0; seed < seed_count(300); ++seed) {
    CAPTURE(seed);
    detail::sdfg g = prepared_columns<std::uint32_t>(seed);
    const column_arguments<std::uint32_t> before(seed, 1 + seed % 3, 1 + seed % 5, seed % 7);
    const column_arguments<std::uint32_t> expected = interpret(g, before);
    g.tile_limit = seed % 3;
    for (const detail::pass& next : detail::passes) {
      const std::string pass = next.name;
      CAPTURE(pass);
      next.run(g);
      REQUIRE((interpret(g, before) == expected));
    }
    for (const detail::note& made : g.notes) ++decisions[made.kind];
    REQUIRE(detail::make_plan(g, false).routines.size() > 0);
  }
  for (const detail::verdict kind :
       {detail::verdict::interchanged, detail::verdict::swept, detail::verdict::contracted})
    CHECK(decisions[kind] > 30);
}

TEST_CASE("the CPU launcher agrees with the interpreter on random sweeps") {
  check_compiled<std::uint64_t, FIRST_SEED>();
  check_compiled<std::uint32_t, FIRST_SEED + 1>();
  check_compiled<std::uint32_t, FIRST_SEED + 2>();
}
