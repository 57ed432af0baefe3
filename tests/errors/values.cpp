// Faults in computing with values. An operator cannot ask for its line, so it has that of the element beside it.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void compute(sx::graph& g) {
  auto n = g.scalar<int>("n");
  auto x = g.scalar<float>("x");
  auto z = sx::complex(x, x);
  auto out = g.inout<float>("out");
  sx::value<float> y = x;
#if FAULT == 1
  g.loop(n, [&](sx::index) { y = y + 1; });  // error 1: a value is reassigned from an inner scope
#elif FAULT == 2
  sx::value<float> sign = 1;
  g.if_(x < 0, [&] { sign = -1; });
  y = out() * sign;  // error 2: a value that holds a plain number is given another
#elif FAULT == 3
  sx::value<float>* escaped = nullptr;
  g.if_(x < 0, [&] { escaped = new sx::value<float>(y + 1); });
  y = out() * *escaped;  // error 3: a value or array is used outside its scope
  delete escaped;
#elif FAULT == 4
  if (x < 0) y = -x;  // error 4: a value is the condition of a C++ statement
#elif FAULT == 5
  y = out() + 1e-60;  // error 5: a plain number does not fit
#elif FAULT == 6
  y = sx::cast<int>(out()) % 0;  // error 6: an integer is divided by the constant zero
#elif FAULT == 7
  y = x % 2;  // error 7: % and the bit operators take integers
#elif FAULT == 8
  y = z < 1;  // error 8: complex numbers have no order
#elif FAULT == 9
  y = z;  // error 9: a complex number does not convert to a real one
#elif FAULT == 10
  y = sx::tasklet([scale = 2.f](float v) { return scale * v; }, x);  // error 10: a tasklet is a lambda with []
#elif FAULT == 11
  sx::tasklet([](float) {}, x);  // error 11: a tasklet returns a number
#else
  y = y + 1e-30 + n % 2 + (sx::abs(z) < 1);
  y = sx::select(x < 0, -y, sx::tasklet([](float v, float scale) { return scale * v; }, y, 2.f));
#endif
  out() = y;
}

int main() { sx::compile<compute, sx::interpreter>(); }
