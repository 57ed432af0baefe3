// Kokkos views as arguments. One that the host cannot reach is used in place, as an sx::device_view is.
#pragma once

#include <Kokkos_Core.hpp>

#include "sdfgxx/sdfgxx.hpp"

namespace sdfgxx::detail {

template <class X>
  requires(Kokkos::is_view<X>::value)
struct adapter<X> {
  static auto view_of(const X& x) {
    using layout = typename X::array_layout;
    static_assert(std::same_as<layout, Kokkos::LayoutLeft> || std::same_as<layout, Kokkos::LayoutRight> ||
                      std::same_as<layout, Kokkos::LayoutStride>,
                  "sdfgxx: a Kokkos view needs LayoutLeft, LayoutRight or LayoutStride; deep_copy it into such a one");
    const auto cells = [&]<unsigned... Axis>(std::integer_sequence<unsigned, Axis...>) {
      return view(x.data(), x.extent(Axis)...).strided(x.stride(Axis)...);
    }(std::make_integer_sequence<unsigned, static_cast<unsigned>(X::rank)>{});
    if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename X::memory_space>::accessible) {
      return cells;
    } else {
      return device_view(cells);
    }
  }
};

}  // namespace sdfgxx::detail
