// A small image classifier: a convolution and a pool, two branches side by side, and a dense layer.
#include "plain_loops.hpp"

constexpr void classify(sx::graph& g) {
  auto N = g.symbol("N"), H = g.symbol("H"), W = g.symbol("W"), C = g.symbol("C"), classes = g.symbol("classes");
  auto images = g.input<float>("images", N, 3, H, W);
  auto w_stem = g.input<float>("w_stem", C, 3, 3, 3);
  auto bias = g.input<float>("bias", C);
  auto w_near = g.input<float>("w_near", C, C, 1, 1), w_far = g.input<float>("w_far", C, C, 3, 3);
  auto w_dense = g.input<float>("w_dense", 2 * C, classes);
  auto chances = g.output<float>("chances", N, classes);

  auto stem = sx::max_pool(sx::relu(sx::conv(images, w_stem, bias, {.padding = 1})), {.window = 2});
  auto near = sx::relu(sx::conv(stem, w_near));
  auto far = sx::relu(sx::conv(stem, w_far, {.padding = 1}));
  auto features = sx::mean<2, 3>(sx::concat<1>(near, far));
  chances = sx::softmax<-1>(sx::matmul(features, w_dense));
}

constexpr int n = 4, side = 28, c = 16, classes = 10;

namespace plain {

// One cell of a convolution that keeps the image's size, after ReLU.
float activation(const tensor<4>& in, const tensor<4>& w, float bias, int image, int channel, int y, int x) {
  const int size = w.extents[2], top = y - size / 2, left = x - size / 2;
  for (int from = 0; from < w.extents[1]; ++from)
    for (int row = std::max(top, 0); row < std::min(top + size, in.extents[2]); ++row)
      for (int column = std::max(left, 0); column < std::min(left + size, in.extents[3]); ++column)
        bias += w(channel, from, row - top, column - left) * in(image, from, row, column);
  return std::max(bias, 0.F);
}

tensor<4> stem(const tensor<4>& images, const tensor<4>& w, const tensor<1>& bias) {
  tensor<4> pooled = zeros(n, c, side / 2, side / 2);
  for (int image = 0; image < n; ++image)
    for (int channel = 0; channel < c; ++channel)
      for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) {
          float& peak = pooled(image, channel, y / 2, x / 2);
          peak = std::max(peak, activation(images, w, bias(channel), image, channel, y, x));
        }
  return pooled;
}

matrix features(const tensor<4>& stem, const tensor<4>& w_near, const tensor<4>& w_far) {
  constexpr int width = side / 2, places = width * width;
  return tabulate(n, 2 * c, [&](int image, int feature) {
    const tensor<4>& w = feature < c ? w_near : w_far;
    return sum(places, [&](int p) { return activation(stem, w, 0, image, feature % c, p / width, p % width); }) /
           places;
  });
}

}  // namespace plain

int main() {
  tensor<4> images = noise(1, n, 3, side, side);
  tensor<4> w_stem = noise(0.4F, c, 3, 3, 3), w_near = noise(0.4F, c, c, 1, 1), w_far = noise(0.15F, c, c, 3, 3);
  tensor<1> bias = noise(0.5F, c);
  matrix w_dense = noise(0.3F, 2 * c, classes), chances = zeros(n, classes);

  sx::run<classify>(images.view(), w_stem.view(), bias.view(), w_near.view(), w_far.view(), w_dense.view(),
                    chances.view());

  const matrix features = plain::features(plain::stem(images, w_stem, bias), w_near, w_far);
  return compare(chances, plain::softmax(plain::product(features, w_dense)));
}
