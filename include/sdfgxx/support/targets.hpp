// Where a program runs.
#pragma once

#include <concepts>
#include <type_traits>

namespace sdfgxx {

// Threads and SIMD.
struct cpu {};

// The graph as written, with every access, race and unwritten read checked.
struct interpreter {};

// These run only in a file that nvcc, or hipcc, compiles.
struct cuda {};
struct hip {};

// The plan and the kernels of a GPU, run on the CPU. It needs <sdfgxx/simt.hpp>.
struct simt {};

// A queue of work on a GPU. It converts to and from a cudaStream_t or a hipStream_t.
class gpu_stream {
 public:
  constexpr gpu_stream() = default;
  constexpr gpu_stream(void* handle) : handle_(handle) {}

  template <class Handle>
    requires(!std::is_function_v<Handle>)
  operator Handle*() const {
    return static_cast<Handle*>(handle_);
  }

  constexpr void* handle() const { return handle_; }

 private:
  void* handle_ = nullptr;
};

namespace detail {

template <class T>
concept gpu_target = std::same_as<T, cuda> || std::same_as<T, hip> || std::same_as<T, simt>;

template <class T>
concept target = std::same_as<T, cpu> || std::same_as<T, interpreter> || gpu_target<T>;

}  // namespace detail
}  // namespace sdfgxx
