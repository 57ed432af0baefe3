// Makes one range, since only the second call is profiled.
#include <sdfgxx/sdfgxx.hpp>
#include <vector>

namespace sx = sdfgxx;

constexpr void count(sx::graph& g) {
  const auto x = g.output<int>("x", g.symbol("N"));
  g.map(x.extent(0), [&](sx::index i) { x(i) = i; }).named("count");
}

int main() {
  std::vector<int> x(4);
  sx::run<count>(x);
  sx::run<count, sx::cpu, sx::options{.profile = true}>(x);
}
