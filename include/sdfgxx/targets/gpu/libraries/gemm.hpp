// Turns a product at any strides into the arguments of a column-major, strided and batched gemm.
#pragma once

#include <optional>

#include "sdfgxx/targets/gpu/libraries/tensor.hpp"

namespace sdfgxx::detail {

// result = [result +] [-] the sum of left * right [+ bias]. The tensors have the same axes, with a stride of zero along
// those that do not move them.
struct product_call {
  tensor left, right, result, bias;
  int sums = 1;  // How many of the axes, at the end, are summed over.
  bool overwrites = true, negates = false;
};

struct gemm_matrix {
  void* cells = nullptr;
  scalar type = scalar::f32;
  bool is_transposed = false;
  int64_t leading = 0, batch_stride = 0;

  bool operator==(const gemm_matrix&) const = default;
};

// c = alpha * a * b + beta * c, where c is m by n. With a beta of zero, c is not read.
struct gemm_call {
  int64_t m = 1, n = 1, k = 1, batches = 1;
  gemm_matrix a{}, b{}, c{};
  int alpha = 1, beta = 0;
  void* bias = nullptr;  // If any, m contiguous cells of c's type, which are added to each column.

  bool operator==(const gemm_call&) const = default;
};

class gemm_marshaller {
 public:
  explicit gemm_marshaller(const product_call& call) : p(call), outputs_(call.result.rank - call.sums) {}

  std::optional<gemm_call> marshal() {
    if (!has_gemm_types() || !has_terms_and_own_cells()) return {};
    while (join_two_axes()) continue;
    if (p.result.rank > outputs_ + 1 || outputs_ > 3) return {};
    // With axes of one cell, there are always three outputs and a sum.
    if (p.result.rank == outputs_) for_each_tensor([](tensor& t) { t.append_axis(1, 0); });
    const int sum = outputs_;
    int axes[3]{0, 1, 2};
    for (int i = outputs_; i < 3; ++i) {
      axes[i] = p.result.rank;
      for_each_tensor([](tensor& t) { t.append_axis(1, 0); });
    }
    return best_of(axes, sum);
  }

 private:
  void for_each_tensor(const auto& change) {
    for (tensor* t : {&p.left, &p.right, &p.result, &p.bias})
      if (t->cells != nullptr) change(*t);
  }

  bool has_gemm_types() const {
    const scalar factor = p.left.type, result = p.result.type;
    const bool suits_bias = p.bias.cells == nullptr || (p.bias.type == result && is_real(result));
    return !is_integer(factor) && p.right.type == factor && (result == factor || result == promoted(factor)) &&
           suits_bias;
  }

  bool has_terms_and_own_cells() const {
    tensor written = p.result;
    for (; written.rank > outputs_; written.remove_axis(outputs_))
      if (written.extent[outputs_] < 1) return false;
    return written.keeps_cells_apart() && p.left.cells != nullptr && p.right.cells != nullptr &&
           p.result.cells != nullptr;
  }

  bool join_two_axes() {
    for (int outer = 0; outer < p.result.rank; ++outer)
      for (int inner = 0; inner < p.result.rank; ++inner) {
        bool joins = outer != inner && (outer < outputs_) == (inner < outputs_);
        for_each_tensor([&](const tensor& t) { joins = joins && t.can_join(outer, inner); });
        if (!joins) continue;
        for_each_tensor([&](tensor& t) { t.join(outer, inner); });
        if (outer < outputs_) --outputs_;
        return true;
      }
    return false;
  }

  // Any output may be the batch, and a row-major result is the transposed product of the factors swapped.
  std::optional<gemm_call> best_of(const int (&axes)[3], int sum) const {
    std::optional<gemm_call> best;
    for (int m = 0; m < 3; ++m)
      for (int n = 0; n < 3; ++n) {
        if (m == n) continue;
        const roles as{axes[m], axes[n], sum, axes[3 - m - n]};
        for (const auto& made : {attempt(p.left, p.right, as), attempt(p.right, p.left, as)})
          if (made && (!best || made->batches < best->batches)) best = made;
      }
    return best;
  }

  struct roles {
    int m, n, k, batch;
  };

  static bool stays_along(const tensor& t, int axis) { return t.extent[axis] == 1 || t.stride[axis] == 0; }

  // Its leading dimension is zero unless the columns are contiguous, and do not overlap.
  static gemm_matrix column_major(const tensor& t, int rows, int columns, int batch) {
    const int64_t leading = t.extent[columns] == 1 ? t.extent[rows] : t.stride[columns];
    const int64_t batch_stride = t.extent[batch] == 1 ? 0 : t.stride[batch];
    if ((t.extent[rows] != 1 && t.stride[rows] != 1) || leading < t.extent[rows] || batch_stride < 0) return {};
    return {t.cells, t.type, false, leading, batch_stride};
  }

  static gemm_matrix either_way(const tensor& t, int rows, int columns, int batch) {
    if (const gemm_matrix plain = column_major(t, rows, columns, batch); plain.leading != 0) return plain;
    gemm_matrix turned = column_major(t, columns, rows, batch);
    turned.is_transposed = true;
    return turned;
  }

  std::optional<gemm_call> attempt(const tensor& a, const tensor& b, roles as) const {
    const int64_t* const extent = p.result.extent;
    const bool suits_bias = p.bias.cells == nullptr || ((extent[as.m] == 1 || p.bias.stride[as.m] == 1) &&
                                                        stays_along(p.bias, as.n) && stays_along(p.bias, as.batch));
    if (!stays_along(a, as.n) || !stays_along(b, as.m) || !suits_bias) return {};
    const gemm_call made{.m = extent[as.m],
                         .n = extent[as.n],
                         .k = extent[as.k],
                         .batches = extent[as.batch],
                         .a = either_way(a, as.m, as.k, as.batch),
                         .b = either_way(b, as.k, as.n, as.batch),
                         .c = column_major(p.result, as.m, as.n, as.batch),
                         .alpha = p.negates ? -1 : 1,
                         .beta = p.overwrites ? 0 : 1,
                         .bias = p.bias.cells};
    if (made.a.leading == 0 || made.b.leading == 0 || made.c.leading == 0) return {};
    return made;
  }

  product_call p;
  int outputs_;
};

// Empty if one gemm cannot do it.
inline std::optional<gemm_call> as_gemm(const product_call& call) { return gemm_marshaller(call).marshal(); }

}  // namespace sdfgxx::detail
