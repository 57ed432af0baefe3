// A lock, and a way to wait for what it guards. Both spin for some microseconds and then sleep, so that threads without
// a core of their own leave it to those with work. <mutex> and <condition_variable> would slow every file's build.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <cstdint>

#include "sdfgxx/support/callable.hpp"
#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

class monitor {
 public:
  class lock {
   public:
    explicit lock(monitor& guarding) : owner_(guarding) { owner_.enter(); }
    lock(const lock&) = delete;
    lock& operator=(const lock&) = delete;
    ~lock() { pthread_mutex_unlock(&owner_.mutex_); }

   private:
    monitor& owner_;
  };

  monitor() = default;
  monitor(const monitor&) = delete;
  monitor& operator=(const monitor&) = delete;

  ~monitor() {
    pthread_cond_destroy(&change_);
    pthread_mutex_destroy(&mutex_);
  }

  // In these two the lock is held before and after. `is_ready` must also be safe to call without it.
  template <callable IsReady>
  bool wait_a_moment(const IsReady& is_ready) {
    pthread_mutex_unlock(&mutex_);
    spin_until(is_ready);
    enter();
    return is_ready();
  }

  template <callable IsReady>
  void wait(const IsReady& is_ready) {
    pthread_mutex_unlock(&mutex_);
    for (int turn = 0; turn < yields && !is_ready(); ++turn) sched_yield();
    enter();
    while (!is_ready()) pthread_cond_wait(&change_, &mutex_);
  }

  void wake_one() { pthread_cond_signal(&change_); }
  void wake_all() { pthread_cond_broadcast(&change_); }

 private:
  static constexpr int spins = 128, yields = 64;

  template <callable IsReady>
  static bool spin_until(const IsReady& is_ready) {
    for (int turn = 0; turn < spins; ++turn) {
      if (is_ready()) return true;
#if defined(__SSE2__) && !defined(SDFGXX_DEVICE_PASS)
      asm volatile("pause");
#endif
    }
    return false;
  }

  SDFGXX_COMPACT void enter() {
    if (!spin_until([this] { return pthread_mutex_trylock(&mutex_) == 0; })) pthread_mutex_lock(&mutex_);
  }

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t change_ = PTHREAD_COND_INITIALIZER;
};

// One thread at a time writes it, and any may read it.
class published {
 public:
  explicit published(std::int64_t first = 0) : value_(first) {}

  SDFGXX_INLINE std::int64_t get() const { return __atomic_load_n(&value_, __ATOMIC_ACQUIRE); }
  SDFGXX_INLINE void set(std::int64_t next) { __atomic_store_n(&value_, next, __ATOMIC_RELEASE); }
  SDFGXX_INLINE void add(std::int64_t more) { set(get() + more); }

 private:
  std::int64_t value_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
