// Figures about the optimised program, as constants, so that a static_assert can hold on to a fusion.
#pragma once

#include "sdfgxx/analysis/gpu/transfers.hpp"
#include "sdfgxx/analysis/states.hpp"
#include "sdfgxx/driver/faults.hpp"

namespace sdfgxx {

struct statistics {
  int kernels = 0;     // Outermost loop nests. One inside a loop counts once.
  int transients = 0;  // Those still stored at full size.
  int states = 0;
  int library_calls = 0;
  int copies = 0;    // Between the host and a device, if every array argument is on the host.
  int messages = 0;  // Collectives, sends, receives and exchanges. One inside a loop counts once.
};

namespace detail {

constexpr void count_parts(const sdfg& g, id first, statistics& counts) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.before_time_tiles(s);
    const container& declared = g.containers[own.container];
    if (own.kind == act::declare && declared.kind == role::transient && declared.rank > 0) ++counts.transients;
    if (is_start(own.sends)) ++counts.messages;
    if (own.heads == purpose::library) {
      ++counts.library_calls;
      continue;
    }
    const int kernels_before = counts.kernels, messages_before = counts.messages;
    if (own.kind != act::map) count_parts(g, own.body, counts);
    count_parts(g, own.otherwise, counts);
    if (own.is_loop() && counts.kernels == kernels_before && counts.messages == messages_before) ++counts.kernels;
  }
}

constexpr statistics statistics_of(const sdfg& g) {
  statistics counts{.states = state_cutter(g).cut().size()};
  count_parts(g, g.body, counts);
  if (g.for_gpu) counts.copies = count_copies(g);
  return counts;
}

template <stage Graph, bool IsSound>
consteval statistics measure_program() {
  if constexpr (IsSound) {
    return statistics_of(outcome<Graph>().thaw());
  } else {
    return {};
  }
}

}  // namespace detail

inline namespace SDFGXX_BUILD {

template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
inline constexpr statistics stats = detail::measure_program<detail::final_stage<Program, Target, Options>,
                                                            detail::is_sound<Program, Target, Options>>();

}  // namespace SDFGXX_BUILD

}  // namespace sdfgxx
