// Writes a graph of cuDNN's operations. That needs no device.
#pragma once

#include "sdfgxx/support/callable.hpp"
#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/list.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_descriptor.hpp"
#include "sdfgxx/targets/gpu/libraries/tensor.hpp"

#ifdef SDFGXX_CUDNN
namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

// Once cuDNN has declined a part, the others are skipped, and the graph does not finalize.
class graph {
 public:
  using part = cudnnBackendDescriptor_t;

  // The operands are numbered from 1, in the order of these two calls. A number is passed from the host's memory.
  part operand(const tensor& t) { return add_tensor(t, ++operands_, alignment_of(t.cells), false, false); }
  part number(int rank) {
    tensor one;
    while (one.rank < rank) one.append_axis(1, 1);
    return add_tensor(one, ++operands_, sizeof(float), false, true);
  }

  // It is never stored.
  part intermediate(tensor like, scalar type) {
    like.type = type;
    return add_tensor(like, --intermediates_, widest_alignment, true, false);
  }

  template <callable<descriptor&> Describe>
  part add(cudnnBackendDescriptorType_t kind, const Describe& describe) {
    if (is_declined_) return nullptr;
    descriptor& fresh = parts_[parts_.push(descriptor(kind))];
    describe(fresh);
    is_declined_ = !fresh.finalize();
    return fresh.handle();
  }

  template <callable<descriptor&> Describe>
  void add_operation(cudnnBackendDescriptorType_t kind, const Describe& describe) {
    operations_.push(add(kind, describe));
  }

  struct pointwise_step {
    cudnnPointwiseMode_t mode;
    part x, b = nullptr, condition = nullptr;
    int64_t axis = -1;  // Of an index.
  };

  // These three return their result.
  part pointwise(const pointwise_step& step, scalar precision, part result) {
    const part function = add(CUDNN_BACKEND_POINTWISE_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_POINTWISE_MODE, step.mode).set(CUDNN_ATTR_POINTWISE_MATH_PREC, data_type(precision));
      if (step.axis >= 0) d.set(CUDNN_ATTR_POINTWISE_AXIS, step.axis);
    });
    add_operation(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, function);
      d.set(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, step.x).set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, result);
      if (step.b != nullptr) d.set(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, step.b);
      if (step.condition != nullptr) d.set(CUDNN_ATTR_OPERATION_POINTWISE_TDESC, step.condition);
    });
    return result;
  }

  part reduce(cudnnReduceTensorOp_t how, part x, part result) {
    const part function = add(CUDNN_BACKEND_REDUCTION_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_REDUCTION_OPERATOR, how).set(CUDNN_ATTR_REDUCTION_COMP_TYPE, CUDNN_DATA_FLOAT);
    });
    add_operation(CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_OPERATION_REDUCTION_DESC, function);
      d.set(CUDNN_ATTR_OPERATION_REDUCTION_XDESC, x).set(CUDNN_ATTR_OPERATION_REDUCTION_YDESC, result);
    });
    return result;
  }

  part multiply(part a, part b, part result) {
    const part function = add(CUDNN_BACKEND_MATMUL_DESCRIPTOR,
                              [](descriptor& d) { d.set(CUDNN_ATTR_MATMUL_COMP_TYPE, CUDNN_DATA_FLOAT); });
    add_operation(CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_OPERATION_MATMUL_DESC, function).set(CUDNN_ATTR_OPERATION_MATMUL_ADESC, a);
      d.set(CUDNN_ATTR_OPERATION_MATMUL_BDESC, b).set(CUDNN_ATTR_OPERATION_MATMUL_CDESC, result);
    });
    return result;
  }

  // The whole, which lives as long as this does; null if it was declined or is empty. There need be no handle.
  part finalize(cudnnHandle_t handle) {
    if (operations_.empty()) return nullptr;
    const part whole = add(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations_.begin(), operations_.size());
      if (handle != nullptr) d.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle);
    });
    return is_declined_ ? nullptr : whole;
  }

  int operands() const { return operands_; }
  int operations() const { return operations_.size(); }

 private:
  static constexpr int64_t widest_alignment = 16;

  part add_tensor(const tensor& t, int64_t name, int64_t alignment, bool is_virtual, bool is_by_value) {
    return add(CUDNN_BACKEND_TENSOR_DESCRIPTOR, [&](descriptor& d) {
      d.set(CUDNN_ATTR_TENSOR_UNIQUE_ID, name).set(CUDNN_ATTR_TENSOR_DATA_TYPE, data_type(t.type));
      d.set(CUDNN_ATTR_TENSOR_DIMENSIONS, t.extent, t.rank).set(CUDNN_ATTR_TENSOR_STRIDES, t.stride, t.rank);
      d.set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, alignment < widest_alignment ? alignment : widest_alignment);
      d.set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, is_virtual).set(CUDNN_ATTR_TENSOR_IS_BY_VALUE, is_by_value);
    });
  }

  list<descriptor> parts_;
  list<part> operations_;
  int operands_ = 0, intermediates_ = 1000;
  bool is_declined_ = false;
};

// Few engines index with 64 bits.
inline bool can_describe(const tensor& t) { return t.cells != nullptr && t.ascends() && t.reach() < INT32_MAX; }

// Gives axes their packed strides: all, or those of one cell, since cuDNN infers a layout from every stride.
inline tensor packed(tensor t, bool is_channels_last, bool only_single_cells = false) {
  int64_t next = 1;
  for (int position = t.rank - 1; position >= 0; --position) {
    const int axis = !is_channels_last || position == 0 ? position : position == t.rank - 1 ? 1 : position + 1;
    if (t.extent[axis] == 1 || !only_single_cells) t.stride[axis] = next;
    next = t.stride[axis] * t.extent[axis];
  }
  return t;
}

inline tensor tidied(const tensor& t, bool is_channels_last = false) { return packed(t, is_channels_last, true); }

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
