// What an executable keeps on its device from call to call, and the way that a call's work takes to it.
#pragma once

#include <memory>
#include <utility>

#include "sdfgxx/ir/frozen_plan.hpp"
#include "sdfgxx/runtime/messages.hpp"
#include "sdfgxx/targets/gpu/failure.hpp"
#include "sdfgxx/targets/gpu/libraries/library.hpp"
#include "sdfgxx/targets/gpu/memory.hpp"
#include "sdfgxx/targets/gpu/replay.hpp"
#include "sdfgxx/targets/gpu/streams.hpp"

namespace sdfgxx::detail {

class gpu_queue {
 public:
  device& on;
  const device_limits limits;
  const sdfg_view& g;
  const plan_view& plan;
  allocation staging;
  list<resource_use> uses;  // Of the next piece of work.
  std::unique_ptr<library> libraries;

  SDFGXX_COLD gpu_queue(device& owner, const sdfg_view& graph, const plan_view& code)
      : on(owner),
        limits(owner.limits()),
        g(graph),
        plan(code),
        blocks_(scratch_resource() + 1),
        streams_(owner, scratch_resource() + 1),
        replays_(new loop_replay[unsigned(code.batched_loops)]) {
    const std::size_t bytes = sizeof(small_cell) * static_cast<std::size_t>(2 + g.container_count);
    on.zero(blocks_[failure_resource].memory.reserve(on, bytes, "the variables"), bytes, {});
    on.synchronize({});
  }

  // Transients that take turns in a block are one resource, and so are all that references may stand for.
  static constexpr int failure_resource = 0;
  int scratch_resource() const { return g.container_count + plan.host_blocks; }
  int resource_of(id c) const { return g.containers[c].group != 0 ? g.containers[c].group : block_of(c); }

  device_block& block(id c) { return blocks_[block_of(c)]; }
  device_block& scratch() { return blocks_[scratch_resource()]; }

  failure_record* failure() const { return static_cast<failure_record*>(blocks_[failure_resource].memory.data()); }
  void* cell_of_variable(id c) const { return static_cast<small_cell*>(static_cast<void*>(failure())) + 2 + c; }

  // Launches that are held back may still point into the old memory.
  void* reserve(device_block& own, std::size_t bytes, const char* name, memory_kind kind = memory_kind::global) {
    if (bytes > own.memory.size()) flush();
    return own.memory.reserve(on, bytes, name, kind);
  }

  void begin(gpu_stream stream) {
    streams_.begin(stream);
    is_enqueuing_ = true;
  }

  void end() {
    is_enqueuing_ = false;
    streams_.end();
  }

  // After an error. What came before it still runs.
  void abandon_work() {
    uses.truncate(0);
    leave_loop();
  }

  // For the work that `uses` describes.
  SDFGXX_COMPACT gpu_stream next_stream() {
    const gpu_stream chosen =
        open_loop_ != nullptr ? stream_for_all() : streams_.stream_for({uses.begin(), uses.end()});
    uses.truncate(0);
    return chosen;
  }

  gpu_stream stream_for(id c, bool writes) {
    uses.push({resource_of(c), writes});
    return next_stream();
  }

  gpu_stream stream_for_messages() {
    const gpu_stream chosen = streams_.stream_for({uses.begin(), uses.end()}, true);
    uses.truncate(0);
    return chosen;
  }

  gpu_stream stream_for_all() {
    flush();
    return streams_.stream_for_all();
  }

  SDFGXX_COMPACT void run(const launch& what) {
    if (open_loop_ == nullptr) return on.run(what, next_stream());
    uses.truncate(0);
    open_loop_->add(on, streams_.stream_for_all(), what);
  }

  void enter_loop(int number) { open_loop_ = replays_.get() + number; }

  void leave_loop() {
    if (loop_replay* const own = std::exchange(open_loop_, nullptr)) own->flush(on, streams_.stream_for_all());
  }

  // Waits for a stream that follows every kernel with checks, and throws if one of them has failed.
  SDFGXX_COMPACT void settle(gpu_stream stream) {
    failure_record found{};
    if (plan.kernels_check) on.copy({&found, failure(), direction::to_host, sizeof found}, stream);
    on.synchronize(stream);
    if (found.check != 0) refuse_check(g, static_cast<id>(found.check), found.first, found.second);
  }

  // The same during a call, or just after it.
  SDFGXX_COMPACT void settle_so_far() {
    if (!is_enqueuing_) return wait();
    uses.push({failure_resource, false});
    settle(next_stream());
  }

  // After all calls so far. The next then starts afresh.
  SDFGXX_COMPACT void wait() {
    streams_.wait_for_last_call();
    if (!plan.kernels_check) return;
    try {
      settle(streams_.spare());
    } catch (const error&) {
      on.zero(failure(), sizeof(failure_record), streams_.spare());
      on.synchronize(streams_.spare());
      throw;
    }
  }

  // Takes copies of the persistent transients.
  SDFGXX_COLD void inherit(gpu_queue& other) {
    other.streams_.wait_for_last_call();
    for (int i = 0; i < blocks_.size(); ++i) {
      if (!other.blocks_[i].is_kept) continue;
      blocks_[i].memory = other.blocks_[i].memory.duplicate();
      std::memcpy(blocks_[i].shape, other.blocks_[i].shape, sizeof blocks_[i].shape);
      blocks_[i].is_kept = true;
    }
  }

  std::size_t bytes() const {
    std::size_t total = staging.size() + (libraries != nullptr ? libraries->workspace_bytes() : 0);
    for (int i = failure_resource + 1; i < blocks_.size(); ++i) total += blocks_[i].memory.size();
    return total;
  }

 private:
  struct small_cell {
    unsigned char bytes[16];
  };

  int block_of(id c) const { return g.containers[c].block >= 0 ? g.container_count + g.containers[c].block : c; }

  void flush() {
    if (open_loop_ != nullptr) open_loop_->flush(on, streams_.stream_for_all());
  }

  list<device_block> blocks_;
  stream_set streams_;
  std::unique_ptr<loop_replay[]> replays_;
  loop_replay* open_loop_ = nullptr;
  bool is_enqueuing_ = false;
};

}  // namespace sdfgxx::detail
