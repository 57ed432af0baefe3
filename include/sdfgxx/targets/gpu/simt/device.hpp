// The emulated device. It is as unhelpful as a GPU may be, and reports what a GPU would leave undefined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "sdfgxx/targets/gpu/simt/jobs.hpp"
#include "sdfgxx/targets/gpu/simt/resources.hpp"

namespace sdfgxx::detail::emulation {

class simt_device final : public device {
 public:
  SDFGXX_COLD explicit simt_device(const simt_settings& chosen) { configure(chosen); }

  // It first finishes all enqueued work. The seeded orders start anew, and so do the counters.
  SDFGXX_COMPACT void configure(const simt_settings& chosen) {
    check_settings(chosen);
    {
      const lock held(mutex_);
      streams_.finish_all();
      settings_ = chosen;
      chance_ = dice(chosen.seed);
    }
    reset_counters();
  }
  SDFGXX_COMPACT simt_settings settings() {
    const lock held(mutex_);
    return settings_;
  }
  SDFGXX_COMPACT simt_counters counters() {
    const lock held(mutex_);
    return counters_;
  }
  SDFGXX_COMPACT void reset_counters() {
    const lock held(mutex_);
    counters_ = {};
    streams_.forget_uses();
    grid_.forget_barrier_sites();
  }

  SDFGXX_COMPACT device_limits limits() override {
    const simt_settings now = settings();
    return {now.warp_width, now.multiprocessors, now.blocks, now.usable_shared_bytes()};
  }

  SDFGXX_COMPACT void* allocate(std::size_t bytes, memory_kind kind) override {
    const lock held(mutex_);
    ++counters_.allocations;
    return memory_.allocate(bytes, kind, settings_.memory_bytes);
  }
  SDFGXX_COMPACT void release(void* memory, memory_kind kind) noexcept override {
    if (memory == nullptr) return;
    const lock held(mutex_);
    ++counters_.releases;
    streams_.finish_all();
    if (!memory_.release(memory, kind)) note_fault("memory was released that is no allocation of that kind");
  }
  SDFGXX_COMPACT bool reaches(const void* address) override {
    const lock held(mutex_);
    return memory_.last_up_to(address).holds(address, 1);
  }

  SDFGXX_COMPACT gpu_stream create_stream() override {
    const lock held(mutex_);
    void* const handle = resources_.fresh_handle();
    streams_.add(name_of(handle));
    return handle;
  }
  SDFGXX_COMPACT void destroy(gpu_stream stream) noexcept override {
    const lock held(mutex_);
    simt_stream* const found = streams_.find(name_of(stream.handle()));
    if (found == nullptr || found->is_destroyed || found->name == 0) return note_fault("no such stream to destroy");
    found->is_destroyed = true;
  }
  SDFGXX_COMPACT void synchronize(gpu_stream stream) override { finish(stream, counters_.host_waits); }
  SDFGXX_COMPACT void hand_over(gpu_stream stream) override { finish(stream, counters_.hand_overs); }

  SDFGXX_COMPACT void enqueue_host_job(void (*job)(void*), void* state, gpu_stream stream) override {
    const lock held(mutex_);
    give(known(stream), {.kind = simt_job::type::host, .bytes = {.to = state}, .on_host = job});
  }

  SDFGXX_COMPACT void finish_host_jobs() noexcept override {
    const lock held(mutex_);
    streams_.finish_all();
    host_failure_ = nullptr;
  }

  SDFGXX_COMPACT gpu_event create_event() override {
    const lock held(mutex_);
    return static_cast<gpu_event>(resources_.create({}));
  }
  SDFGXX_COMPACT void destroy(gpu_event event) noexcept override { forget(event); }
  SDFGXX_COMPACT void record(gpu_event event, gpu_stream stream) override {
    const lock held(mutex_);
    const simt_stream& queue = known(stream);
    resources_.at(event, "event").mark = {queue.name, queue.enqueued()};
  }
  SDFGXX_COMPACT void wait(gpu_stream stream, gpu_event event) override {
    const lock held(mutex_);
    simt_stream& queue = known(stream);
    const stream_mark mark = resources_.at(event, "event").mark;
    if (!settings_.dropped_wait.hits(counters_.event_waits++)) streams_.enqueue(queue, {.awaited = mark});
  }

  SDFGXX_COMPACT void copy(const transfer& what, gpu_stream stream) override {
    const lock held(mutex_);
    simt_stream& queue = known(stream);
    if (what.rows == 0 || what.row_bytes == 0) return;
    simt_job job = copy_job(what, memory_);
    if (!settings_.dropped_copy.hits(count_copy(what, counters_))) give(queue, std::move(job));
  }
  SDFGXX_COMPACT void zero(void* memory, std::size_t bytes, gpu_stream stream) override {
    const lock held(mutex_);
    simt_stream& queue = known(stream);
    if (bytes == 0) return;
    if (!memory_.last_up_to(memory).holds(memory, bytes)) refuse({"the bytes to zero are not all device memory"});
    give(queue, {.kind = simt_job::type::zero, .bytes = {.to = memory, .row_bytes = bytes}});
    ++counters_.zeroings;
  }
  SDFGXX_COMPACT void run(const launch& what, gpu_stream stream) override {
    const lock held(mutex_);
    give(known(stream), kernel_job(what, settings_));
    ++counters_.launches;
  }

  SDFGXX_COMPACT gpu_graph create_graph(std::span<const launch> launches) override {
    const lock held(mutex_);
    std::vector<simt_job> jobs;
    for (const launch& next : launches) jobs.push_back(kernel_job(next, settings_));
    return static_cast<gpu_graph>(resources_.create(std::move(jobs)));
  }
  SDFGXX_COMPACT void destroy(gpu_graph graph) noexcept override { forget(graph); }
  SDFGXX_COMPACT void replay(gpu_graph graph, gpu_stream stream) override {
    const lock held(mutex_);
    simt_stream& queue = known(stream);
    for (const simt_job& job : resources_.at(graph, "graph").jobs) give(queue, simt_job(job));
    ++counters_.graph_replays;
  }

 private:
  using lock = std::lock_guard<std::mutex>;

  SDFGXX_COMPACT void forget(const void* handle) {
    const lock held(mutex_);
    if (handle != nullptr && !resources_.destroy(handle)) note_fault("no such event or graph to destroy");
  }

  SDFGXX_COMPACT simt_stream& known(gpu_stream stream) {
    simt_stream* const found = streams_.find(name_of(stream.handle()));
    if (found == nullptr || found->is_destroyed) refuse({"this stream is not one of sx::simt, or was destroyed"});
    return *found;
  }

  SDFGXX_COMPACT void give(simt_stream& stream, simt_job&& job) {
    if (!stream.was_used) ++counters_.streams_used;
    stream.was_used = true;
    streams_.enqueue(stream, std::move(job));
  }

  SDFGXX_COMPACT void finish(gpu_stream stream, std::int64_t& counter) {
    const lock held(mutex_);
    streams_.finish(known(stream));
    ++counter;
    if (host_failure_) std::rethrow_exception(std::exchange(host_failure_, nullptr));
    std::string fault;
    fault.swap(fault_);
    if (!fault.empty()) refuse({"on sx::simt, ", fault});
  }

  // The first fault waits for the next call that synchronises.
  SDFGXX_COLD void note_fault(phrase fault) {
    if (fault_.empty()) fault.append_to(fault_);
  }

  SDFGXX_COMPACT static void work(void* device, simt_job& job) {
    simt_device& self = *static_cast<simt_device*>(device);
    if (job.kind == simt_job::type::copy) copy_rows(job.bytes);
    if (job.kind == simt_job::type::zero) std::memset(job.bytes.to, 0, job.bytes.row_bytes);
    try {
      if (job.kind == simt_job::type::host) job.on_host(job.bytes.to);
    } catch (...) {
      self.host_failure_ = std::current_exception();
    }
    if (job.kind == simt_job::type::kernel) {
      job.kernel.words = job.kept;
      self.note_fault(self.grid_.run(job.kernel));
    }
  }

  std::mutex mutex_;
  simt_settings settings_;
  simt_counters counters_;
  dice chance_;
  simt_memory memory_;
  simt_streams streams_{chance_, work, this};
  simt_resources resources_;
  std::string fault_;
  std::exception_ptr host_failure_;
  simt_grid grid_{settings_, memory_, chance_, counters_};
};

}  // namespace sdfgxx::detail::emulation
