// A program that must not compile for a GPU, since its tasklet calls a function that only the host has.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

inline float only_for_the_host(float x) { return 3 * x; }

constexpr void triple(sx::graph& g) {
  auto x = g.inout<float>("x", 9);
  g.map(9, [&](sx::index i) { x(i) = sx::tasklet([](float v) { return only_for_the_host(v); }, x(i)); });
}

int main() { sx::run<triple, sx::detail::vendor_target>(sx::buffer<float, 1>(9)); }
