// The tutorial's stencil.
// [program]
#include <sdfgxx/sdfgxx.hpp>
namespace sx = sdfgxx;

constexpr void blur(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto image = g.input<float>("image", H, W);
  auto out = g.output<float>("out", H - 2, W - 2);
  auto rows = g.transient<float>("rows", H, W - 2);
  g.map(H, W - 2, [&](sx::index y, sx::index x) { rows(y, x) = image(y, x) + image(y, x + 1) + image(y, x + 2); });
  g.map(H - 2, W - 2,
        [&](sx::index y, sx::index x) { out(y, x) = (rows(y, x) + rows(y + 1, x) + rows(y + 2, x)) / 9; });
}
static_assert(sx::stats<blur>.kernels == 1);  // A lost fusion fails the build.
// [/program]

#include <vector>

// [time]
constexpr void relax(sx::graph& g) {
  auto N = g.symbol("N");
  auto u = g.inout<double>("u", N + 2);
  auto steps = g.scalar<int>("steps");
  g.loop(steps, [&](sx::index) { u.slice({1, N + 1}) = 0.5 * (u.slice({0, N}) + u.slice({2, N + 2})); });
}
// [/time]

int main() {
  // [call]
  const int h = 480, w = 640;
  std::vector<float> image(h * w, 1), out((h - 2) * (w - 2));
  auto run = sx::compile<blur>();  // It owns its workspace: keep it, and call it many times.
  run(sx::view(image.data(), h, w), sx::view(out.data(), h - 2, w - 2));
  // [/call]

  std::vector<double> u{0, 0, 0, 8};
  sx::run<relax>(u, 2);
  return out == std::vector<float>(out.size(), 1) && u == std::vector<double>{0, 2, 4, 8} ? 0 : 1;
}
