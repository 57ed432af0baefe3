// Random programs on streams, compiled, give the interpreter's result on 1 to 5 threads.
#include <doctest/doctest.h>

#include "language/threads.hpp"
#include "programs.hpp"
#include "random/interpret.hpp"

#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif

namespace {

template <int Seed>
constexpr void stream_program(sx::graph& g) {
  stream_writer(g, Seed).write();
}

template <int Seed>
void check_launcher() {
  CAPTURE(Seed);
  const sx::detail::sdfg g = prepared_graph(stream_program<Seed>);
  auto run = sx::compile<stream_program<Seed>>();
  for (const int size : {1, 7, 149, 3001}) {
    const stream_arguments before(size, size), expected = interpret(g, before);
    for (int threads = 1; threads <= 5; ++threads) {
      const thread_count team(threads);
      stream_arguments arguments = before;
      std::apply(run, arguments.views(false));
      CHECK((arguments == expected));
    }
  }
}

}  // namespace

TEST_CASE("the CPU launcher agrees with the interpreter on streams") {
  []<int... Seed>(std::integer_sequence<int, Seed...>) {
    (check_launcher<FIRST_SEED + Seed>(), ...);
  }(std::make_integer_sequence<int, launched_count(4)>{});
}
