// An array that owns cells on a GPU: row-major, and zero at first. Each operation is done when it returns, and follows
// the work on the default stream.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "sdfgxx/runtime/buffer.hpp"
#include "sdfgxx/support/device_view.hpp"
#include "sdfgxx/targets/gpu/copy_kernel.hpp"
#include "sdfgxx/targets/gpu/memory.hpp"

namespace sdfgxx {
namespace detail {

template <class X, class T, int Rank>
concept device_array_of =
    device_array<X> && std::convertible_to<decltype(addresses_in(std::declval<X>())), view<T, Rank>>;

}  // namespace detail

template <class T, int Rank, detail::runnable_gpu Target>
class buffer<T, Rank, Target> {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>, "sdfgxx: a buffer holds plain, mutable cells");

 public:
  using element_type = T;

  buffer() { allocate(); }

  template <std::integral... Extents>
    requires(sizeof...(Extents) == Rank)
  explicit buffer(Extents... extents) : shape_(nullptr, extents...) {
    allocate();
  }

  buffer(const buffer& other) : shape_(other.shape_), memory_(other.memory_.duplicate()) {}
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
  device_view<T, Rank> view() { return device_view<T, Rank>({data(), shape_.extents(), shape_.strides()}); }
  device_view<const T, Rank> view() const {
    return device_view<const T, Rank>({data(), shape_.extents(), shape_.strides()});
  }

  // The other array has this shape and any strides, on the host or on the device.
  template <detail::viewable_as<const T, Rank> Source>
  void copy_from(Source&& source) {
    cross(checked(detail::as_view(source), false), detail::direction::to_device);
  }

  template <detail::viewable_as<T, Rank> Destination>
  void copy_to(Destination&& destination) const {
    cross(checked(detail::as_view(destination), true), detail::direction::to_host);
  }

  template <detail::device_array_of<const T, Rank> Source>
  void copy_from(Source&& source) {
    copy_within(cells(), checked(detail::addresses_in(source), false));
  }

  template <detail::device_array_of<T, Rank> Destination>
  void copy_to(Destination&& destination) const {
    copy_within(checked(detail::addresses_in(destination), true), cells());
  }

 private:
  using unit = std::conditional_t<alignof(T) >= 8, std::uint64_t,
                                  std::conditional_t<alignof(T) == 4, std::uint32_t, std::uint8_t>>;

  std::size_t bytes() const { return detail::checked_bytes(shape_.extents().data(), Rank, sizeof(T), "buffer"); }
  detail::strided_cells cells() const { return detail::cells_of(detail::addresses_in(*this)); }

  void allocate() {
    if (bytes() == 0) return;
    detail::device& on = detail::backend<Target>::open();
    on.zero(memory_.reserve(on, bytes(), "buffer"), bytes(), {});
    on.synchronize({});
  }

  detail::strided_cells checked(const sdfgxx::view<const T, Rank>& other, bool is_destination) const {
    detail::check_copy(cells(), detail::cells_of(other), is_destination);
    return detail::cells_of(other);
  }

  void cross(const detail::strided_cells& host, detail::direction way) const {
    if (size() == 0) return;
    detail::device& on = detail::backend<Target>::open();
    detail::allocation staging;
    detail::copy_across(on, {}, way, host, cells(), bytes(), staging);
    on.synchronize({});
  }

  // A source that overlaps the destination is read as it was before the call.
  void copy_within(const detail::strided_cells& to, const detail::strided_cells& from) const {
    if (size() == 0) return;
    detail::device& on = detail::backend<Target>::open();
    if (!on.reaches(to.data) || !on.reaches(from.data))
      detail::refuse({"a buffer is copied with a device view whose pointer is not to the device's memory"});
    detail::device_allocation staging;
    detail::strided_cells source = from;
    if (detail::shares_cells(to, from) != detail::sharing::none) {
      source = detail::moved_to(cells(), staging.reserve(on, bytes(), "a copy"));
      detail::copy_on_device<Target, unit>(on, {}, source, from);
    }
    detail::copy_on_device<Target, unit>(on, {}, to, source);
    on.synchronize({});
  }

  sdfgxx::view<T, Rank> shape_;
  detail::device_allocation memory_;
};

}  // namespace sdfgxx
