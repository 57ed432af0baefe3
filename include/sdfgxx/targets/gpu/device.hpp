// What the launcher asks of a GPU. CUDA, HIP and sx::simt each answer it, so everything above is written once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sdfgxx/ir/gpu_kernel.hpp"
#include "sdfgxx/support/targets.hpp"

namespace sdfgxx::detail {

// Every device takes 4 KiB of arguments.
inline constexpr int max_argument_words = 512;

struct device_limits {
  int warp_width = 32;
  int multiprocessors = 1;
  std::int64_t blocks = 0;       // In one launch.
  std::size_t shared_bytes = 0;  // For one block.
};

// Pinned memory is the host's, and kernels reach it at the same address.
enum class memory_kind : std::uint8_t { global, pinned };

enum class direction : std::uint8_t { to_device, to_host, on_device };

// One row is a plain copy. Pitches are in bytes, and no shorter than a row.
struct transfer {
  void* to = nullptr;
  const void* from = nullptr;
  direction way = direction::to_device;
  std::size_t row_bytes = 0, rows = 1, to_pitch = 0, from_pitch = 0;
};

// Grids and blocks have one dimension, and a block is whole warps.
struct launch {
  const void* kernel = nullptr;  // From backend<Target>::kernel.
  std::int64_t blocks = 1;
  int threads = block_threads;
  std::size_t shared_bytes = 0;
  std::span<const std::uint64_t> words{};  // The arguments. The device copies them before it returns.
};

using gpu_event = struct opaque_event*;
using gpu_graph = struct opaque_graph*;

// Each member that is not noexcept throws an sx::error if the device reports a failure. Work that is given a stream is
// only enqueued; the null stream is the device's default one. Any thread may call any member.
class device {
 public:
  device() = default;
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  virtual ~device() = default;

  virtual device_limits limits() = 0;

  // Aligned to 256 bytes. Null if there is no room.
  virtual void* allocate(std::size_t bytes, memory_kind kind) = 0;
  // It first waits for all enqueued work.
  virtual void release(void* memory, memory_kind kind) noexcept = 0;
  // Whether kernels can use the byte at this address.
  virtual bool reaches(const void* address) = 0;

  // Such a stream is not ordered with the default one.
  virtual gpu_stream create_stream() = 0;
  virtual void destroy(gpu_stream stream) noexcept = 0;
  virtual void synchronize(gpu_stream stream) = 0;
  // Readies a stream for the application's own code, which on an emulated device works at once instead of enqueuing.
  virtual void hand_over(gpu_stream stream) = 0;

  // Only an emulated device has these. A job runs in the stream's order, on the thread that waits for it. What it
  // throws is the failure of the next synchronisation, unless the second of these comes first.
  virtual void enqueue_host_job(void (* /*job*/)(void*), void* /*state*/, gpu_stream /*stream*/) {}
  virtual void finish_host_jobs() noexcept {}

  virtual gpu_event create_event() = 0;
  virtual void destroy(gpu_event event) noexcept = 0;
  virtual void record(gpu_event event, gpu_stream stream) = 0;
  // For the event's latest record so far.
  virtual void wait(gpu_stream stream, gpu_event event) = 0;

  virtual void copy(const transfer& what, gpu_stream stream) = 0;
  virtual void zero(void* memory, std::size_t bytes, gpu_stream stream) = 0;
  virtual void run(const launch& what, gpu_stream stream) = 0;

  // A graph runs these launches one after another, for the cost of one.
  virtual gpu_graph create_graph(std::span<const launch> launches) = 0;
  virtual void destroy(gpu_graph graph) noexcept = 0;
  virtual void replay(gpu_graph graph, gpu_stream stream) = 0;
};

// A target that this file can run has a specialisation, with:
//   static device& open();                      Throws an sx::error that says so if there is no driver or device.
//   template <kernel_body Body> static const void* kernel();
template <gpu_target Target>
struct backend;

template <class Target>
concept runnable_gpu = gpu_target<Target> && requires { backend<Target>::open(); };

}  // namespace sdfgxx::detail
