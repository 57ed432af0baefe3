// Random programs, compiled for the CPU, give the interpreter's result.
#include <doctest/doctest.h>

#include <utility>

#include "../language/threads.hpp"
#include "boundaries.hpp"
#include "columns.hpp"
#include "interpret.hpp"

#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif

namespace {

// Lanes of four, eight and one bytes.
template <int Seed>
using number_for =
    std::tuple_element_t<Seed % 5, std::tuple<std::uint32_t, double, float, std::uint64_t, std::uint8_t>>;

// Not a template on the seed, which would multiply the time to compile.
template <exact_number T>
void check_launcher(int seed, void (*run)(random_arguments<T>&, bool column_major)) {
  CAPTURE(seed);
  const sx::detail::sdfg g = prepared_graph<T>(seed);
  for (const auto& size : {std::pair{0, 0}, {2, 11}, {14, 70}}) {
    for (const bool column_major : {false, true}) {
      CAPTURE(size.second);
      CAPTURE(column_major);
      random_arguments<T> arguments(size.first, size.second);
      const random_arguments<T> expected = interpret(g, arguments, column_major);
      run(arguments, column_major);
      CHECK((arguments == expected));
    }
  }
}

template <int Seed>
void run_compiled(random_arguments<number_for<Seed>>& arguments, bool column_major) {
  static auto run = sx::compile<random_program<number_for<Seed>, Seed>>();
  std::apply(run, arguments.views(column_major));
}

template <std::unsigned_integral T>
void check_sweeps(int seed, void (*run)(column_arguments<T>&, bool other_layout)) {
  CAPTURE(seed);
  const sx::detail::sdfg g = prepared_graph([&](sx::graph& graph) { column_writer<T>(graph, seed).write(); });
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
void run_sweeps(column_arguments<T>& arguments, bool other_layout) {
  static auto run = sx::compile<random_columns<T, Seed>>();
  std::apply(run, arguments.views(other_layout));
}

// The long row is shared among threads.
void check_boundaries(int seed, void (*run)(boundary_arguments&, bool column_major)) {
  CAPTURE(seed);
  const sx::detail::sdfg g = prepared_graph([&](sx::graph& graph) { boundary_writer(graph, seed).write(); });
  for (const auto& size : {std::pair{1, 1}, {2, 3}, {7, 19}, {9, 301}, {1, 30'011}}) {
    CAPTURE(size.second);
    boundary_arguments arguments(size.first, size.second, 4);
    const bool column_major = size.first == 7;
    const boundary_arguments expected = interpret(g, arguments, column_major);
    run(arguments, column_major);
    CHECK((arguments == expected));
  }
}

template <int Seed>
void run_boundaries(boundary_arguments& arguments, bool column_major) {
  std::apply(sx::compile<random_boundaries<Seed>>(), arguments.views(column_major));
}

}  // namespace

TEST_CASE("the CPU launcher agrees with the interpreter on random programs") {
  []<int... Step>(std::integer_sequence<int, Step...>) {
    (check_launcher(FIRST_SEED + Step, run_compiled<FIRST_SEED + Step>), ...);
  }(std::make_integer_sequence<int, launched_count(12)>{});
}

TEST_CASE("the CPU launcher agrees with the interpreter on random sweeps") {
  check_sweeps(FIRST_SEED, run_sweeps<std::uint64_t, FIRST_SEED>);
  []<int... Step>(std::integer_sequence<int, Step...>) {
    (check_sweeps(FIRST_SEED + 1 + Step, run_sweeps<std::uint32_t, FIRST_SEED + 1 + Step>), ...);
  }(std::make_integer_sequence<int, launched_count(2)>{});
}

TEST_CASE("the CPU launcher agrees with the interpreter on split rows") {
  []<int... Step>(std::integer_sequence<int, Step...>) {
    (check_boundaries(FIRST_SEED + Step, run_boundaries<FIRST_SEED + Step>), ...);
  }(std::make_integer_sequence<int, launched_count(3)>{});
}
