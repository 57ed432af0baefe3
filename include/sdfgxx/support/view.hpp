// An array argument: a pointer, extents and strides. A view owns nothing and checks nothing; the call checks it.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "sdfgxx/support/overflow.hpp"

namespace sdfgxx {

template <class T, int Rank>
class view {
  static_assert(0 <= Rank && Rank <= 6, "sdfgxx: an array has rank 0 to 6");
  using per_axis = std::array<std::int64_t, std::size_t{Rank}>;

 public:
  using element_type = T;

  constexpr view() = default;

  // Row-major: the last axis is contiguous.
  template <std::integral... Extents>
    requires(sizeof...(Extents) == Rank)
  constexpr explicit(Rank == 0) view(T* data, Extents... extents)
      : data_(data), extents_{static_cast<std::int64_t>(extents)...} {
    pack(Rank - 1, -1);
  }

  constexpr view(T* data, const per_axis& extents, const per_axis& strides)
      : data_(data), extents_(extents), strides_(strides) {}

  template <class Mutable>
    requires(std::same_as<const Mutable, T> && !std::is_const_v<Mutable>)
  constexpr view(const view<Mutable, Rank>& other) : view(other.data(), other.extents(), other.strides()) {}

  // The same extents, with the first axis contiguous.
  [[nodiscard]] constexpr view column_major() const {
    view packed = *this;
    packed.pack(0, +1);
    return packed;
  }

  // The same extents, with strides in elements, of any sign.
  template <std::integral... Strides>
    requires(sizeof...(Strides) == Rank)
  [[nodiscard]] constexpr view strided(Strides... strides) const {
    return view(data_, extents_, per_axis{static_cast<std::int64_t>(strides)...});
  }

  static constexpr int rank() { return Rank; }
  constexpr T* data() const { return data_; }
  constexpr std::int64_t extent(int axis) const { return extents_[static_cast<std::size_t>(axis)]; }
  constexpr std::int64_t stride(int axis) const { return strides_[static_cast<std::size_t>(axis)]; }
  constexpr const per_axis& extents() const { return extents_; }
  constexpr const per_axis& strides() const { return strides_; }

  constexpr std::int64_t size() const {
    std::int64_t cells = 1;
    for (const std::int64_t extent : extents_) cells = detail::saturating_product(cells, extent);
    return cells;
  }

  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  constexpr T& operator()(Indices... indices) const {
    [[maybe_unused]] int axis = 0;
    std::int64_t offset = 0;
    ((offset += static_cast<std::int64_t>(indices) * stride(axis++)), ...);
    return data_[offset];
  }

 private:
  constexpr void pack(int contiguous_axis, int direction) {
    std::int64_t cells = 1;
    for (int axis = contiguous_axis; 0 <= axis && axis < Rank; axis += direction) {
      strides_[static_cast<std::size_t>(axis)] = cells;
      cells = detail::saturating_product(cells, extent(axis));
    }
  }

  T* data_ = nullptr;
  per_axis extents_{};
  per_axis strides_{};
};

template <class T, std::integral... Extents>
view(T*, Extents...) -> view<T, int{sizeof...(Extents)}>;

}  // namespace sdfgxx
