// A stack and a place to go on from. Boost.Context's own fiber class would hide the stack's bounds, and would unwind a
// faulty kernel by throwing through it.
#pragma once

#include <sys/mman.h>

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>

#include "sdfgxx/support/error.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define SDFGXX_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SDFGXX_ADDRESS_SANITIZER
#endif
#endif

#ifdef SDFGXX_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace sdfgxx::detail::emulation {

// One that was never started stands for the host's own stack.
class fiber {
 public:
  // Makes it begin with `job(argument)`, which must not return, and forgets whatever it was doing.
  SDFGXX_COMPACT void start(void (*job)(void*), void* argument, int number) {
    if (stack_ == nullptr) map_stack();
#ifdef SDFGXX_ADDRESS_SANITIZER
    __asan_unpoison_memory_region(stack_, stack_bytes);
#endif
    job_ = job;
    argument_ = argument;
    // Tops at one offset in their pages would all compete for a few sets of the cache.
    const std::size_t bytes = stack_bytes - static_cast<std::size_t>(number) * 832 % 65536;
    context_ = boost::context::detail::make_fcontext(stack_ + bytes, bytes, begin);
  }

  // Returns when another fiber jumps back.
  SDFGXX_INLINE void jump_to(fiber& next) {
    next.previous_ = this;
#ifdef SDFGXX_ADDRESS_SANITIZER
    __sanitizer_start_switch_fiber(&fake_stack_, next.bottom_, next.bytes_);
#endif
    arrive(boost::context::detail::jump_fcontext(next.context_, &next).fctx);
  }

  // For the fiber that is running.
  SDFGXX_INLINE bool has_local(const void* address, std::size_t bytes) const {
#ifdef SDFGXX_ADDRESS_SANITIZER
    if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), const_cast<void*>(address), nullptr, nullptr))
      return true;
#endif
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stack_) <= stack_bytes - bytes;
  }

 private:
  // Twice the local memory that CUDA allows a thread. Only the pages that are touched cost anything.
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20, guard_bytes = std::size_t{64} << 10;

  SDFGXX_COLD void map_stack() {
    void* const pages =
        mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, guard_bytes, PROT_NONE) != 0)
      refuse({"sx::simt has no room for the stacks of its threads"});
    bottom_ = stack_ = static_cast<char*>(pages) + guard_bytes;
    bytes_ = stack_bytes;
  }

  static void begin(boost::context::detail::transfer_t jump) {
    fiber& self = *static_cast<fiber*>(jump.data);
    self.arrive(jump.fctx);
    self.job_(self.argument_);
  }

  SDFGXX_INLINE void arrive(void* left_context) {
    previous_->context_ = left_context;
#ifdef SDFGXX_ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(fake_stack_, &previous_->bottom_, &previous_->bytes_);
#endif
  }

  void* context_ = nullptr;
  fiber* previous_ = nullptr;
  char* stack_ = nullptr;
  void (*job_)(void*) = nullptr;
  void* argument_ = nullptr;
  // For AddressSanitizer.
  [[maybe_unused]] void* fake_stack_ = nullptr;
  const void* bottom_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace sdfgxx::detail::emulation
