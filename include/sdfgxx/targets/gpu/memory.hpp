// The memory behind a GPU's buffers and workspaces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "sdfgxx/runtime/allocation.hpp"
#include "sdfgxx/support/array_state.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail {

// Owns a block of a device's memory, or of pinned memory.
class device_allocation {
 public:
  device_allocation() = default;
  device_allocation(const device_allocation&) = delete;
  device_allocation(device_allocation&& other) noexcept { swap(other); }
  device_allocation& operator=(device_allocation other) noexcept {
    swap(other);
    return *this;
  }
  ~device_allocation() { release(); }

  void* data() const { return data_; }
  std::size_t size() const { return size_; }

  // A block of at least `bytes`. If it has to grow, its contents are lost; if it cannot, it is left empty.
  SDFGXX_COMPACT void* reserve(device& on, std::size_t bytes, const char* name,
                               memory_kind kind = memory_kind::global) {
    if (bytes <= size_) return data_;
    release();
    constexpr std::size_t grain = 16;  // An atomic operation on a small cell takes the whole word around it.
    const std::size_t rounded = (bytes + grain - 1) / grain * grain;
    data_ = on.allocate(rounded, kind);
    if (data_ == nullptr) refuse({"cannot allocate ", std::to_string(bytes), " bytes for '", name, "' on the device"});
    owner_ = &on;
    size_ = rounded;
    kind_ = kind;
    return data_;
  }

  // All work on this one must be done.
  SDFGXX_COLD device_allocation duplicate() const {
    device_allocation copy;
    if (size_ == 0) return copy;
    copy.reserve(*owner_, size_, "a copy", kind_);
    if (kind_ == memory_kind::pinned) {
      std::memcpy(copy.data_, data_, size_);
    } else {
      owner_->copy({copy.data_, data_, direction::on_device, size_}, {});
      owner_->synchronize({});
    }
    return copy;
  }

 private:
  void swap(device_allocation& other) noexcept {
    std::swap(owner_, other.owner_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(kind_, other.kind_);
  }

  void release() noexcept {
    if (data_ != nullptr) owner_->release(data_, kind_);
    data_ = nullptr;
    size_ = 0;
  }

  device* owner_ = nullptr;
  void* data_ = nullptr;
  std::size_t size_ = 0;
  memory_kind kind_ = memory_kind::global;
};

// Holds one transient at a time, or a table, or the copy of an argument.
struct device_block {
  device_allocation memory;
  std::int64_t shape[max_rank]{};
  bool is_kept = false;  // It holds cells of that shape from one call to the next.
};

}  // namespace sdfgxx::detail
