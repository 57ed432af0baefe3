// What a new user is likely to write.
#include <sdfgxx/sdfgxx.hpp>
#include <vector>

namespace sx = sdfgxx;

#if FAULT == 1
void smooth(sx::graph& g) {  // error 1: constexpr
#else
constexpr void smooth(sx::graph& g) {
#endif
  auto H = g.symbol("H"), W = g.symbol("W");
  auto x = g.input<double>("x", H, W + 1);
  auto y = g.output<double>("y", H, W);
  g.map(H, W, [&](sx::index i, sx::index j) {
    y(i, j) = x(i, j) + x(i, j + 1);
#if FAULT == 2
    if (x(i, j) < 0) y(i, j) = 0;  // error 2: g.if_
#elif FAULT == 3
    y(i, j) = x(i, j / 2.0);  // error 3: convert it with sx::cast
#elif FAULT == 4
    y(i, j) = x(i);  // error 4: give one for each axis
#elif FAULT == 5
    x(i, j) = 0;  // error 5: declare it with g.inout
#elif FAULT == 6
    double sum = 0;
    sum += x(i, j);  // error 6: g.local
#elif FAULT == 7
    y(i, 0) = x(i, j);  // error 7: accumulate with one operator
#elif FAULT == 8
    for (int k = 0; k < W; ++k) y(i, j) += x(i, k);  // error 8: g.loop
#elif FAULT == 9
    if (x[i][j] < 0) y(i, j) = 0;  // error 9: g.if_ on a(i, j)
#elif FAULT == 10
    y(i, j) = g.transient<double>("t", W)(j);  // error 10: store to it first
#endif
  });
#if FAULT == 11
  g.map(H, W, [&](int i, int j) { y(i, j) = 0; });  // error 11: sx::index
#elif FAULT == 12
  g.map(H, W, [&](sx::index i) { y(i, 0) = 0; });  // error 12: sx::index
#endif
}

void run_it(std::vector<double>& x, std::vector<double>& y, [[maybe_unused]] std::vector<float>& narrow) {
  auto run = sx::compile<smooth>();
  run(sx::view(x.data(), 2, 4), sx::view(y.data(), 2, 3));
#if FAULT == 13
  run(x, y);  // error 13: pass sx::view(pointer, extents...)
#elif FAULT == 14
  run(sx::view(narrow.data(), 2, 4), sx::view(y.data(), 2, 3));  // error 14: another element type than declared
#elif FAULT == 15
  run(sx::view(x.data(), 2, 4));  // error 15: pass one for each input
#elif FAULT == 16
  run(x.data(), y.data());  // error 16: pass an sx::view
#endif
}
