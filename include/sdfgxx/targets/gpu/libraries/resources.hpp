// What a library keeps between calls: its device memory, and a plan for each problem.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include "sdfgxx/support/callable.hpp"
#include "sdfgxx/support/error.hpp"
#include "sdfgxx/support/list.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail {

// One block, which only grows. Its users take turns, whatever their streams.
class library_workspace {
 public:
  explicit library_workspace(device& gpu) : gpu_(gpu), last_use_(gpu.create_event()) {}
  library_workspace(const library_workspace&) = delete;
  library_workspace& operator=(const library_workspace&) = delete;
  ~library_workspace() {
    drain();
    gpu_.destroy(last_use_);
  }

  // Returns what `enqueue` does, which is given the memory.
  template <callable<void*> Enqueue>
  bool lend(std::size_t bytes, gpu_stream stream, const Enqueue& enqueue) {
    if (memory_ == nullptr || bytes > bytes_) grow(bytes > 0 ? bytes : 1);
    if (is_in_use_) gpu_.wait(stream, last_use_);
    const bool is_done = enqueue(memory_);
    gpu_.record(last_use_, stream);
    is_in_use_ = true;
    return is_done;
  }

  std::size_t bytes() const { return memory_ != nullptr ? bytes_ : 0; }

  // Waits for all its users, and gives the memory back.
  void drain() noexcept {
    if (memory_ != nullptr) gpu_.release(std::exchange(memory_, nullptr), memory_kind::global);
    is_in_use_ = false;
  }

 private:
  void grow(std::size_t bytes) {
    drain();
    memory_ = gpu_.allocate(bytes, memory_kind::global);
    bytes_ = bytes;
    if (memory_ == nullptr)
      refuse({"the device has no room for a library's workspace of ", static_cast<std::int64_t>(bytes), " bytes"});
  }

  device& gpu_;
  gpu_event last_use_;
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
  bool is_in_use_ = false;
};

// An empty plan records that the library declined.
template <std::equality_comparable Problem, std::movable Plan>
class plan_cache {
 public:
  static constexpr int most_plans = 256;

  // Sizes that never repeat must not fill the memory, so a full cache starts afresh, once no plan is running.
  template <callable Make>
  Plan& find(const Problem& problem, library_workspace& users, const Make& make) {
    for (entry& known : entries_)
      if (known.problem == problem) return known.plan;
    if (entries_.size() == most_plans) {
      users.drain();
      entries_ = {};
    }
    return entries_[entries_.push({problem, make()})].plan;
  }

 private:
  struct entry {
    Problem problem{};
    Plan plan{};
  };

  list<entry> entries_;
};

}  // namespace sdfgxx::detail
