// What the tests of the emulated device share.
#pragma once

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "sdfgxx/targets/gpu/simt/backend.hpp"

namespace simt_tests {

using namespace sdfgxx;
using namespace sdfgxx::detail;
using emulation::plain_data;

// Sets the device up for one scope.
struct configured {
  explicit configured(const simt_settings& chosen) { emulator().configure(chosen); }
  configured(const configured&) = delete;
  ~configured() { emulator().configure({}); }
};

template <plain_data T>
class device_array {
 public:
  explicit device_array(std::size_t count, memory_kind kind = memory_kind::global)
      : count_(count), kind_(kind), cells_(static_cast<T*>(emulator().allocate(count * sizeof(T), kind))) {}
  explicit device_array(const std::vector<T>& cells) : device_array(cells.size()) {
    emulator().copy({cells_, cells.data(), direction::to_device, bytes()}, {});
    emulator().synchronize({});
  }
  device_array(const device_array&) = delete;
  ~device_array() { emulator().release(cells_, kind_); }

  T* data() const { return cells_; }
  std::size_t bytes() const { return count_ * sizeof(T); }

  std::vector<T> read(gpu_stream stream = {}) const {
    std::vector<T> cells(count_);
    emulator().copy({cells.data(), cells_, direction::to_host, bytes()}, stream);
    emulator().synchronize(stream);
    return cells;
  }

 private:
  std::size_t count_;
  memory_kind kind_;
  T* cells_;
};

// A kernel whose arguments are the captures of a lambda.
template <plain_data Code>
struct lambda_kernel {
  static constexpr int words = (sizeof(Code) + 7) / 8;
  static void run(const simt_thread& t, const std::uint64_t* arguments) {
    alignas(Code) unsigned char code[sizeof(Code)];
    __builtin_memcpy(code, arguments, sizeof(Code));
    (*reinterpret_cast<const Code*>(code))(t);
  }
};

template <plain_data Code>
void enqueue(launch shape, const Code& code, gpu_stream stream = {}) {
  std::uint64_t words[unsigned{lambda_kernel<Code>::words}]{};
  __builtin_memcpy(words, &code, sizeof code);
  shape.kernel = backend<simt>::kernel<lambda_kernel<Code>>();
  shape.words = words;
  emulator().run(shape, stream);
}

template <plain_data Code>
void run_now(const launch& shape, const Code& code) {
  enqueue(shape, code);
  emulator().synchronize({});
}

template <std::invocable Action>
doctest::String error_of(const Action& action) {
  try {
    action();
  } catch (const error& thrown) {
    return thrown.what();
  }
  return "no error";
}

#define CHECK_REFUSED(words, ...) CHECK(error_of([&] { __VA_ARGS__; }) == doctest::Contains(words))

}  // namespace simt_tests
