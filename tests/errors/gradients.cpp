// What a gradient cannot pass through.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void square(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<double>("x", N);
  auto y = g.output<double>("y", N);
  [[maybe_unused]] auto turns = g.scalar<int>("turns");
  y = x * x;
#if FAULT == 1
  y(0) = sx::tasklet([](double a) { return a * a; }, x(0));  // error 1: give it one with sx::differentiable
#elif FAULT == 2
  auto queue = g.stream<double>("queue", N);
  queue.push(x(0));  // error 2: a program with a stream has no gradient
#elif FAULT == 3
  auto end = g.label("end");
  g.goto_(end);  // error 3: a program with g.goto_ has no gradient
  g.place(end);
#elif FAULT == 4
  g.call([](sx::view<double, 1>) {}, sx::reads(), sx::writes(y));  // error 4: a gradient cannot pass through g.call
#elif FAULT == 5
  auto rest = g.reference<double, 1>("rest");
  g.loop(N, [&](sx::index i) { rest.bind(y.slice({i, N})); });  // error 5: a gradient cannot follow these references
#elif FAULT == 6
  constexpr auto add = sx::differentiable([](double a, double b) { return a + b; }, [](double, double) { return 1.0; });
  y(0) = sx::tasklet(add, x(0), x(1));  // error 6: returns one real floating number for each output and input
#endif
}

int main() {
#if FAULT == 7
  sx::compile<sx::gradient<square, "z">>();  // error 7: takes the names of floating-point arguments
#elif FAULT == 8
  sx::compile<sx::gradient<square, "turns">>();  // error 8: takes the names of floating-point arguments
#elif FAULT == 9
  sx::compile<sx::gradient<square, "x", "x">>();  // error 9: once each
#else
  sx::compile<sx::gradient<square, "x">, sx::interpreter>();
#endif
}
