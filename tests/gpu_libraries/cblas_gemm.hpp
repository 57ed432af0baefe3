// Runs the arguments that cuBLAS would get through column-major CBLAS, after the checks that both make.
#pragma once

#include <cblas.h>
#include <doctest/doctest.h>

#include <complex>
#include <vector>

#include "sdfgxx/targets/gpu/libraries/gemm.hpp"

namespace reference {

namespace sx = sdfgxx;
using std::int64_t;
using sx::detail::scalar;
using wide = std::complex<double>;

// Calls `use` with the cells as their own type.
inline void with_cells(void* cells, scalar type, const auto& use) {
  switch (type) {
    case scalar::f16: return use(static_cast<sx::half*>(cells));
    case scalar::bf16: return use(static_cast<sx::bfloat16*>(cells));
    case scalar::f32: return use(static_cast<float*>(cells));
    case scalar::f64: return use(static_cast<double*>(cells));
    case scalar::c32: return use(static_cast<std::complex<float>*>(cells));
    case scalar::c64: return use(static_cast<wide*>(cells));
    default: FAIL("no library takes integers");
  }
}

inline wide load(void* cells, scalar type, int64_t offset) {
  sx::detail::number x{};
  with_cells(cells, type, [&](auto* typed) { x = sx::detail::to_number(typed[offset]); });
  return {x.real, x.imag};
}

inline void store(void* cells, scalar type, int64_t offset, wide x) {
  with_cells(cells, type,
             [&]<class T>(T* typed) { typed[offset] = sx::detail::from_number<T>({0, x.real(), x.imag()}); });
}

// One type serves for all. The copy keeps the leading dimension, so it is CBLAS that finds the cells.
inline std::vector<wide> widened(const sx::detail::gemm_matrix& x, int64_t batch, int64_t rows, int64_t columns) {
  if (x.is_transposed) std::swap(rows, columns);
  REQUIRE(x.leading >= rows);
  REQUIRE(x.batch_stride >= 0);
  std::vector<wide> copy(static_cast<std::size_t>(x.leading * columns));
  for (int64_t j = 0; j < columns; ++j)
    for (int64_t at = j * x.leading; at < j * x.leading + rows; ++at)
      copy[static_cast<std::size_t>(at)] = load(x.cells, x.type, batch * x.batch_stride + at);
  return copy;
}

inline void gemm(const sx::detail::gemm_call& p) {
  REQUIRE(!p.c.is_transposed);
  const auto way = [](const sx::detail::gemm_matrix& x) { return x.is_transposed ? CblasTrans : CblasNoTrans; };
  const wide alpha = p.alpha, beta = p.beta;
  for (int64_t batch = 0; batch < p.batches; ++batch) {
    const std::vector<wide> a = widened(p.a, batch, p.m, p.k), b = widened(p.b, batch, p.k, p.n);
    std::vector<wide> c = widened(p.c, batch, p.m, p.n);
    cblas_zgemm(CblasColMajor, way(p.a), way(p.b), int(p.m), int(p.n), int(p.k), &alpha, a.data(), int(p.a.leading),
                b.data(), int(p.b.leading), &beta, c.data(), int(p.c.leading));
    for (int64_t j = 0; j < p.n; ++j)
      for (int64_t i = 0; i < p.m; ++i) {
        const int64_t at = j * p.c.leading + i;
        const wide bias = p.bias != nullptr ? load(p.bias, p.c.type, i) : 0;
        store(p.c.cells, p.c.type, batch * p.c.batch_stride + at, c[static_cast<std::size_t>(at)] + bias);
      }
  }
}

// Calls `visit` with every index below the extents.
inline void for_each_index(const int64_t* extents, int rank, const auto& visit) {
  int64_t count = 1, index[sx::detail::max_tensor_rank]{};
  for (int axis = 0; axis < rank; ++axis) count *= extents[axis];
  for (; count > 0; --count) {
    visit(index);
    for (int axis = rank - 1; axis >= 0 && ++index[axis] == extents[axis]; --axis) index[axis] = 0;
  }
}

inline int64_t offset_in(const sx::detail::tensor& t, const int64_t* index) {
  int64_t offset = 0;
  for (int axis = 0; axis < t.rank; ++axis) offset += index[axis] * t.stride[axis];
  return offset;
}

}  // namespace reference
