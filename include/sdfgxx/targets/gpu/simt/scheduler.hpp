// Runs the threads of one block, in a seeded order. A thread runs until it waits, and keeps a fiber only while it does.
#pragma once

#include <exception>
#include <string>

#include "sdfgxx/support/error.hpp"
#include "sdfgxx/targets/gpu/simt/dice.hpp"
#include "sdfgxx/targets/gpu/simt/fiber.hpp"
#include "sdfgxx/targets/gpu/simt/settings.hpp"

namespace sdfgxx::detail::emulation {

class simt_scheduler {
 public:
  using job = void (*)(void* argument, int thread);

  simt_scheduler(dice& chance, simt_counters& counters) : chance_(chance), counters_(counters) {}

  // False if some threads never finished. Then fault() says why, unless they all wait for each other.
  SDFGXX_COMPACT bool run(int threads, job work, void* argument) {
    for (; started_ < threads; ++started_) make_idle(fibers_[started_]);
    work_ = work;
    argument_ = argument;
    fault_.clear();
    for (int thread = 0; thread < threads; ++thread) ready_[thread] = thread;
    ready_count_ = live_ = threads;
    barred_count_ = 0;
    run_another(host_);
    if (live_ == 0) return true;
    for (int thread = 0; thread < threads; ++thread) {
      if (homes_[thread] != nullptr) make_idle(*homes_[thread]);
      homes_[thread] = nullptr;
    }
    return false;
  }

  const std::string& fault() const { return fault_; }
  int at_barrier() const { return barred_count_; }

  // The rest is for the running thread.

  SDFGXX_INLINE int current() const { return current_; }
  SDFGXX_INLINE bool has_local(const void* at, std::size_t bytes) const {
    return homes_[current_]->has_local(at, bytes);
  }

  SDFGXX_INLINE void wake(int thread) { ready_[ready_count_++] = thread; }
  SDFGXX_INLINE void sleep() { run_another(*homes_[current_]); }
  SDFGXX_INLINE void yield() {
    wake(current_);
    sleep();
  }

  SDFGXX_INLINE void sync_block() {
    barred_[barred_count_++] = current_;
    if (barred_count_ == live_) open_barrier();
    sleep();
  }

  // Ends the block. Nothing is unwound, since kernels own nothing.
  [[noreturn]] SDFGXX_COLD void fail(std::initializer_list<phrase> phrases) {
    fault_ = join(phrases);
    abandon();
  }

 private:
  SDFGXX_COMPACT void make_idle(fiber& unused) {
    unused.start(serve, this, static_cast<int>(&unused - fibers_));
    idle_[idle_count_++] = &unused;
  }

  [[noreturn]] SDFGXX_COLD void abandon() {
    homes_[current_]->jump_to(host_);
    __builtin_unreachable();
  }

  __attribute__((noinline)) void open_barrier() {
    for (int next = 0; next < barred_count_; ++next) wake(barred_[next]);
    barred_count_ = 0;
    ++counters_.barriers;
  }

  // A thread that starts right after another has ended gets the same fiber, without a jump.
  SDFGXX_INLINE void run_another(fiber& running) {
    fiber* next = &host_;
    if (ready_count_ > 0) {
      int& chosen = ready_[chance_.below(ready_count_)];
      current_ = chosen;
      chosen = ready_[--ready_count_];
      if (homes_[current_] == nullptr) homes_[current_] = idle_[--idle_count_];
      next = homes_[current_];
    }
    if (next != &running) running.jump_to(*next);
  }

  SDFGXX_INLINE bool finishes_work() {
    try {
      work_(argument_, current_);
      return true;
    } catch (const std::exception& thrown) {
      note_exception(thrown.what());
    } catch (...) {
      note_exception("an exception");
    }
    return false;
  }

  SDFGXX_COLD void note_exception(const char* what) { fault_ = join({"threw, which device code cannot: ", what}); }

  static void serve(void* scheduler) {
    simt_scheduler& self = *static_cast<simt_scheduler*>(scheduler);
    while (self.finishes_work()) {
      fiber* const home = self.idle_[self.idle_count_++] = self.homes_[self.current_];
      self.homes_[self.current_] = nullptr;
      if (--self.live_ == self.barred_count_ && self.live_ > 0) self.open_barrier();
      self.run_another(*home);
    }
    self.abandon();
  }

  dice& chance_;
  simt_counters& counters_;
  job work_ = nullptr;
  void* argument_ = nullptr;
  int current_ = 0, live_ = 0, ready_count_ = 0, barred_count_ = 0, idle_count_ = 0, started_ = 0;
  int ready_[most_simt_threads]{}, barred_[most_simt_threads]{};
  fiber *homes_[most_simt_threads]{}, *idle_[most_simt_threads]{};
  fiber host_, fibers_[most_simt_threads];
  std::string fault_;
};

}  // namespace sdfgxx::detail::emulation
