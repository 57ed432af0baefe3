// Faults in what a program declares.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void declare(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
#if FAULT == 1
  g.symbol("M");  // error 1: no argument's shape determines a symbol
#elif FAULT == 2
  g.output<int>("x", N);  // error 2: two arguments have the same name
#elif FAULT == 3
  g.output<int>("y", x(0));  // error 3: needs extents made of symbols and integer scalars
#elif FAULT == 4
  g.transient<int>("t", -1);  // error 4: an extent is a negative constant
#elif FAULT == 5
  x.lifetime(sx::lifetime::persistent);  // error 5: this hint does not apply here
#elif FAULT == 6
  g.loop(N, [&](sx::index) {
    g.transient<int>("t", N).lifetime(sx::lifetime::persistent);  // error 6: is declared in a map or loop
  });
#elif FAULT == 7
  g.transient<int>("t", 1, 1, 1, 1, 1, 1, 1);  // error 7: an array has rank 0 to 6
#elif FAULT == 8
  g.transient<int>("t", N * 0.5);  // error 8: an index, extent or bound must be an integer
#else
  g.output<int>("y", N, g.symbol("M"));
  g.transient<int>("t", x(0), N / 2, 1, 1, 1, 0);
  g.transient<int>("t", N).lifetime(sx::lifetime::persistent);
#endif
}

int main() { sx::compile<declare, sx::interpreter>(); }
