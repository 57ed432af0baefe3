// Eigen's matrices, arrays, maps, blocks and tensors as arguments, and a view as an Eigen::Map.
#pragma once

#include <Eigen/Core>

#include "sdfgxx/sdfgxx.hpp"

namespace sdfgxx {
namespace detail {

// What Eigen knows to be a vector has rank 1.
template <class X>
  requires std::derived_from<X, Eigen::DenseBase<X>>
struct adapter<X> {
  static auto view_of(auto& x) {
    constexpr bool has_cells = (unsigned{X::Flags} & Eigen::DirectAccessBit) != 0;
    static_assert(has_cells, "sdfgxx: this Eigen expression has no cells of its own; pass its .eval()");
    if constexpr (!has_cells) {
      return view<typename X::Scalar, X::IsVectorAtCompileTime ? 1 : 2>();
    } else if constexpr (X::IsVectorAtCompileTime) {
      return view(x.data(), x.size()).strided(x.innerStride());
    } else {
      return view(x.data(), x.rows(), x.cols()).strided(x.rowStride(), x.colStride());
    }
  }
};

template <class X>
concept eigen_tensor = requires(X& x) {
  X::NumIndices + X::Layout;
  x.dimension(0);
  { x.data() } -> pointer_to_cells;
};

template <eigen_tensor X>
struct adapter<X> {
  static auto view_of(auto& x) {
    return [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
      const view cells(x.data(), x.dimension(Axis)...);
      return int{X::Layout} == int{Eigen::ColMajor} ? cells.column_major() : cells;
    }(std::make_integer_sequence<int, int{X::NumIndices}>{});
  }
};

}  // namespace detail

template <class T, int Rank>
  requires(Rank == 1 || Rank == 2)
auto to_eigen(const view<T, Rank>& cells) {
  using matrix = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Rank == 1 ? 1 : Eigen::Dynamic>;
  using strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  using map = Eigen::Map<std::conditional_t<std::is_const_v<T>, const matrix, matrix>, Eigen::Unaligned, strides>;
  return map(cells.data(), cells.extent(0), Rank == 1 ? 1 : cells.extent(Rank - 1),
             strides(cells.stride(Rank - 1), cells.stride(0)));
}

}  // namespace sdfgxx
