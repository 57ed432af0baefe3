// Shapes a launch from the sizes of a call: how wide the teams are, how many, and where their own arrays lie.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/queue.hpp"

namespace sdfgxx::detail {

// Enough to hide the latency of memory. Reproducible results cannot depend on the device.
inline int busy_threads(const gpu_queue& queue) {
  return 1024 * (queue.plan.reproducible ? 64 : queue.limits.multiprocessors);
}

class grid_shaper {
 public:
  int64_t blocks = 0;
  int64_t shared_bytes = 0;
  bool suits_fast_version = true;

  // It fills in the first words of the arguments.
  SDFGXX_COMPACT grid_shaper(gpu_queue& queue, const array_state* arrays, const kernel& own, int64_t iterations,
                             uint64_t* words)
      : queue_(queue), arrays_(arrays), kernel_(own.gpu), words_(words), teams_(iterations) {
    shared_bytes = exchange_bytes + kernel_.staging_bytes;
    choose_width(arrays[own.first_input].integer());
    for (const bool is_demanded : {true, false})
      for (int i = 0; i < kernel_.arrays.count; ++i)
        if ((declared(i).storage == storage::gpu_shared) == is_demanded) place_in_shared(i);
    count_teams();
    place_the_rest();
    blocks = (teams_ - 1) / teams_in_block_ + 1;
    words[width_word] = uint64_t(width_);
    words[teams_word] = uint64_t(teams_);
    words[teams_in_block_word] = uint64_t(teams_in_block_);
    words[failure_word] = reinterpret_cast<uint64_t>(queue.failure());
  }

 private:
  // More shared memory would leave a multiprocessor too few blocks. More scratch would gain too little.
  static constexpr int64_t usual_shared = 48 << 10, shared_for_a_block = 100 << 10, most_scratch = 256 << 20;

  static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
  static int64_t rounded(int64_t bytes) { return (bytes + 15) / 16 * 16; }

  const int* operands_of(int array) const { return queue_.plan.operands + kernel_.arrays.first + 2 * array; }
  const container& declared(int array) const { return queue_.g.containers[operands_of(array)[0]]; }
  const char* name_of(int array) const { return queue_.g.name_of(operands_of(array)[0]); }
  uint64_t* words_of(int array) const { return words_ + first_array_word + words_per_array * array; }

  int64_t bytes_for(int array) const {
    const int64_t cells = arrays_[operands_of(array)[1]].integer();
    if (cells < 0 || cells > int64_t{1} << 50) refuse({"'", name_of(array), "' is too large to address"});
    return rounded(cells * bytes_of(declared(array).type));
  }

  int64_t shared_room(bool is_demanded) const {
    const auto all = static_cast<int64_t>(queue_.limits.shared_bytes);
    return (is_demanded ? all : lesser(all, width_ == block_threads ? shared_for_a_block : usual_shared)) -
           shared_bytes;
  }

  void choose_width(int64_t turns) {
    const int warp = queue_.limits.warp_width;
    width_ = kernel_.team == team_size::block ? block_threads : kernel_.team == team_size::warp ? warp : 1;
    int64_t wanted = 0, demanded = 0;
    for (int i = 0; i < kernel_.arrays.count; ++i) {
      if (declared(i).storage != storage::gpu_global) wanted += bytes_for(i);
      if (declared(i).storage == storage::gpu_shared) demanded += bytes_for(i);
    }
    if (kernel_.team == team_size::by_sizes) {
      const int64_t at_once = kernel_.spread == breadth::one_team ? 1 : teams_;
      width_ = width_of_teams(at_once, turns, kernel_.is_contiguous_inside, busy_threads(queue_), block_threads, warp);
      // Wider teams are fewer, so their arrays may then fit.
      while (width_ < block_threads && width_ < turns && wanted > shared_room(false) / (block_threads / width_))
        width_ = width_ < warp ? 2 * width_ : block_threads;
    }
    teams_in_block_ = lesser(block_threads / width_, kernel_.spread == breadth::one_team ? 1 : teams_);
    if (demanded != 0 && demanded <= shared_room(true))
      teams_in_block_ = lesser(teams_in_block_, shared_room(true) / demanded);
  }

  void describe(int array, uint64_t origin, int64_t teams) {
    const bool is_interleaved = kernel_.team == team_size::thread;
    uint64_t* const own = words_of(array);
    own[origin_word] = origin;
    own[pitch_word] = uint64_t(is_interleaved ? bytes_of(declared(array).type) : bytes_for(array));
    own[step_word] = uint64_t(is_interleaved ? teams : 1);
  }

  void place_in_shared(int array) {
    const storage asked = declared(array).storage;
    const bool fits = bytes_for(array) <= shared_room(asked == storage::gpu_shared) / teams_in_block_;
    if (asked == storage::gpu_shared && !fits)
      refuse({"'", name_of(array), "' takes ", bytes_for(array), " bytes of shared memory, but a block has only ",
              shared_room(true), " left"});
    const bool prefers_it = kernel_.team != team_size::thread && asked != storage::gpu_global;
    if (asked == storage::gpu_shared || (prefers_it && fits)) {
      describe(array, uint64_t(2 * shared_bytes + 1), teams_in_block_);
      shared_bytes += bytes_for(array) * teams_in_block_;
    } else {
      describe(array, 0, 1);
      scratch_per_team_ += bytes_for(array);
      suits_fast_version = suits_fast_version && !prefers_it;
    }
  }

  // Each team takes more iterations where there are too few teams.
  void count_teams() {
    int64_t most_blocks = kernel_.spread >= breadth::one_block ? 1 : queue_.limits.blocks;
    if (kernel_.spread == breadth::resident || scratch_per_team_ != 0)
      most_blocks = lesser(most_blocks, 2 * busy_threads(queue_) / block_threads);
    teams_ = lesser(teams_, most_blocks * teams_in_block_);
    if (scratch_per_team_ != 0) teams_ = lesser(teams_, most_scratch / scratch_per_team_ + 1);
    suits_fast_version = suits_fast_version && teams_ * scratch_per_team_ <= INT32_MAX;
  }

  void place_the_rest() {
    if (scratch_per_team_ == 0) return;
    const auto bytes = static_cast<std::size_t>(teams_ * scratch_per_team_);
    auto next = reinterpret_cast<uint64_t>(queue_.reserve(queue_.scratch(), bytes, name_of(0)));
    queue_.uses.push({queue_.scratch_resource(), true});
    for (int i = 0; i < kernel_.arrays.count; ++i) {
      if (words_of(i)[origin_word] != 0) continue;
      describe(i, next, teams_);
      next += uint64_t(bytes_for(i) * teams_);
    }
  }

  gpu_queue& queue_;
  const array_state* arrays_;
  const gpu_kernel& kernel_;
  uint64_t* words_;
  int width_ = 1;
  int64_t teams_, teams_in_block_ = 1, scratch_per_team_ = 0;
};

}  // namespace sdfgxx::detail
