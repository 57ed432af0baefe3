// cuDNN checks the shapes and types of a graph as it finalizes it, which needs no device.
#include "cudnn/problems.hpp"

namespace {

using namespace problems;

// How many operations the finalized graph has; none if it was declined.
int finalized(const auto& call) {
  cudnn::graph made = cudnn::graph_of(call);
  return made.finalize(nullptr) != nullptr ? made.operations() : 0;
}

int finalized_after(auto call, const auto& change) {
  change(call);
  return finalized(call);
}

}  // namespace

TEST_CASE("convolution, bias and ReLU finalize in every type, with groups too") {
  for (const scalar type : {scalar::f16, scalar::bf16, scalar::f32, scalar::f64})
    for (const int64_t groups : {1, 4}) {
      convolution_call call = layer(type, groups);
      CHECK(finalized(call) == 3);
      CHECK(finalized_after(call, [](auto& p) { p.rectifies = false; }) == 2);
      call.bias = {};
      CHECK(finalized(call) == 2);
      CHECK(finalized_after(call, [](auto& p) { p.rectifies = false; }) == 1);
    }
}

TEST_CASE("convolutions finalize along one axis or three, with channels last, and with padding at one end") {
  const scalar type = scalar::f32;
  CHECK(finalized(convolution_call{dense(type, {2, 1, 8, 50}),
                                   dense(type, {1, 8, 8, 4}),
                                   dense(type, {2, 1, 8, 50}),
                                   dense(type, {1, 8}),
                                   {{.padding = 3}}}) == 2);
  CHECK(finalized(convolution_call{
            dense(type, {1, 1, 3, 9, 9, 9}), dense(type, {1, 8, 3, 1, 2, 3}), dense(type, {1, 1, 8, 9, 8, 7}), {}}) ==
        1);
  convolution_call last = layer(scalar::f16);
  last.input = {memory, scalar::f16, 5, {2, 1, 16, 20, 24}, {7680, 0, 1, 384, 16}};
  last.weights = {memory, scalar::f16, 5, {1, 32, 16, 3, 5}, {0, 240, 1, 80, 16}};
  last.result = {memory, scalar::f16, 5, {2, 1, 32, 10, 20}, {6400, 0, 1, 640, 32}};
  CHECK(finalized(last) == 3);
}

TEST_CASE("a convolution that cuDNN cannot be told of is declined") {
  const convolution_call call = layer(scalar::f32, 4);
  CHECK(finalized_after(call, [](auto& p) { p.input.stride[4] = -1; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.input.stride[1] += 1; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.input.stride[0] = int64_t{1} << 32; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.result.stride[0] = 1; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.result.extent[4] = 5; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.weights.type = scalar::f16; }) == 0);
}

TEST_CASE("attention finalizes, causal or not, and with shared heads") {
  for (const scalar type : {scalar::f16, scalar::bf16})
    for (const int64_t of_keys : {4, 2, 1}) {
      CHECK(finalized(heads(type, of_keys)) == 14);
      CHECK(finalized_after(heads(type, of_keys), [](auto& p) { p.lookahead = 299; }) == 10);
    }
  CHECK(finalized_after(heads(scalar::f16), [](auto& p) { p.keys.stride[1] = p.values.stride[1] = 0; }) == 14);
}

TEST_CASE("attention that the fused engines do not compute is declined") {
  CHECK(finalized(heads(scalar::f32)) == 0);
  const attention_call call = heads(scalar::f16);
  CHECK(finalized_after(call, [](auto& p) { p.lookahead = -1; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.lookahead = 200; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.heads_per_key = 3; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.queries.extent[3] = p.keys.extent[3] = 60; }) == 0);
  CHECK(finalized_after(call, [](auto& p) { p.values.cells = memory + 2; }) == 0);
  for (const float scale : {0.0F, -1.0F, __builtin_inff(), __builtin_nanf("")}) CHECK(!cudnn::suits_the_scale(scale));
}

TEST_CASE("a graph that is wrong is an error, with cuDNN's reason") {
  CHECK_THROWS_WITH_AS(finalized_after(layer(scalar::f32), [](auto& p) { p.result.extent[0] = 1; }),
                       doctest::Contains("CUDNN_STATUS_BAD_PARAM"), sdfgxx::error);
  CHECK_THROWS_AS(finalized_after(heads(scalar::f16), [](auto& p) { p.keys.extent[3] = 32; }), sdfgxx::error);
}
