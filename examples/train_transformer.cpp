// Trains a transformer block by gradient descent, until each position gives the token before its own.
#include "plain_loops.hpp"
#include "transformer_program.hpp"

constexpr int length = 48, features = 32;

int main() {
  const matrix tokens = noise(1, length, features);
  matrix weights[] = {plain::tabulate(2, features, [](int, int) { return 1; }),
                      zeros(2, features),
                      noise(0.2F, features, 3 * features),
                      noise(0.1F, features, features),
                      noise(0.2F, features, 4 * features),
                      noise(0.1F, 4 * features, features)};
  matrix slopes[] = {weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]};
  auto run = sx::compile<sx::gradient<transformer_block, "gains", "biases", "w_qkv", "w_out", "w_up", "w_down">>();
  auto predict = sx::compile<transformer_block>();

  double first_loss = 0, loss = 0;
  for (int round = 0; round <= 200; ++round) {
    auto& [gains, biases, qkv, out, up, down] = weights;
    matrix x = tokens;
    predict(x.view(), gains.view(), biases.view(), qkv.view(), out.view(), up.view(), down.view());
    matrix errors =
        plain::tabulate(length, features, [&](int i, int j) { return x(i, j) - (i > 0 ? tokens(i - 1, j) : 0); });
    loss =
        std::inner_product(errors.cells.begin(), errors.cells.end(), errors.cells.begin(), 0.0) / (length * features);
    if (round == 0) first_loss = loss;
    if (round % 40 == 0) std::printf("round %3d: loss %.4f\n", round, loss);

    x = tokens;
    run(x.view(), gains.view(), biases.view(), qkv.view(), out.view(), up.view(), down.view(), errors.view(),
        slopes[0].view(), slopes[1].view(), slopes[2].view(), slopes[3].view(), slopes[4].view(), slopes[5].view());
    for (std::size_t i = 0; i < std::size(weights); ++i)
      for (std::size_t cell = 0; cell < weights[i].cells.size(); ++cell)
        weights[i].cells[cell] -= 0.004F * slopes[i].cells[cell];
  }
  return loss < first_loss / 10 ? 0 : 1;
}
