// Convolution, bias and ReLU as one graph of cuDNN's.
#pragma once

#include <utility>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_graph.hpp"
#include "sdfgxx/targets/gpu/libraries/library.hpp"

#ifdef SDFGXX_CUDNN
namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

class convolution_writer {
 public:
  explicit convolution_writer(const convolution_call& call) : p(call), has_bias_(call.bias.cells != nullptr) {}

  // Its operands are the input, the weights, the result, and any bias. It is empty if cuDNN cannot be told of them.
  graph write() {
    if (!has_cudnn_types() || !p.result.keeps_cells_apart() || !join_groups()) return {};
    if (!can_describe(p.input) || !can_describe(p.weights) || !can_describe(p.result)) return {};
    if (has_bias_ && !can_describe(p.bias)) return {};
    // There are two spatial axes at least.
    if (p.input.rank == 3)
      for (tensor* t : {&p.input, &p.weights, &p.result}) t->append_axis(1, 1);
    for (int axis = 0; axis < p.input.rank - 2; ++axis)
      if (!describe_window(axis)) return {};
    add_operations();
    return std::move(g);
  }

 private:
  bool has_cudnn_types() const {
    const scalar type = p.input.type;
    return is_real(type) && p.weights.type == type && (p.result.type == type || p.result.type == promoted(type));
  }

  // cuDNN tells the groups from the number of channels in the weights.
  bool join_groups() {
    if (!p.input.can_join(1, 2) || !p.weights.can_join(0, 1) || !p.result.can_join(1, 2)) return false;
    if (has_bias_ && !p.bias.can_join(0, 1)) return false;
    p.input.join(1, 2);
    p.weights.join(0, 1);
    p.result.join(1, 2);
    if (has_bias_) p.bias.join(0, 1);
    return true;
  }

  // The padding at the end decides the number of places. Most engines need it to equal that at the start.
  bool describe_window(int axis) {
    const window_axis own = p.window[axis];
    const int64_t span = (p.weights.extent[axis + 2] - 1) * own.dilation + 1;
    const int64_t least = (p.result.extent[axis + 2] - 1) * own.stride + span - own.padding - p.input.extent[axis + 2];
    const auto gives_the_places = [&](int64_t after) { return least <= after && after < least + own.stride; };
    stride_[axis] = own.stride;
    dilation_[axis] = own.dilation;
    before_[axis] = own.padding;
    after_[axis] = gives_the_places(own.padding) ? own.padding : least > 0 ? least : 0;
    return gives_the_places(after_[axis]) && own.padding >= 0 && least + own.padding + span + own.stride < INT32_MAX;
  }

  void add_operations() {
    const tensor& telling = p.input.extent[1] > 1 ? p.input : p.result;
    const bool is_channels_last = telling.extent[1] > 1 && telling.stride[1] == 1;
    const scalar precision = promoted(p.input.type);
    const graph::part input = g.operand(tidied(p.input, is_channels_last));
    const graph::part weights = g.operand(tidied(p.weights, is_channels_last));
    const graph::part result = g.operand(tidied(p.result, is_channels_last));
    const auto passed_on = [&](bool is_last) {
      return is_last ? result : g.intermediate(packed(p.result, is_channels_last), precision);
    };
    graph::part value = passed_on(!has_bias_ && !p.rectifies);
    convolve(input, weights, value, precision);
    if (has_bias_) {
      tensor bias{p.bias.cells, p.bias.type};
      while (bias.rank < p.result.rank) bias.append_axis(bias.rank == 1 ? p.bias.extent[0] : 1, p.bias.stride[0]);
      value = g.pointwise({CUDNN_POINTWISE_ADD, value, g.operand(tidied(bias, is_channels_last))}, precision,
                          passed_on(!p.rectifies));
    }
    if (p.rectifies) g.pointwise({CUDNN_POINTWISE_RELU_FWD, value}, precision, result);
  }

  void convolve(graph::part input, graph::part weights, graph::part result, scalar precision) {
    const int axes = p.input.rank - 2;
    const graph::part window = g.add(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, data_type(precision));
      d.set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_CROSS_CORRELATION);
      d.set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, int64_t{axes});
      d.set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, stride_, axes)
          .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, dilation_, axes);
      d.set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, before_, axes).set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, after_, axes);
    });
    g.add_operation(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, window);
      d.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, input).set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, weights);
      d.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, result);
      const auto scale = [&](auto one, auto zero) {
        d.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, one);
        d.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, zero);
      };
      precision == scalar::f64 ? scale(1.0, 0.0) : scale(1.0F, 0.0F);
    });
  }

  convolution_call p;
  bool has_bias_;
  graph g;
  int64_t stride_[3]{}, dilation_[3]{}, before_[3]{}, after_[3]{};
};

inline graph graph_of(const convolution_call& call) { return convolution_writer(call).write(); }

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
