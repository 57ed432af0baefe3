// The memory behind buffers and workspaces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/error.hpp"

namespace sdfgxx::detail {

// Owns a block that starts on a cache line. A copy has its own block, with the same contents.
class allocation {
 public:
  static constexpr std::size_t alignment = 64;

  allocation() = default;
  allocation(const allocation& other) {
    if (other.size_ != 0) std::memcpy(reserve(other.size_, "a copy"), other.data_, other.size_);
  }
  allocation(allocation&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  allocation& operator=(allocation other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~allocation() { release(); }

  void* data() const { return data_; }
  std::size_t size() const { return size_; }

  // A block of at least `bytes`. If it has to grow, its contents are lost; if it cannot, it is left empty.
  void* reserve(std::size_t bytes, const char* name) {
    if (bytes > size_) replace(bytes, name);
    return data_;
  }

 private:
  void release() noexcept {
    if (data_ != nullptr) ::operator delete(std::exchange(data_, nullptr), std::align_val_t{alignment});
    size_ = 0;
  }

  SDFGXX_COLD void replace(std::size_t bytes, const char* name) {
    release();
    // libstdc++ rounds the size up to the alignment, and wraps around if it is huge.
    if (bytes <= PTRDIFF_MAX) data_ = ::operator new(bytes, std::align_val_t{alignment}, std::nothrow);
    if (data_ == nullptr) refuse({"cannot allocate ", std::to_string(bytes), " bytes for '", name, "'"});
    size_ = bytes;
  }

  void* data_ = nullptr;
  std::size_t size_ = 0;
};

[[noreturn]] SDFGXX_COLD inline void refuse_huge(const std::int64_t* extents, int rank, const char* name) {
  std::string shape;
  for (int axis = 0; axis < rank; ++axis) shape += join({axis == 0 ? "" : " x ", extents[axis]});
  refuse({"'", name, "' is too large to address: ", shape, " cells"});
}

// The bytes of a packed array. Refuses a negative extent, and a size that no pointer difference can hold.
inline std::size_t checked_bytes(const std::int64_t* extents, int rank, std::size_t cell_bytes, const char* name) {
  auto bytes = static_cast<std::ptrdiff_t>(cell_bytes);
  bool empty = false, overflowed = false;
  for (int axis = 0; axis < rank; ++axis) {
    if (extents[axis] < 0) refuse({"'", name, "' has the negative extent ", extents[axis], " on axis ", axis});
    empty |= extents[axis] == 0;
    overflowed |= __builtin_mul_overflow(bytes, extents[axis], &bytes);
  }
  if (overflowed && !empty) refuse_huge(extents, rank, name);
  return static_cast<std::size_t>(bytes);
}

}  // namespace sdfgxx::detail
