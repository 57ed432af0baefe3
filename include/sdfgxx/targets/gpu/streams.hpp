// Deals a call's work to streams. Each piece says what it reads and writes, and waits by events for just the pieces on
// other streams that it conflicts with.
#pragma once

#include <cstdint>

#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail {

// Some memory, by a number of the caller's choice.
struct resource_use {
  int resource = 0;
  bool writes = false;
};

class stream_set {
 public:
  stream_set(device& on, int resources) : on_(on), resources_(resources) {}
  stream_set(const stream_set&) = delete;
  stream_set& operator=(const stream_set&) = delete;

  SDFGXX_COLD ~stream_set() {
    for (int s = 1; s < count; ++s)
      if (streams_[s].handle() != nullptr) on_.destroy(streams_[s]);
    for (gpu_event event : events_)
      if (event != nullptr) on_.destroy(event);
  }

  gpu_stream main() const { return streams_[0]; }
  gpu_stream spare() { return stream(1); }

  // The call follows what the main stream has had so far, and the last call, wherever that ran.
  SDFGXX_COMPACT void begin(gpu_stream main) {
    if (is_running_) on_.wait(main, event(call_ended));
    streams_[0] = main;
    on_.record(event(call_began), main);
    start_ = latest_;
    for (clock& own : known_) own = latest_;
  }

  // The main stream then follows all of the call.
  SDFGXX_COMPACT void end() {
    join();
    on_.record(event(call_ended), main());
    is_running_ = true;
  }

  SDFGXX_COMPACT void wait_for_last_call() {
    if (!is_running_) return;
    // The application may have destroyed the stream that it ran on.
    on_.wait(spare(), event(call_ended));
    is_running_ = false;
    on_.synchronize(spare());
  }

  // The stream for a piece of work, which the caller enqueues at once.
  SDFGXX_COMPACT gpu_stream stream_for(std::span<const resource_use> uses, bool is_message = false) {
    clock needed = floor_;
    for (const resource_use& use : uses) {
      needed.catch_up(resources_[use.resource].written);
      if (use.writes) needed.catch_up(resources_[use.resource].read);
    }
    const int chosen = is_message ? for_messages : choose(needed);
    order(chosen, needed);
    const std::int64_t now = latest_.of[chosen] = ++ticks_;
    for (const resource_use& use : uses) {
      history& own = resources_[use.resource];
      (use.writes ? own.written : own.read).of[chosen] = now;
    }
    return streams_[chosen];
  }

  // The same for work that may touch anything.
  SDFGXX_COMPACT gpu_stream stream_for_all() {
    join();
    floor_.of[0] = latest_.of[0] = ++ticks_;
    return main();
  }

 private:
  // Messages have a stream to themselves, so that no kernel is held up behind one.
  static constexpr int for_messages = 4, count = 5, call_began = count, call_ended = count + 1;

  // For each stream, the number of a piece of work on it.
  struct clock {
    std::int64_t of[count]{};

    void catch_up(const clock& other) {
      for (int s = 0; s < count; ++s) of[s] = of[s] < other.of[s] ? other.of[s] : of[s];
    }
  };

  struct history {
    clock written, read;
  };

  gpu_event event(int which) {
    return events_[which] != nullptr ? events_[which] : events_[which] = on_.create_event();
  }

  gpu_stream stream(int s) {
    if (s != 0 && streams_[s].handle() == nullptr) streams_[s] = on_.create_stream();
    return streams_[s];
  }

  bool has_work(int s) const { return latest_.of[s] > start_.of[s]; }

  // Right behind something that it needs, or else where it is least in the way.
  int choose(const clock& needed) const {
    int idlest = 0;
    for (int s = 0; s < for_messages; ++s) {
      if (has_work(s) && needed.of[s] == latest_.of[s]) return s;
      if (has_work(idlest) && (!has_work(s) || latest_.of[s] < latest_.of[idlest])) idlest = s;
    }
    return idlest;
  }

  void order(int waiting, const clock& needed) {
    if (waiting != 0 && !has_work(waiting)) on_.wait(stream(waiting), event(call_began));
    for (int s = 0; s < count; ++s) {
      if (s == waiting || needed.of[s] <= known_[waiting].of[s]) continue;
      on_.record(event(s), streams_[s]);
      on_.wait(streams_[waiting], event(s));
      known_[waiting].catch_up(known_[s]);
      known_[waiting].of[s] = latest_.of[s];
    }
  }

  void join() { order(0, latest_); }

  device& on_;
  gpu_stream streams_[count];
  gpu_event events_[count + 2]{};
  list<history> resources_;
  clock known_[count];  // What each stream has waited for.
  clock latest_, start_, floor_;
  std::int64_t ticks_ = 0;
  bool is_running_ = false;
};

}  // namespace sdfgxx::detail
