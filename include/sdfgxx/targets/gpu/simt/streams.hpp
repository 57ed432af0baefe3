// Holds enqueued work back for as long as it can, and then picks the order most likely to show a missing event.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/device.hpp"
#include "sdfgxx/targets/gpu/simt/dice.hpp"

namespace sdfgxx::detail::emulation {

// The point at which a stream has done so many jobs.
struct stream_mark {
  std::uint64_t stream = 0;
  std::size_t jobs = 0;
};

struct simt_job {
  enum class type : std::uint8_t { wait, copy, zero, kernel, host };
  type kind = type::wait;
  stream_mark awaited{};
  transfer bytes{};
  launch kernel{};
  void (*on_host)(void*) = nullptr;   // With `bytes.to`.
  std::vector<std::uint64_t> kept{};  // A kernel's arguments, or the source of a copy from pageable memory.
  std::uint64_t ticket = 0;           // Later jobs have higher ones.
};

struct simt_stream {
  std::uint64_t name = 0;
  bool is_destroyed = false, was_used = false;
  std::vector<simt_job> jobs{};
  std::size_t forgotten = 0, done = 0, needed = 0;  // All count from the stream's first job ever.

  std::size_t enqueued() const { return forgotten + jobs.size(); }
  simt_job& job(std::size_t number) { return jobs[number - forgotten]; }
};

class simt_streams {
 public:
  using worker = void (*)(void* device, simt_job& job);

  simt_streams(dice& chance, worker work, void* device) : chance_(chance), work_(work), device_(device) { add(0); }

  SDFGXX_COMPACT void add(std::uint64_t name) { streams_.push_back({name}); }

  // A destroyed stream stays until its work is done.
  SDFGXX_COMPACT simt_stream* find(std::uint64_t name) {
    for (simt_stream& stream : streams_)
      if (stream.name == name) return &stream;
    return nullptr;
  }

  SDFGXX_COMPACT void enqueue(simt_stream& stream, simt_job&& job) {
    job.ticket = ++tickets_;
    stream.jobs.push_back(std::move(job));
  }

  SDFGXX_COMPACT void finish(simt_stream& stream) {
    need({stream.name, stream.enqueued()});
    // Now and then later work of other streams overtakes, which shows a write that did not wait for a read.
    if (stream.done < stream.enqueued() && chance_.one_in(4)) {
      const std::uint64_t first = stream.job(stream.done).ticket;
      for (simt_stream& other : streams_)
        if (other.done < other.enqueued() && other.job(other.done).ticket > first) need({other.name, other.enqueued()});
    }
    run_needed();
  }

  SDFGXX_COMPACT void finish_all() {
    for (simt_stream& stream : streams_) stream.needed = stream.enqueued();
    run_needed();
  }

  void forget_uses() {
    for (simt_stream& stream : streams_) stream.was_used = false;
  }

 private:
  SDFGXX_COMPACT void need(stream_mark mark) {
    simt_stream* const stream = find(mark.stream);
    while (stream != nullptr && stream->needed < mark.jobs) {
      const simt_job& job = stream->job(stream->needed++);
      if (job.kind == simt_job::type::wait) need(job.awaited);
    }
  }

  // How far a stream can get by itself.
  SDFGXX_COMPACT std::size_t reach(simt_stream& stream) {
    std::size_t end = stream.done;
    for (; end < stream.needed; ++end) {
      const simt_job& job = stream.job(end);
      const simt_stream* const other = job.kind == simt_job::type::wait ? find(job.awaited.stream) : nullptr;
      if (other != nullptr && other->done < job.awaited.jobs) break;
    }
    return end;
  }

  // Mostly the one that can get to the latest job, since the order of enqueuing is the one that hides every mistake.
  SDFGXX_COMPACT simt_stream* choose() {
    const bool at_random = chance_.one_in(4);
    simt_stream* chosen = nullptr;
    std::uint64_t latest = 0;
    int candidates = 0;
    for (simt_stream& stream : streams_) {
      const std::size_t end = reach(stream);
      if (end == stream.done) continue;
      const std::uint64_t ticket = stream.job(end - 1).ticket;
      if (at_random ? !chance_.one_in(++candidates) : ticket < latest) continue;
      chosen = &stream;
      latest = ticket;
    }
    return chosen;
  }

  SDFGXX_COMPACT void run_needed() {
    while (simt_stream* const stream = choose())
      for (const std::size_t end = reach(*stream); stream->done < end;) work_(device_, stream->job(stream->done++));
    for (std::size_t place = streams_.size(); place-- > 0;) {
      simt_stream& stream = streams_[place];
      if (stream.done < stream.enqueued()) continue;
      stream.jobs.clear();
      stream.forgotten = stream.done;
      if (stream.is_destroyed) streams_.erase(streams_.begin() + static_cast<std::ptrdiff_t>(place));
    }
  }

  dice& chance_;
  worker work_;
  void* device_;
  std::vector<simt_stream> streams_;
  std::uint64_t tickets_ = 0;
};

}  // namespace sdfgxx::detail::emulation
