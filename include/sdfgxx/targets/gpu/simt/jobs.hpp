// Turns launches and copies into jobs for a stream, and refuses those that a GPU would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "sdfgxx/support/error.hpp"
#include "sdfgxx/targets/gpu/simt/grid.hpp"
#include "sdfgxx/targets/gpu/simt/streams.hpp"

namespace sdfgxx::detail::emulation {

SDFGXX_COMPACT inline simt_job kernel_job(const launch& what, const simt_settings& limits) {
  const auto words = static_cast<std::int64_t>(what.words.size());
  if (what.kernel == nullptr) refuse({"a launch has no kernel"});
  if (what.blocks < 1 || what.blocks > limits.blocks)
    refuse({"a grid has 1 to ", limits.blocks, " blocks, not ", what.blocks});
  if (what.threads < 1 || what.threads > limits.threads || what.threads % limits.warp_width != 0)
    refuse({"a block is whole warps of ", limits.warp_width, " and at most ", limits.threads, " threads, not ",
            what.threads});
  if (what.shared_bytes > limits.usable_shared_bytes())
    refuse({"a block has at most ", static_cast<std::int64_t>(limits.usable_shared_bytes()),
            " bytes of shared memory, not ", static_cast<std::int64_t>(what.shared_bytes)});
  if (words > limits.argument_words)
    refuse({"a kernel has at most ", limits.argument_words, " words of arguments, not ", words});
  const int taken = static_cast<const simt_kernel*>(what.kernel)->words;
  if (words < taken) refuse({"a kernel takes ", taken, " words of arguments, but was given ", words});
  simt_job job{.kind = simt_job::type::kernel, .kernel = what};
  job.kept.resize(what.words.size());
  std::memcpy(job.kept.data(), what.words.data(), what.words.size_bytes());
  return job;
}

SDFGXX_COMPACT inline void copy_rows(const transfer& what) {
  for (std::size_t row = 0; row < what.rows; ++row)
    std::memcpy(static_cast<char*>(what.to) + row * what.to_pitch,
                static_cast<const char*>(what.from) + row * what.from_pitch, what.row_bytes);
}

// Gives the bytes from the first of the end's rows to the last.
SDFGXX_COMPACT inline std::size_t check_end(const simt_memory& memory, const transfer& what, bool is_source) {
  const void* const start = is_source ? what.from : what.to;
  const std::size_t pitch = is_source ? what.from_pitch : what.to_pitch;
  const char* const name = is_source ? "the source of a copy " : "the destination of a copy ";
  if (what.rows > 1 && (pitch < what.row_bytes || pitch > INT32_MAX))
    refuse({name, "has a pitch that is shorter than its rows, or longer than 2^31 - 1 bytes"});
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(what.rows - 1, pitch, &bytes) || __builtin_add_overflow(bytes, what.row_bytes, &bytes))
    refuse({name, "is larger than any memory"});
  const memory_span span = memory.last_up_to(start);
  const bool is_allocated = span.holds(start, 1);
  if (is_allocated && !span.holds(start, bytes)) refuse({name, "runs past the end of its allocation"});
  if (what.way != (is_source ? direction::to_device : direction::to_host)) {
    if (!is_allocated) refuse({name, "should be device memory, but is not"});
  } else if (start == nullptr || (is_allocated && span.kind == memory_kind::global)) {
    refuse({name, "should be host memory, but is not"});
  }
  return bytes;
}

// The copy is not empty.
SDFGXX_COMPACT inline simt_job copy_job(const transfer& what, const simt_memory& memory) {
  const memory_span from{reinterpret_cast<std::uintptr_t>(what.from), check_end(memory, what, true)};
  const memory_span to{reinterpret_cast<std::uintptr_t>(what.to), check_end(memory, what, false)};
  if (what.rows == 1 && (from.holds(what.to, 1) || to.holds(what.from, 1))) refuse({"the ends of a copy overlap"});
  simt_job job{.kind = simt_job::type::copy, .bytes = what};
  if (memory.last_up_to(what.from).holds(what.from, 1)) return job;
  job.kept.resize(what.rows * what.row_bytes / sizeof(std::uint64_t) + 1);
  copy_rows({job.kept.data(), what.from, what.way, what.row_bytes, what.rows, what.row_bytes, what.from_pitch});
  job.bytes.from = job.kept.data();
  job.bytes.from_pitch = what.row_bytes;
  return job;
}

// Gives how many copies came before.
SDFGXX_COMPACT inline std::int64_t count_copy(const transfer& what, simt_counters& counts) {
  const std::int64_t earlier = counts.copies_to_device + counts.copies_to_host + counts.copies_on_device;
  const bool in = what.way == direction::to_device, out = what.way == direction::to_host;
  ++(in ? counts.copies_to_device : out ? counts.copies_to_host : counts.copies_on_device);
  std::int64_t& bytes = in ? counts.bytes_to_device : out ? counts.bytes_to_host : counts.bytes_on_device;
  bytes += static_cast<std::int64_t>(what.rows * what.row_bytes);
  if (what.rows > 1) ++counts.pitched_copies;
  return earlier;
}

}  // namespace sdfgxx::detail::emulation
