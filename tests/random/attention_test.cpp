// Attention and its near misses keep their results through every pass, and on the CPU.
#include <doctest/doctest.h>

#include <utility>

#include "attention_arguments.hpp"
#include "attention_programs.hpp"
#include "interpret.hpp"

#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif

namespace {

namespace detail = sx::detail;

constexpr attention_sizes small[] = {{1, 2, 5, 7, 3, 2}, {2, 2, 4, 4, 2, 3}, {1, 4, 6, 3, 1, 1}, {1, 2, 1, 9, 4, 2}};
constexpr attention_sizes empty[] = {{1, 2, 3, 0, 2, 2}, {1, 2, 3, 3, 0, 1}, {1, 2, 0, 2, 1, 1}};
// Several tiles of queries, several of keys, and one query whose keys are shared out.
constexpr attention_sizes large[] = {{1, 2, 150, 70, 2, 2}, {1, 2, 9, 600, 3, 2}, {1, 2, 1, 600, 5, 19}};

template <std::floating_point T>
detail::sdfg attention_graph(int seed) {
  return prepared_graph([&](sx::graph& g) { write_attention<T>(g, seed); });
}

struct tally {
  int tiled = 0, without_nan = 0;
};

void check_passes(int seed, tally& seen) {
  CAPTURE(seed);
  detail::sdfg g;
  REQUIRE_NOTHROW(g = attention_graph<double>(seed));
  const attention_arguments<double> before(small[seed % std::ssize(small)]);
  const attention_arguments<double> unusual((seed % 10 == 0 ? large : empty)[seed % 3]);
  const auto expected = interpret(g, before), unusual_expected = interpret(g, unusual);
  g.tile_limit = seed % 5;
  for (const detail::pass& next : compiled::passes()) {
    const std::string pass = next.name;
    CAPTURE(pass);
    next.run(g);
    bool is_close = false;
    REQUIRE_NOTHROW(is_close = interpret(g, before).is_close_to(expected));
    REQUIRE(is_close);
  }
  REQUIRE(interpret(g, unusual).is_close_to(unusual_expected));
  REQUIRE(compiled::plan_for_cpu(g).routines.size() > 0);
  seen.tiled += std::ranges::any_of(g.notes, [](auto made) { return made.kind == detail::verdict::attention_tiled; });
  seen.without_nan += std::ranges::none_of(expected.out, [](double cell) { return std::isnan(cell); });
}

void check_launcher(int seed, void (*run)(attention_arguments<float>&, bool column_major)) {
  CAPTURE(seed);
  const detail::sdfg g = attention_graph<float>(seed);
  const auto check = [&](const attention_sizes& sizes, bool column_major) {
    CAPTURE(sizes.queries);
    CAPTURE(sizes.keys);
    CAPTURE(column_major);
    attention_arguments<float> arguments(sizes);
    const auto expected = interpret(g, arguments, column_major);
    run(arguments, column_major);
    CHECK(arguments.is_close_to(expected));
  };
  for (const attention_sizes& sizes : small) check(sizes, false), check(sizes, true);
  for (const attention_sizes& sizes : empty) check(sizes, false);
  for (const attention_sizes& sizes : large) check(sizes, false);
}

template <int Seed>
void run_compiled(attention_arguments<float>& arguments, bool column_major) {
  static auto run = sx::compile<random_attention<float, Seed>>();
  std::apply(run, arguments.views(column_major));
}

}  // namespace

TEST_CASE("each pass keeps the result of random attention") {
  const int seeds = seed_count(500);
  tally seen;
  for (int seed = 0; seed < seeds; ++seed) check_passes(seed, seen);
  CHECK(seen.without_nan > seeds * 3 / 4);  // NaN could hide a difference.
  CHECK(seen.tiled > seeds / 4);
  CHECK(seen.tiled < seeds * 3 / 4);
}

TEST_CASE("the CPU launcher agrees with the interpreter on random attention") {
  []<int... Step>(std::integer_sequence<int, Step...>) {
    (check_launcher(FIRST_SEED + Step, run_compiled<FIRST_SEED + Step>), ...);
  }(std::make_integer_sequence<int, launched_count(6)>{});
}
