// Faults in what a program reads and writes.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void touch_cells(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto out = g.output<float>("out", N);
  g.map(N, [&](sx::index i) {
#if FAULT == 1
    x(i) = 0;  // error 1: an input or a constant is written
#elif FAULT == 2
    out(i) += x(i);  // error 2: is read but was never written
#elif FAULT == 3
    out(0) = x(i);  // error 3: iterations of a map race on a cell
#elif FAULT == 4
    out(i) = x(i, 0);  // error 4: wrong number of indices
#elif FAULT == 5
    out(i) = 0;
    out(i).accumulate(1, [&](auto a, auto b) { return a + b + g.local<float>(x(i)); });  // error 5: does more than
#else
    out(i) = 0;
    out(i).accumulate(1, [&](auto a, auto b) { return a + b + x(i); });
#endif
  });

  auto total = g.output<sx::half>("total");
  auto r = g.reference<sx::half, 0>("r");
  total() = 0;
  g.if_(x(0) > 0, [&] { r.bind(total); });
#if FAULT == 6
  g.map(N, [&](sx::index i) { r() += x(i); });  // error 6: 16-bit floats are summed in an array that a reference
#elif FAULT == 7
  g.map(N, [&](sx::index) { r.bind(total); });  // error 7: a reference from outside a map is bound in it
#elif FAULT == 8
  g.loop(N,
         [&](sx::index) { r.bind(g.transient<sx::half>("t")); });  // error 8: this view or expression cannot be bound
#else
  g.loop(N, [&](sx::index) { r.bind(total); });
  r() += g.sum(N, [&](sx::index i) { return x(i); });
#endif
}

int main() { sx::compile<touch_cells, sx::interpreter>(); }
