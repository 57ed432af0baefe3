// What the tests of compiled programs on the emulated device share.
#pragma once

#include <sdfgxx/simt.hpp>

#include "language/harness.hpp"

namespace detail = sx::detail;

// Sets the emulated device up, and puts it back.
class device_settings {
 public:
  explicit device_settings(const detail::simt_settings& chosen) : before_(detail::emulator().settings()) {
    detail::emulator().configure(chosen);
  }
  device_settings(const device_settings&) = delete;
  device_settings& operator=(const device_settings&) = delete;
  ~device_settings() { detail::emulator().configure(before_); }

 private:
  detail::simt_settings before_;
};

template <std::invocable Work>
detail::simt_counters counted(const Work& work, const detail::simt_settings& chosen = {}) {
  const device_settings device(chosen);
  work();
  return detail::emulator().counters();
}

inline floats small_floats(int size) {
  return table_of(size, [](int i) { return static_cast<float>(scrambled(i)); });
}
