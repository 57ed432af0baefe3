// Writes what the compiler made of a program, in each format, and profiles it.
// [include]
#include <sdfgxx/inspect.hpp>
// [/include]

#include <fstream>
#include <iostream>
#include <vector>

namespace sx = sdfgxx;

// [program]
constexpr void sharpen(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.inout<float>("x", N + 2);
  auto energy = g.output<float>("energy");
  auto edges = g.transient<float>("edges", N);
  g.map(N, [&](sx::index i) { edges(i) = 2 * x(i + 1) - x(i) - x(i + 2); }).named("detect");
  energy() = 0;
  g.map(N, [&](sx::index i) { x(i + 1) += edges(i); }).named("apply");
  g.map(N, [&](sx::index i) { energy() += edges(i) * edges(i); }).named("measure");
}
// [/program]

int main() {
  // [formats]
  std::cout << sx::explain<sharpen>() << sx::to_source<sharpen>();
  std::ofstream("sharpen.html") << sx::to_html<sharpen>();
  std::ofstream("sharpen.dot") << sx::to_dot<sharpen>();
  std::ofstream("sharpen.sdfg") << sx::to_sdfg<sharpen>();
  // [/formats]

  std::vector<float> x(1 << 22, 1);
  float energy = -1;
  // [profile]
  auto run = sx::compile<sharpen, sx::cpu, sx::options{.profile = true}>();
  for (int call = 0; call < 10; ++call) run(x, sx::view(&energy));
  std::cout << run.report();
  // [/profile]
  return energy == 0 && run.report().find("apply + measure") != std::string::npos ? 0 : 1;
}
