// Joins an executable to a GPU. Only a file that can run one pays for this header.
#pragma once

#include <memory>

#include "sdfgxx/driver/executable.hpp"
#include "sdfgxx/passes/gpu/make_plan.hpp"
#include "sdfgxx/targets/gpu/buffer.hpp"
#include "sdfgxx/targets/gpu/host_machine.hpp"

namespace sdfgxx::detail {

template <stage Graph>
struct gpu_plan_stage : planning_stage<Graph> {
  static constexpr plan_sizes guess() {
    plan_sizes room = planning_stage<Graph>::guess();
    room.instructions += room.instructions / 2 + 64 * room.kernels;
    room.operands += 4 * room.operands;
    return room;
  }

  static constexpr plan make() {
    sdfg g = outcome<Graph>().thaw();
    return make_gpu_plan(g);
  }
};

template <stage Graph>
struct gpu_program {
  static constexpr const auto& graph = outcome<Graph>();
  static constexpr const auto& code = outcome<gpu_plan_stage<Graph>>();
  static constexpr plan_view view = code.view();
};

inline namespace SDFGXX_BUILD {

// It stays on the device that was current at its first call.
template <runnable_gpu Target>
struct accelerator<Target> {
 public:
  accelerator() = default;
  accelerator(const accelerator& other) {
    if (other.queue_ == nullptr) return;
    queue_ = std::make_unique<gpu_queue>(other.queue_->on, other.queue_->g, other.queue_->plan);
    queue_->inherit(*other.queue_);
  }
  accelerator(accelerator&&) noexcept = default;
  accelerator& operator=(accelerator other) noexcept {
    queue_.swap(other.queue_);
    return *this;
  }
  ~accelerator() = default;

  template <stage Graph>
  static void provide_table(workspace& memory) {
    grow_to(memory.arrays, gpu_program<Graph>::view.entries);
  }

  template <stage Graph>
  gpu_queue& open() {
    using program = gpu_program<Graph>;
    device& current = backend<Target>::open();
    if (queue_ == nullptr) queue_ = std::make_unique<gpu_queue>(current, view_of_stage<Graph>, program::view);
    if (&queue_->on != &current)
      refuse({"this executable has run on another device than the current one; make one for each device"});
    if constexpr (constexpr library_jobs jobs = program::graph.gpu_libraries; jobs.any())
      if (queue_->libraries == nullptr) queue_->libraries = libraries_of<Target>::open(current, jobs.allows_tf32);
    return *queue_;
  }

  template <stage Graph>
  void enqueue(workspace& memory, const void* const* host_states, messenger* messages, stopwatch* clock,
               gpu_stream stream) {
    using program = gpu_program<Graph>;
    open<Graph>();
    grow_to(mirrors_, program::view.containers);
    const kernel_code* const kernels =
        code_of_kernels<program, Target>(std::make_integer_sequence<int, program::code.kernels.size>{});
    enqueue_call({*queue_, memory.arrays.begin(), mirrors_.begin(), kernels, host_states, messages, clock},
                 routine_on_gpu_host<program>, stream);
  }

  void wait() {
    if (queue_ != nullptr) queue_->wait();
  }

  std::size_t bytes() const { return queue_ != nullptr ? queue_->bytes() : 0; }

 private:
  std::unique_ptr<gpu_queue> queue_;
  list<mirror> mirrors_;
};

}  // namespace SDFGXX_BUILD
}  // namespace sdfgxx::detail
