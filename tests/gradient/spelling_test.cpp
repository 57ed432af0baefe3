// Gradients as a user compiles them, on each target.
#include <sdfgxx/simt.hpp>

#include "differences.hpp"

namespace {

using numbers = std::vector<float>;

constexpr auto cube = sx::differentiable([](float x) { return x * x * x; }, [](float x) { return 3 * x * x; });

constexpr void scale_cubes(sx::graph& g) {
  auto u = g.inout<float>("u", g.symbol("N"));
  auto scale = g.scalar<float>("scale");
  auto narrow = g.input<sx::half>("narrow", 1);
  g.map(u.extent(0), [&](sx::index i) { u(i) = scale * sx::tasklet(cube, u(i)) + narrow(0); });
}

constexpr void sum_of_cubes(sx::graph& g) {
  auto x = g.input<float>("x", g.symbol("N"));
  auto y = g.output<float>("y");
  y() = sx::sum(x * x * x);
}

int calls = 0;

// Host code gives each step a factor, and a persistent array counts the calls.
constexpr void driven(sx::graph& g) {
  auto u = g.inout<float>("u", 1);
  auto factor = g.transient<float>("factor", 1);
  auto count = g.transient<float>("count", 1).lifetime(sx::lifetime::persistent);
  count += 1;
  g.loop(3, [&](sx::index) {
    g.call([](sx::view<float, 1> cells) { *cells.data() = static_cast<float>(++calls); }, sx::reads(),
           sx::writes(factor));
    u *= factor;
  });
  u *= count;
}

constexpr void with_a_tail(sx::graph& g) {
  sx::gradient<sum_of_cubes, "x">(g);
  g.local<int>(0);
}

}  // namespace

TEST_CASE_TEMPLATE("the arguments of a gradient have names", Target, sx::cpu, sx::interpreter, sx::simt) {
  numbers u(5000, 2), d_u(u.size(), 1), d_initial_u(u.size());
  std::vector<sx::half> narrow(1, sx::half(1.0F)), d_narrow(1);
  float d_scale = 0;
  sx::run<sx::gradient<scale_cubes, "u", "scale", "narrow">, Target>(
      sx::arg<"d_scale">(sx::view(&d_scale)), sx::arg<"d_initial_u">(d_initial_u), sx::arg<"d_u">(d_u), sx::arg<"u">(u),
      sx::arg<"scale">(0.5F), sx::arg<"narrow">(narrow), sx::arg<"d_narrow">(d_narrow));
  CHECK(u == numbers(5000, 5));
  CHECK(d_initial_u == numbers(5000, 6));
  CHECK(d_scale == 40'000);
  CHECK(static_cast<float>(d_narrow[0]) == 5000);  // In 16 bits, the sum would stop at 2048.
}

TEST_CASE("the gradient of a gradient gives second derivatives, at a seed of zero too") {
  numbers x = {1, 2}, d_x(2), direction = {1, 10}, curvature(2);
  float y = 0, d_y = 1, weight_of_y = 0, by_seed = 0;
  auto run = sx::compile<sx::gradient<sx::gradient<sum_of_cubes, "x">, "x", "d_y">>();
  run(x, sx::view(&y), sx::view(&d_y), d_x, sx::view(&weight_of_y), direction, curvature, sx::view(&by_seed));
  CHECK(curvature == numbers{6, 120});
  d_y = 0;
  run(x, sx::view(&y), sx::view(&d_y), d_x, sx::view(&weight_of_y), direction, curvature, sx::view(&by_seed));
  CHECK(by_seed == 123);
}

TEST_CASE("host code runs once, and persistent arrays change once") {
  auto run = sx::compile<sx::gradient<driven, "u">>();
  numbers u = {1}, d_u = {1}, slope(1);
  run(u, d_u, slope);
  CHECK(slope[0] == 1 * 2 * 3);
  run(u, d_u, slope);
  CHECK(slope[0] == 4 * 5 * 6 * 2);
  CHECK(calls == 6);
}

TEST_CASE("a gradient is no subprogram") {
  CHECK(sx::diagnose<with_a_tail>().find("sx::gradient is a whole program") != std::string::npos);
}
