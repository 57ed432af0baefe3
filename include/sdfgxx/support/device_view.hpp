// An array argument whose cells lie in a GPU's memory, where a call uses them in place.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "sdfgxx/support/adapter.hpp"
#include "sdfgxx/support/view.hpp"

namespace sdfgxx {

// It is spelled as a view is, but the host cannot reach its cells.
template <class T, int Rank>
class device_view {
 public:
  using element_type = T;

  constexpr device_view() = default;

  template <std::integral... Extents>
    requires(sizeof...(Extents) == Rank)
  constexpr explicit(Rank == 0) device_view(T* data, Extents... extents) : cells_(data, extents...) {}

  // For a view whose pointer is a device's, such as those that g.call passes with a stream.
  constexpr explicit device_view(const view<T, Rank>& cells) : cells_(cells) {}

  template <class Mutable>
    requires(std::same_as<const Mutable, T> && !std::is_const_v<Mutable>)
  constexpr device_view(const device_view<Mutable, Rank>& other)
      : cells_(other.data(), other.extents(), other.strides()) {}

  [[nodiscard]] constexpr device_view column_major() const { return device_view(cells_.column_major()); }

  template <std::integral... Strides>
    requires(sizeof...(Strides) == Rank)
  [[nodiscard]] constexpr device_view strided(Strides... strides) const {
    return device_view(cells_.strided(strides...));
  }

  static constexpr int rank() { return Rank; }
  constexpr T* data() const { return cells_.data(); }
  constexpr std::int64_t extent(int axis) const { return cells_.extent(axis); }
  constexpr std::int64_t stride(int axis) const { return cells_.stride(axis); }
  constexpr const auto& extents() const { return cells_.extents(); }
  constexpr const auto& strides() const { return cells_.strides(); }
  constexpr std::int64_t size() const { return cells_.size(); }

 private:
  view<T, Rank> cells_;
};

template <class T, std::integral... Extents>
device_view(T*, Extents...) -> device_view<T, int{sizeof...(Extents)}>;

namespace detail {

template <class X>
inline constexpr bool is_device_view = false;
template <class T, int Rank>
inline constexpr bool is_device_view<device_view<T, Rank>> = true;

template <class X>
concept any_device_view = is_device_view<std::remove_cvref_t<X>>;

template <class X>
concept adapts_to_device_view = requires(X& x) {
  { adapter_for<X>::view_of(x) } -> any_device_view;
};

template <class X>
concept device_array = any_device_view<X> || adapts_to_device_view<X> || requires(X& x) {
  { x.view() } -> any_device_view;
};

template <device_array X>
constexpr auto addresses_in(X&& x) {
  if constexpr (any_device_view<X>) {
    return view<typename std::remove_cvref_t<X>::element_type, std::remove_cvref_t<X>::rank()>(x.data(), x.extents(),
                                                                                               x.strides());
  } else if constexpr (adapts_to_device_view<X>) {
    return addresses_in(adapter_for<X>::view_of(x));
  } else {
    return addresses_in(x.view());
  }
}

}  // namespace detail
}  // namespace sdfgxx
