// A part of an executable that only some programs need. Its type is chosen at the first call, so that declaring an
// executable does not trace its program, which may not be defined yet.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

namespace sdfgxx::detail {

class attached_part {
 public:
  attached_part() = default;
  attached_part(const attached_part&) = delete;
  attached_part& operator=(const attached_part&) = delete;
  virtual ~attached_part() = default;

  virtual std::size_t bytes() const { return 0; }
};

// A copy starts without the part.
class attachment {
 public:
  attachment() = default;
  attachment(const attachment& /*other*/) {}
  attachment(attachment&& other) noexcept : part_(std::exchange(other.part_, nullptr)) {}
  attachment& operator=(attachment other) noexcept {
    std::swap(part_, other.part_);
    return *this;
  }
  ~attachment() { delete part_; }

  // Always of the same type.
  template <std::derived_from<attached_part> Part>
  Part& as() {
    if (part_ == nullptr) part_ = new Part;
    return static_cast<Part&>(*part_);
  }

  template <std::derived_from<attached_part> Part>
  const Part* find() const {
    return static_cast<const Part*>(part_);
  }

  std::size_t bytes() const { return part_ != nullptr ? part_->bytes() : 0; }

 private:
  attached_part* part_ = nullptr;
};

}  // namespace sdfgxx::detail
