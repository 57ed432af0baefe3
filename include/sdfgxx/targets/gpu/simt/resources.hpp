// The events and graphs of the emulated device, and the handles that stand for them.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sdfgxx/support/error.hpp"
#include "sdfgxx/targets/gpu/simt/streams.hpp"

namespace sdfgxx::detail::emulation {

inline std::uint64_t name_of(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

class simt_resources {
 public:
  struct resource {
    std::uint64_t name = 0;
    stream_mark mark{};            // An event's latest record.
    std::vector<simt_job> jobs{};  // A graph's launches.
  };

  // Handles are never reused, and are neither addresses nor the small numbers that CUDA gives a meaning.
  void* fresh_handle() { return reinterpret_cast<void*>(++latest_name_); }

  SDFGXX_COMPACT void* create(std::vector<simt_job> jobs) {
    void* const handle = fresh_handle();
    all_.push_back({name_of(handle), {}, std::move(jobs)});
    return handle;
  }

  SDFGXX_COMPACT resource& at(const void* handle, const char* kind) {
    for (resource& next : all_)
      if (next.name == name_of(handle)) return next;
    refuse({"this ", kind, " is not one of sx::simt, or was destroyed"});
  }

  // False if there is no such thing.
  SDFGXX_COMPACT bool destroy(const void* handle) {
    for (auto next = all_.begin(); next != all_.end(); ++next) {
      if (next->name != name_of(handle)) continue;
      all_.erase(next);
      return true;
    }
    return false;
  }

 private:
  std::vector<resource> all_;
  std::uint64_t latest_name_ = std::uint64_t{0x51A7} << 48;
};

}  // namespace sdfgxx::detail::emulation
