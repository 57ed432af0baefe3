// An array that owns its cells: row-major, aligned to a cache line, and zero at first.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "sdfgxx/runtime/allocation.hpp"
#include "sdfgxx/runtime/as_view.hpp"
#include "sdfgxx/runtime/overlap.hpp"
#include "sdfgxx/support/error.hpp"
#include "sdfgxx/support/targets.hpp"
#include "sdfgxx/support/view.hpp"

namespace sdfgxx {
namespace detail {

template <class X, class T, int Rank>
concept viewable_as = viewable<X> && std::convertible_to<decltype(as_view(std::declval<X>())), view<T, Rank>>;

// The views have one shape and share no cell.
template <class T, int Rank>
void copy_cells(const view<T, Rank>& to, const view<const T, Rank>& from, std::same_as<std::int64_t> auto... outer) {
  if constexpr (sizeof...(outer) == Rank) {
    to(outer...) = from(outer...);
  } else {
    for (std::int64_t i = 0; i < to.extent(sizeof...(outer)); ++i) copy_cells(to, from, outer..., i);
  }
}

SDFGXX_COMPACT inline void check_copy(const strided_cells& own, const strided_cells& other, bool is_destination) {
  const char* const operation = is_destination ? "copy_to" : "copy_from";
  std::int64_t cells = 1;
  for (int axis = 0; axis < own.rank; ++axis) {
    if (other.extent[axis] != own.extent[axis])
      refuse({operation, ": the buffer has extent ", own.extent[axis], " on axis ", axis, ", but the other array has ",
              other.extent[axis]});
    cells = saturating_product(cells, own.extent[axis]);
  }
  if (cells != 0 && (own.data == nullptr || other.data == nullptr))
    refuse({operation, ": a null pointer with ", cells, " cells"});
  if (is_destination && repeats_cells(other) == sharing::some)
    refuse({"copy_to: the destination shares a cell with itself"});
}

}  // namespace detail

template <class T, int Rank, detail::target Target = cpu>
class buffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>, "sdfgxx: a buffer holds plain, mutable cells");
  static_assert(!detail::gpu_target<Target>,
                "sdfgxx: sx::cuda needs nvcc, sx::hip hipcc, and sx::simt <sdfgxx/simt.hpp>");

 public:
  using element_type = T;

  // An empty buffer. One of rank 0 has no extents, and always one cell.
  buffer() { allocate(); }

  template <std::integral... Extents>
    requires(sizeof...(Extents) == Rank)
  explicit buffer(Extents... extents) : shape_(nullptr, extents...) {
    allocate();
  }

  buffer(const buffer&) = default;
  buffer(buffer&& other) noexcept : shape_(std::exchange(other.shape_, {})), memory_(std::move(other.memory_)) {}
  buffer& operator=(buffer other) noexcept {
    shape_ = other.shape_;
    memory_ = std::move(other.memory_);
    return *this;
  }

  static constexpr int rank() { return Rank; }
  std::int64_t extent(int axis) const { return shape_.extent(axis); }
  std::int64_t size() const { return shape_.size(); }

  T* data() { return static_cast<T*>(memory_.data()); }
  const T* data() const { return static_cast<const T*>(memory_.data()); }
  sdfgxx::view<T, Rank> view() { return {data(), shape_.extents(), shape_.strides()}; }
  sdfgxx::view<const T, Rank> view() const { return {data(), shape_.extents(), shape_.strides()}; }

  // The other array has this shape and any strides. It may overlap the buffer, and is read as it was before the call.
  template <detail::viewable_as<const T, Rank> Source>
  void copy_from(Source&& source) {
    const sdfgxx::view<const T, Rank> from = detail::as_view(source);
    detail::check_copy(detail::cells_of(view()), detail::cells_of(from), false);
    copy(view(), from);
  }

  template <detail::viewable_as<T, Rank> Destination>
  void copy_to(Destination&& destination) const {
    const sdfgxx::view<T, Rank> to = detail::as_view(destination);
    detail::check_copy(detail::cells_of(view()), detail::cells_of(to), true);
    copy(to, view());
  }

 private:
  void allocate() {
    const std::size_t bytes = detail::checked_bytes(shape_.extents().data(), Rank, sizeof(T), "buffer");
    if (bytes != 0) std::memset(memory_.reserve(bytes, "buffer"), 0, bytes);
  }

  void copy(const sdfgxx::view<T, Rank>& to, const sdfgxx::view<const T, Rank>& from) const {
    if (size() == 0) return;
    if (to.strides() == from.strides()) {  // One of them is this buffer, so both are packed.
      std::memmove(to.data(), from.data(), memory_.size());
    } else if (detail::shares_cells(detail::cells_of(to), detail::cells_of(from)) == detail::sharing::none) {
      detail::copy_cells(to, from);
    } else {
      buffer staged = *this;
      detail::copy_cells(staged.view(), from);
      detail::copy_cells(to, std::as_const(staged).view());
    }
  }

  sdfgxx::view<T, Rank> shape_;  // Its pointer stays null, so that a copy cannot point into the original.
  detail::allocation memory_;
};

}  // namespace sdfgxx
