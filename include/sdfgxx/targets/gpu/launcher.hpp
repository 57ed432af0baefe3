// Launches a kernel of a plan. One copy of this code serves all programs.
#pragma once

#include <cstring>

#include "sdfgxx/runtime/admission.hpp"
#include "sdfgxx/targets/gpu/grid.hpp"

namespace sdfgxx::detail {

// What a backend calls the two versions of a kernel.
struct kernel_code {
  const void *fast = nullptr, *generic = nullptr;
};

inline bool suits_fast_version(const container& declared, const array_state& array) {
  if (declared.rank == 0) return true;
  const byte_span span = span_of(cells_in(declared, array));
  const int64_t farthest = int64_t{INT32_MAX} * bytes_of(declared.type);
  return array.stride[declared.contiguous_axis()] == 1 && !span.absurd && -span.first < farthest &&
         span.last < farthest;
}

class gpu_launch {
 public:
  gpu_launch(gpu_queue& queue, const array_state* arrays, const kernel& own)
      : queue_(queue), arrays_(arrays), kernel_(own) {}

  SDFGXX_COMPACT void run(kernel_code code) {
    for (int axis = 0; axis < kernel_.axes; ++axis)
      if (count(axis) <= 0) return;
    const gpu_kernel& own = kernel_.gpu;
    use(own.reads, false);
    use(own.writes, true);
    if (queue_.plan.kernels_check) queue_.uses.push({gpu_queue::failure_resource, own.checks});
    const grid_shaper grid(queue_, arrays_, kernel_, iterations(is_fast_ ? own.cells_at_once : 1), words_);
    is_fast_ = is_fast_ && grid.suits_fast_version;
    const gpu_version& version = is_fast_ ? own.fast : own.generic;
    const int* source = queue_.plan.operands + version.words.first;
    for (int word = version.word_count - version.words.count; word < version.word_count; ++word, source += 2)
      words_[word] = part_of(arrays_[source[0]], source[1]);
    queue_.run({is_fast_ ? code.fast : code.generic,
                grid.blocks,
                block_threads,
                static_cast<std::size_t>(grid.shared_bytes),
                {words_, static_cast<std::size_t>(version.word_count)}});
  }

 private:
  int64_t count(int axis) const { return arrays_[kernel_.first_input + 1 + axis].integer(); }

  int64_t iterations(int grain) const {
    int64_t all = (count(kernel_.axes - 1) - 1) / grain + 1;
    for (int axis = 0; axis + 1 < kernel_.axes; ++axis) all = saturating_product(all, count(axis));
    if (all > int64_t{1} << 60)
      refuse({"the map at ", text_of(queue_.g.statements[kernel_.statement].where), " has over 2^60 iterations"});
    return all;
  }

  void use(operand_span containers, bool writes) {
    for (int i = 0; i < containers.count; ++i) {
      const id c = queue_.plan.operands[containers.first + i];
      queue_.uses.push({queue_.resource_of(c), writes});
      is_fast_ = is_fast_ && suits_fast_version(queue_.g.containers[c], arrays_[c]);
    }
  }

  static uint64_t part_of(const array_state& entry, int part) {
    if (part >= 0) return uint64_t(part < max_rank ? entry.stride[part] : entry.extent[part - max_rank]);
    if (part == its_base) return reinterpret_cast<uint64_t>(entry.data);
    if (part == its_binding) return static_cast<uint64_t>(entry.bound);
    uint64_t word = 0;
    std::memcpy(&word, entry.own_cell + (part == its_second_half ? sizeof word : 0), sizeof word);
    return word;
  }

  gpu_queue& queue_;
  const array_state* arrays_;
  const kernel& kernel_;
  bool is_fast_ = true;
  uint64_t words_[max_argument_words];
};

}  // namespace sdfgxx::detail
