// A model from PyTorch. Its weights are in the safetensors file of the same name.
#pragma once

#include "sdfgxx_torch/aten.hpp"
#include "sdfgxx_torch/host.hpp"
#include "sdfgxx_torch/pooling.hpp"
#include "sdfgxx_torch/safetensors_index.hpp"
#include "sdfgxx_torch/weights.hpp"

namespace tagger {

namespace sx = sdfgxx;
namespace aten = sdfgxx_torch::aten;

namespace programs {

constexpr void part_1(sx::graph& g) {
  const auto N0 = g.symbol("N0");
  const auto N1 = g.symbol("N1");
  const auto words_weight = g.input<float>("words_weight", 11, 4);
  const auto tokens = g.input<std::int64_t>("tokens", N0, N1);
  const auto embedding = g.output<float>("embedding", N0, N1, 4);

  const auto embedding_2 = g.transient<float>("embedding_2", N0, N1, 4);
  g.map(N0, N1, 4,
        [&](sx::index I0, sx::index I1, sx::index I2) { embedding_2(I0, I1, I2) = words_weight(tokens(I0, I1), I2); });
  embedding = embedding_2;
}

constexpr void part_2(sx::graph& g) {
  const auto N0 = g.symbol("N0");
  const auto N1 = g.symbol("N1");
  const auto embedding = g.input<float>("embedding", N0, N1, 4);
  const auto layers_0_0_weight = g.input<float>("layers_0_0_weight", 4, 4);
  const auto layers_0_0_bias = g.input<float>("layers_0_0_bias", 4);
  const auto tanh = g.output<float>("tanh", N0, N1, 4);

  const auto linear = sx::matmul(embedding, sx::transpose(layers_0_0_weight)) + layers_0_0_bias;
  tanh = sx::tanh(linear);
}

constexpr void part_3(sx::graph& g) {
  const auto N0 = g.symbol("N0");
  const auto N1 = g.symbol("N1");
  const auto tanh_3 = g.input<float>("tanh_3", N0, N1, 4);
  const auto shift_x = g.input<std::int8_t>("shift_x", 16);
  const auto out = g.output<float>("out", N0, 4, N1);
  const auto out_2 = g.output<std::int64_t>("out_2", N0, N1);

  const auto argmax = sx::reshape(sx::argmax<2>(tanh_3, sx::keepdims), N0, N1);
  const auto add = argmax + sx::cast<std::int64_t>(shift_x.slice({0, N1}));
  out = sx::transpose(tanh_3);
  out_2 = add;
}

}  // namespace programs

// It takes one call at a time. Every failure is an sx::error.
class model {
 public:
  explicit model(const std::filesystem::path& path) {
    sdfgxx_torch::weights_file file(path);
    Weights.words_weight = file.read<float>("words.weight", "F32", 11, 4);
    Weights.layers_0_0_weight = file.read<float>("layers.0.0.weight", "F32", 4, 4);
    Weights.layers_0_0_bias = file.read<float>("layers.0.0.bias", "F32", 4);
    Weights.layers_1_0_weight = file.read<float>("layers.1.0.weight", "F32", 4, 4);
    Weights.layers_1_0_bias = file.read<float>("layers.1.0.bias", "F32", 4);
    Weights.layers_2_0_weight = file.read<float>("layers.2.0.weight", "F32", 4, 4);
    Weights.layers_2_0_bias = file.read<float>("layers.2.0.bias", "F32", 4);
    Weights.layers_3_0_weight = file.read<float>("layers.3.0.weight", "F32", 4, 4);
    Weights.layers_3_0_bias = file.read<float>("layers.3.0.bias", "F32", 4);
    Weights.shift_x = file.read<std::int8_t>("shift\040\303\251\077\077\057\040\052\057\040\044\050x\051", "I8", 16);
  }

  std::tuple<sx::buffer<float, 3>, sx::buffer<std::int64_t, 2>> operator()(sx::view<const std::int64_t, 2> tokens) {
    const std::int64_t N0 = sdfgxx_torch::extent_within("tokens", tokens, 0, 1, INT64_MAX);
    const std::int64_t N1 = sdfgxx_torch::extent_within("tokens", tokens, 1, 1, 15);
    sdfgxx_torch::check_shape("tokens", tokens, N0, N1);
    auto embedding = sx::buffer<float, 3>(N0, N1, 4);
    Run.part_1(Weights.words_weight, tokens, embedding);
    auto tanh = sx::buffer<float, 3>(N0, N1, 4);
    Run.part_2(embedding, Weights.layers_0_0_weight, Weights.layers_0_0_bias, tanh);
    embedding = {};
    auto tanh_1 = sx::buffer<float, 3>(N0, N1, 4);
    Run.part_2(tanh, Weights.layers_1_0_weight, Weights.layers_1_0_bias, tanh_1);
    tanh = {};
    auto tanh_2 = sx::buffer<float, 3>(N0, N1, 4);
    Run.part_2(tanh_1, Weights.layers_2_0_weight, Weights.layers_2_0_bias, tanh_2);
    tanh_1 = {};
    auto tanh_3 = sx::buffer<float, 3>(N0, N1, 4);
    Run.part_2(tanh_2, Weights.layers_3_0_weight, Weights.layers_3_0_bias, tanh_3);
    tanh_2 = {};
    auto out = sx::buffer<float, 3>(N0, 4, N1);
    auto out_2 = sx::buffer<std::int64_t, 2>(N0, N1);
    Run.part_3(tanh_3, Weights.shift_x, out, out_2);
    tanh_3 = {};
    return {std::move(out), std::move(out_2)};
  }

 private:
  static constexpr sx::options checked{.checked = true};

  struct {
    sx::buffer<float, 2> words_weight;
    sx::buffer<float, 2> layers_0_0_weight;
    sx::buffer<float, 1> layers_0_0_bias;
    sx::buffer<float, 2> layers_1_0_weight;
    sx::buffer<float, 1> layers_1_0_bias;
    sx::buffer<float, 2> layers_2_0_weight;
    sx::buffer<float, 1> layers_2_0_bias;
    sx::buffer<float, 2> layers_3_0_weight;
    sx::buffer<float, 1> layers_3_0_bias;
    sx::buffer<std::int8_t, 1> shift_x;
  } Weights;

  struct {
    sx::executable<programs::part_1, sx::cpu, checked> part_1;
    sx::executable<programs::part_2, sx::cpu, checked> part_2;
    sx::executable<programs::part_3, sx::cpu, checked> part_3;
  } Run;
};

}  // namespace tagger
