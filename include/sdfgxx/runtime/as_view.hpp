// Turns whatever may be passed as an array argument into a view.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "sdfgxx/support/adapter.hpp"
#include "sdfgxx/support/error.hpp"
#include "sdfgxx/support/view.hpp"

namespace sdfgxx::detail {

template <class X>
inline constexpr bool is_view = false;
template <class T, int Rank>
inline constexpr bool is_view<view<T, Rank>> = true;

template <class X>
concept any_view = is_view<std::remove_cvref_t<X>>;

template <class X>
concept pointer_to_cells = std::is_pointer_v<std::remove_cvref_t<X>>;

template <class X>
concept has_view = requires(X& x) {
  { x.view() } -> any_view;
};

template <class X>
concept adapts_to_view = requires(X& x) {
  { adapter_for<X>::view_of(x) } -> any_view;
};

template <class X>
concept mdspan_like = requires(X& x) {
  { x.data_handle() } -> pointer_to_cells;
  requires std::remove_cvref_t<X>::rank() == 0 || requires { x.extent(0) + x.stride(0); };
};

template <class X>
concept contiguous_cells = requires(X& x) {
  { std::data(x) } -> pointer_to_cells;
  std::size(x);
  std::begin(x);
};

template <class X>
concept plainly_viewable = any_view<X> || has_view<X> || mdspan_like<X> || contiguous_cells<X>;

template <class X>
concept viewable = adapts_to_view<X> || (!adapted_array<X> && plainly_viewable<X>);

// Some ranges have `data` and `size` though their cells have gaps, as a row or a block of a matrix does.
template <contiguous_cells X>
constexpr bool has_gaps(X& x) {
  if (std::size(x) < 2) return false;
  if constexpr (requires { x.innerStride() + x.outerStride(); }) {
    return x.innerStride() != 1 || (x.outerSize() > 1 && x.outerStride() != x.innerSize());
  } else if constexpr (requires(decltype(std::begin(x)) next) { static_cast<const void*>(&*++next); }) {
    auto second = std::begin(x);
    return static_cast<const void*>(&*++second) != std::data(x) + 1;
  } else {
    return false;
  }
}

template <mdspan_like X>
constexpr auto view_of_mdspan(X& x) {
  using held = std::remove_reference_t<decltype(*x.data_handle())>;
  if constexpr (requires { typename X::accessor_type::reference; })
    static_assert(std::same_as<std::remove_cvref_t<typename X::accessor_type::reference>, std::remove_const_t<held>> &&
                      std::is_lvalue_reference_v<typename X::accessor_type::reference>,
                  "sdfgxx: this mdspan's accessor computes its cells; copy them into a plain one");
  using axis_type = decltype(X::rank());
  std::array<std::int64_t, std::size_t{X::rank()}> extents{}, strides{};
  if constexpr (X::rank() > 0) {
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      extents[axis] = static_cast<std::int64_t>(x.extent(static_cast<axis_type>(axis)));
      strides[axis] = static_cast<std::int64_t>(x.stride(static_cast<axis_type>(axis)));
    }
  }
  return view<held, int{X::rank()}>(x.data_handle(), extents, strides);
}

// The cells are const if `x` gives only const access to them. The view of a temporary lives as long as the temporary.
template <viewable X>
constexpr auto as_view(X&& x) {
  if constexpr (any_view<X>) {
    return x;
  } else if constexpr (adapts_to_view<X>) {
    return adapter_for<X>::view_of(x);
  } else if constexpr (has_view<X>) {
    return x.view();
  } else if constexpr (mdspan_like<X>) {
    return view_of_mdspan(x);
  } else {
    if (has_gaps(x)) refuse({"a range's cells do not lie side by side; pass an sx::view with its strides"});
    return view(std::data(x), std::size(x));
  }
}

}  // namespace sdfgxx::detail
