// Random programs, compiled for the CPU, give the interpreter's result.
#include <doctest/doctest.h>

#include <utility>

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

}  // namespace

TEST_CASE("the CPU launcher agrees with the interpreter on random programs") {
  []<int... Step>(std::integer_sequence<int, Step...>) {
    (check_launcher(FIRST_SEED + Step, run_compiled<FIRST_SEED + Step>), ...);
  }(std::make_integer_sequence<int, launched_count(12)>{});
}
