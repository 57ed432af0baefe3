// Arrays on the host as ranges of range-v3, in row-major order whatever their strides. nvcc cannot compile range-v3.
#pragma once

#include <array>
#include <range/v3/range/concepts.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>

#include "sdfgxx/sdfgxx.hpp"

namespace sdfgxx {
namespace detail {

// The range would outlive a temporary that owns its cells.
template <class X>
concept lasting_array = viewable<X> && (std::is_lvalue_reference_v<X> || any_view<X>);

inline auto counting_to(int64_t count) { return ::ranges::views::iota(int64_t{0}, count < 0 ? 0 : count); }

template <class T, int Rank>
  requires std::is_object_v<T>
std::array<int64_t, std::size_t{Rank}> index_of_cell(const view<T, Rank>& all, int64_t number) {
  std::array<int64_t, std::size_t{Rank}> index{};
  for (int axis = Rank - 1; axis >= 0; number /= all.extent(axis--))
    index[static_cast<std::size_t>(axis)] = number % all.extent(axis);
  return index;
}

}  // namespace detail

// A std::array for each cell.
template <detail::viewable X>
auto indices(X&& x) {
  const auto all = detail::as_view(x);
  return detail::counting_to(all.size()) |
         ::ranges::views::transform([all](std::int64_t number) { return detail::index_of_cell(all, number); });
}

// References to the cells.
template <detail::lasting_array X>
auto cells(X&& x) {
  const auto all = detail::as_view(x);
  return indices(all) |
         ::ranges::views::transform([all](const auto& index) -> auto& { return std::apply(all, index); });
}

// A view of one rank less for each index of the first axis.
template <detail::lasting_array X>
  requires(decltype(detail::as_view(std::declval<X>()))::rank() > 0)
auto rows(X&& x) {
  const auto all = detail::as_view(x);
  return detail::counting_to(all.extent(0)) | ::ranges::views::transform([all](std::int64_t row) {
           return [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
             const auto first = all.size() != 0 ? all.data() + row * all.stride(0) : all.data();
             return view(first, all.extent(Axis + 1)...).strided(all.stride(Axis + 1)...);
           }(std::make_integer_sequence<int, decltype(all)::rank() - 1>{});
         });
}

// The range must have just as many elements as the array has cells. It is read whole before any cell is written.
template <detail::viewable X, ::ranges::input_range Source>
void fill(X&& x, Source&& source) {
  const auto all = detail::as_view(x);
  using cell = typename decltype(all)::element_type;
  buffer<cell, 1> staged(all.size());
  std::int64_t count = 0;
  for (auto&& element : source) {
    if (count == all.size()) detail::refuse({"fill: the array has ", count, " cells, but the range has more"});
    staged.data()[count++] = static_cast<cell>(element);
  }
  if (count != all.size()) detail::refuse({"fill: the array has ", all.size(), " cells, but the range has ", count});
  const cell* next = staged.data();
  for (cell& to : cells(all)) to = *next++;
}

}  // namespace sdfgxx
