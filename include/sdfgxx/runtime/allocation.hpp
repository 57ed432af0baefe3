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

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace sdfgxx::detail {

// Large blocks all start at the same place in a page, where arrays that are walked in step evict each other, and
// loads wait for stores to the other array. So each starts a different number of cache lines into its block.
inline std::size_t next_stagger(std::size_t bytes) {
  constexpr std::size_t least_staggered = 128 << 10, step = 37 * 64, places = 16;
  static std::size_t blocks = 0;
  return bytes < least_staggered ? 0 : __atomic_add_fetch(&blocks, 1, __ATOMIC_RELAXED) % places * step;
}

// They take fewer faults to fill, and fewer translations to walk. The system is free to decline.
inline void ask_for_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(data) % huge_page;
  if (bytes < 2 * huge_page) return;
  ::madvise(static_cast<char*>(data) + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

// Owns a block that starts on a cache line. A copy has its own block, with the same contents.
class allocation {
 public:
  static constexpr std::size_t alignment = 64;

  allocation() = default;
  allocation(const allocation& other) {
    if (other.size_ != 0) std::memcpy(reserve(other.size_, "a copy"), other.data_, other.size_);
  }
  allocation(allocation&& other) noexcept
      : block_(std::exchange(other.block_, nullptr)),
        data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)) {}
  allocation& operator=(allocation other) noexcept {
    std::swap(block_, other.block_);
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
    if (block_ != nullptr) ::operator delete(block_, std::align_val_t{alignment});
    block_ = data_ = nullptr;
    size_ = 0;
  }

  SDFGXX_COLD void replace(std::size_t bytes, const char* name) {
    release();
    const std::size_t stagger = next_stagger(bytes);
    // libstdc++ rounds the size up to the alignment, and wraps around if it is huge.
    if (bytes <= PTRDIFF_MAX) block_ = ::operator new(stagger + bytes, std::align_val_t{alignment}, std::nothrow);
    if (block_ == nullptr) refuse({"cannot allocate ", std::to_string(bytes), " bytes for '", name, "'"});
    data_ = static_cast<char*>(block_) + stagger;
    size_ = bytes;
    ask_for_huge_pages(data_, bytes);
  }

  void *block_ = nullptr, *data_ = nullptr;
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
