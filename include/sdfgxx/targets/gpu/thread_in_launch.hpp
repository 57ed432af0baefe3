// What a thread learns from the first words of its kernel's arguments.
#pragma once

#include <cstdint>

#include "sdfgxx/ir/gpu_kernel.hpp"
#include "sdfgxx/targets/gpu/failure.hpp"
#include "sdfgxx/targets/gpu/thread.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <gpu_thread Thread>
struct thread_in_launch {
  const Thread& thread;
  const uint64_t* words;
  unsigned char* local;

  SDFGXX_PORTABLE int team_in_block() const {
    return thread.in_block() >> __builtin_popcount(static_cast<unsigned>(words[width_word]) - 1);
  }

  SDFGXX_PORTABLE int64_t team() const {
    return int64_t{thread.block()} * static_cast<int>(words[teams_in_block_word]) + team_in_block();
  }

  // Beyond all iterations, if its team is to stay idle.
  SDFGXX_PORTABLE int64_t first_iteration() const {
    const bool works = uint64_t(team_in_block()) < words[teams_in_block_word] && uint64_t(team()) < words[teams_word];
    return works ? team() : INT64_MAX;
  }

  SDFGXX_PORTABLE void* own_array(int64_t which, home place) const {
    if (place == home::thread) return local + which;
    const uint64_t* const own = words + first_array_word + words_per_array * which;
    if (place != home::shared && own[origin_word] % 2 == 0)
      return __builtin_bit_cast(void*, own[origin_word] + uint64_t(team()) * own[pitch_word]);
    return thread.shared() +
           static_cast<std::uint32_t>(own[origin_word] / 2 + uint64_t(team_in_block()) * own[pitch_word]);
  }

  SDFGXX_PORTABLE failure_record* failure() const { return __builtin_bit_cast(failure_record*, words[failure_word]); }

  SDFGXX_PORTABLE void report(int64_t check, int64_t first, int64_t second, int site) const {
    if (thread.compare_and_swap(&failure()->check, 0U, static_cast<std::uint32_t>(check), site) != 0) return;
    thread.store(&failure()->first, first, site + 1);
    thread.store(&failure()->second, second, site + 2);
  }
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
