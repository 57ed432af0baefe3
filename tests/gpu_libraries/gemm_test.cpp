// Products at any strides, as the arguments of a column-major gemm.
#include <algorithm>
#include <numeric>
#include <random>

#include "gpu_libraries/cblas_gemm.hpp"

namespace {

using namespace reference;
using sx::detail::as_gemm;
using sx::detail::product_call;
using sx::detail::tensor;

// The axes, of which the last two are summed over.
enum axis { outer_batch, batch, outer_row, row, column, outer_depth, depth, axes };
using axis_order = std::vector<int>;

class random_product {
 public:
  product_call call;

  // A tame one has only layouts that gemm can express.
  random_product(unsigned seed, bool is_tame) : random_(seed), is_tame_(is_tame) {
    for (int axis = 0; axis < axes; ++axis) {
      const bool is_outer = axis == outer_batch || axis == outer_row || axis == outer_depth;
      extents_[axis] = is_outer && (is_tame || one_in(2) || one_in(2)) ? 1 : between(1, 4);
    }
    call.sums = 2;
    call.overwrites = one_in(2);
    call.negates = one_in(2);
    call.left = lay_out(memory_[0], {outer_batch, batch, outer_row, row, outer_depth, depth});
    call.right = lay_out(memory_[1], {outer_batch, batch, outer_depth, depth, column});
    call.result = lay_out(memory_[2], {outer_batch, batch, outer_row, row, column});
    if (one_in(3)) call.right.stride[batch] = 0;
    if (!is_tame && one_in(3)) call.bias = lay_out(memory_[3], {one_in(2) ? row : column});
  }

  const std::vector<double>& result() const { return memory_[2]; }

  std::vector<double> by_plain_loops() const {
    std::vector<double> cells = memory_[2];
    double* const origin = cells.data() + (static_cast<double*>(call.result.cells) - memory_[2].data());
    const auto at = [](const tensor& t, const int64_t* index) {
      return load(t.cells, t.type, offset_in(t, index)).real();
    };
    for_each_index(extents_, outer_depth, [&](const int64_t* index) {
      double& cell = origin[offset_in(call.result, index)];
      cell = (call.overwrites ? 0 : cell) + (call.bias.cells != nullptr ? at(call.bias, index) : 0);
    });
    for_each_index(extents_, axes, [&](const int64_t* index) {
      origin[offset_in(call.result, index)] += (call.negates ? -1 : 1) * at(call.left, index) * at(call.right, index);
    });
    return cells;
  }

 private:
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  bool one_in(int odds) { return between(1, odds) == 1; }

  tensor lay_out(std::vector<double>& memory, axis_order order) {
    if (!is_tame_ && one_in(3)) std::shuffle(order.begin(), order.end(), random_);
    // Transposed, or with the matrices of a batch side by side.
    if (is_tame_ && one_in(2))
      std::iter_swap(order.end() - 1, order.end() - (order[3] == row && order.size() == 6 ? 3 : 2));
    if (is_tame_ && one_in(2)) std::swap(order[1], order[3]);
    tensor t{nullptr, scalar::f64};
    for (const int64_t extent : extents_) t.append_axis(extent, 0);
    int64_t size = !is_tame_ && one_in(10) ? 2 : 1, origin = 0;
    for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
      t.stride[*axis] = size;
      if (!is_tame_ && one_in(30)) {
        t.stride[*axis] = between(-1, 0) * size;
        origin += (extents_[*axis] - 1) * size;
      }
      size = size * extents_[*axis] + (one_in(4) ? between(1, 3) : 0);
    }
    memory.resize(static_cast<std::size_t>(size));
    for (double& cell : memory) cell = between(-9, 9);
    t.cells = memory.data() + origin;
    return t;
  }

  std::mt19937 random_;
  bool is_tame_;
  int64_t extents_[axes]{};
  std::vector<double> memory_[4];
};

bool is_taken_and_right(unsigned seed, bool is_tame) {
  CAPTURE(seed);
  random_product problem(seed, is_tame);
  const std::vector<double> expected = problem.by_plain_loops();
  const auto marshalled = as_gemm(problem.call);
  if (!marshalled) return false;
  gemm(*marshalled);
  CHECK(problem.result() == expected);
  return true;
}

// Row-major: 2 items of 5 rows, times one matrix of 7 by 3.
product_call linear_layer() {
  static float cell;
  const auto laid = [](int64_t item, int64_t line, int64_t across, int64_t along) {
    return tensor{&cell, scalar::f32, 4, {2, 5, 3, 7}, {item, line, across, along}};
  };
  return {laid(35, 7, 0, 1), laid(0, 0, 1, 3), laid(15, 3, 1, 0), laid(0, 0, 1, 0)};
}

bool is_taken_after(const auto& change) {
  product_call call = linear_layer();
  change(call);
  return as_gemm(call).has_value();
}

}  // namespace

TEST_CASE("every padded, transposed, shared or interleaved batch of matrices is a gemm") {
  for (unsigned seed = 0; seed < 1000; ++seed) CHECK_MESSAGE(is_taken_and_right(seed, true), seed);
}

TEST_CASE("any other layout is declined, or right") {
  int taken = 0;
  for (unsigned seed = 0; seed < 4000; ++seed) taken += is_taken_and_right(seed, false) ? 1 : 0;
  CHECK(taken > 400);
  CHECK(taken < 3600);
}

TEST_CASE("rows that follow each other are one matrix, and are a batch otherwise") {
  product_call call = linear_layer();
  const auto whole = as_gemm(call);
  REQUIRE(whole);
  CHECK((whole->m == 3 && whole->n == 10 && whole->k == 7 && whole->batches == 1));
  CHECK((!whole->a.is_transposed && !whole->b.is_transposed));
  call.left.stride[0] = int64_t{1} << 40;
  const auto batched = as_gemm(call);
  REQUIRE(batched);
  CHECK((batched->n == 5 && batched->batches == 2 && batched->a.batch_stride == 0));
  CHECK(batched->b.batch_stride == int64_t{1} << 40);
}

TEST_CASE("what gemm cannot express is declined") {
  CHECK(is_taken_after([](product_call& p) { p.left.type = p.right.type = scalar::bf16; }));
  CHECK(!is_taken_after([](product_call& p) { p.left.type = scalar::f16; }));
  CHECK(!is_taken_after([](product_call& p) { p.result.type = p.bias.type = scalar::f16; }));
  CHECK(!is_taken_after([](product_call& p) { p.bias.type = scalar::f16; }));
  CHECK(
      !is_taken_after([](product_call& p) { p.left.type = p.right.type = p.result.type = p.bias.type = scalar::i32; }));
  CHECK(!is_taken_after([](product_call& p) { p.bias.stride[2] = 2; }));
  CHECK(!is_taken_after([](product_call& p) { p.result.stride[0] = 12; }));
  for (int axis = 0; axis < 4; ++axis)
    CHECK(!is_taken_after([&](product_call& p) {
      for (tensor* t : {&p.left, &p.right, &p.result, &p.bias}) t->extent[axis] = 0;
    }));
}
