// The passes, in order. Each step is one constant evaluation, with a budget of its own.
#pragma once

#include "sdfgxx/passes/choose_vector_loops.hpp"
#include "sdfgxx/passes/columns/hoist_maps.hpp"
#include "sdfgxx/passes/columns/split_scratch.hpp"
#include "sdfgxx/passes/columns/sweep_columns.hpp"
#include "sdfgxx/passes/communication/deepen_halos.hpp"
#include "sdfgxx/passes/communication/place_exchanges.hpp"
#include "sdfgxx/passes/communication/split_at_exchanges.hpp"
#include "sdfgxx/passes/contract_transients.hpp"
#include "sdfgxx/passes/find_sums.hpp"
#include "sdfgxx/passes/gpu/cap_arrays.hpp"
#include "sdfgxx/passes/gpu/find_overwrites.hpp"
#include "sdfgxx/passes/gpu/gather_reductions.hpp"
#include "sdfgxx/passes/gpu/libraries/offer.hpp"
#include "sdfgxx/passes/gpu/place_on_device.hpp"
#include "sdfgxx/passes/gpu/stage_stencils.hpp"
#include "sdfgxx/passes/isolate_products.hpp"
#include "sdfgxx/passes/keep_rows.hpp"
#include "sdfgxx/passes/lift_products.hpp"
#include "sdfgxx/passes/merge_maps.hpp"
#include "sdfgxx/passes/order_maps.hpp"
#include "sdfgxx/passes/pad_rows.hpp"
#include "sdfgxx/passes/parallelise_loops.hpp"
#include "sdfgxx/passes/place_checks.hpp"
#include "sdfgxx/passes/recompute.hpp"
#include "sdfgxx/passes/remove_copies.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"
#include "sdfgxx/passes/resolve_references.hpp"
#include "sdfgxx/passes/settle_reads.hpp"
#include "sdfgxx/passes/share_memory.hpp"
#include "sdfgxx/passes/simplify.hpp"
#include "sdfgxx/passes/sink_maps.hpp"
#include "sdfgxx/passes/split_boundaries.hpp"
#include "sdfgxx/passes/stencil/choose_windows.hpp"
#include "sdfgxx/passes/stencil/offer_windows.hpp"
#include "sdfgxx/passes/stencil/slide_windows.hpp"
#include "sdfgxx/passes/stencil/survey_loops.hpp"
#include "sdfgxx/passes/stencil/tile_time.hpp"
#include "sdfgxx/passes/streams/consume_in_rounds.hpp"
#include "sdfgxx/passes/streams/drain_in_place.hpp"
#include "sdfgxx/passes/tile_attention.hpp"
#include "sdfgxx/passes/tile_maps.hpp"
#include "sdfgxx/passes/widen_accumulators.hpp"

namespace sdfgxx::detail {

// What every target needs. Checks are placed first, on the program as written, so that no pass changes what is refused.
constexpr void prepare(sdfg& g, bool check_data) {
  resolve_references(g);
  settle_bindings(g);
  place_checks(g, check_data);
  if (g.requests != 0) place_exchanges(g);
  widen_accumulators(g);
}

enum class machines : std::uint8_t { all, cpu, gpu };

struct pass {
  const char* name;
  void (*change)(sdfg&);
  int step;
  machines suits = machines::all;
  bool optimises = true;

  constexpr void run(sdfg& g) const {
    if (suits != (g.for_gpu ? machines::cpu : machines::gpu)) change(g);
  }
};

inline constexpr pass passes[] = {
    {"consume in rounds", consume_in_rounds, 0, machines::all, false},
    {"simplify", simplify, 0},
    {"find sums", find_sums, 0},
    {"remove dead code", remove_dead_code, 0},
    {"deepen halos", deepen_halos, 0},
    {"overlap messages", overlap_messages, 0},
    // Before fusion, which could bring the array into the map that pushes.
    {"drain in place", drain_in_place, 1},
    {"parallelise loops", parallelise_loops, 1},
    // While each map still runs over the cells as it was written.
    {"find overwrites", find_overwrites, 1, machines::gpu, false},
    // Before fusion, so that maps typed in different orders already match.
    {"order maps", order_maps, 1, machines::all, false},
    {"remove copies", remove_copies, 1},
    {"isolate products", isolate_products, 1},
    // Merging costs nothing, so it goes before recomputing, which then sees only what is left.
    {"merge even maps", merge_even_maps, 1},
    {"simplify", simplify, 2},
    {"remove dead code", remove_dead_code, 2},
    {"recompute", recompute, 3},
    {"offer windows", offer_windows, 3, machines::cpu},
    {"remove dead code", remove_dead_code, 3},
    {"choose windows", choose_windows, 4},
    {"remove dead code", remove_dead_code, 4},
    // Guards are the last resort.
    {"merge uneven maps", merge_uneven_maps, 5},
    {"simplify", simplify, 5},
    {"remove dead code", remove_dead_code, 5},
    {"hoist maps", hoist_maps, 6},
    {"split scratch", split_scratch, 6},
    {"contract transients", contract_transients, 6},
    {"order maps", order_maps, 6},
    {"split at exchanges", split_at_exchanges, 6},
    {"survey loops", survey_loops, 6, machines::cpu},
    // Last, since whatever was fused to a product by now runs on its tiles.
    {"offer attention", offer_attention_to_gpu_libraries, 7, machines::gpu},
    {"tile attention", tile_attention, 8},
    {"remove dead code", remove_dead_code, 8},
    {"offer products", offer_products_to_gpu_libraries, 9, machines::gpu},
    {"lift products", lift_products, 10},
    {"simplify", simplify, 11},
    {"remove dead code", remove_dead_code, 11},
    {"unroll taps", unroll_taps, 12, machines::cpu},
    // A window in a time loop runs inside that loop's tiles, and needs none of its own.
    {"tile time", tile_time, 13, machines::cpu},
    {"slide windows", slide_windows, 13, machines::cpu},
    {"sink maps", sink_maps, 14, machines::cpu},
    {"sweep columns", sweep_columns, 14, machines::cpu},
    {"keep rows", keep_rows, 14, machines::cpu},
    {"remove dead code", remove_dead_code, 14},
    {"tile maps", tile_maps, 14},
    {"pad rows", pad_rows, 14, machines::cpu},
    {"find index choices", find_index_choices, 14, machines::cpu},
    {"split boundaries", split_boundaries, 15, machines::cpu},
    {"gather reductions", gather_reductions, 15, machines::gpu},
    {"stage stencils", stage_stencils, 15, machines::gpu},
    {"place on device", place_on_device, 15, machines::gpu, false},
    {"cap arrays", cap_arrays, 16, machines::gpu, false},
    {"share memory", share_memory, 16, machines::all, false},
    {"settle reads", settle_reads, 16, machines::cpu, false},
    {"choose vector loops", choose_vector_loops, 16, machines::cpu, false},
};

inline constexpr int step_count = 17;

// A step that has nothing to do is not worth copying the graph for.
constexpr bool needs_step(const sdfg_roots& g, int step) {
  if (step == 4) return g.has_windows;
  if (step == 12) return g.has_short_loops;
  if (step == 13) return g.has_windows || g.has_ordered_loops;
  if (step == 15) return g.has_index_choices || g.for_gpu;
  if (step == 7) return g.has_products && g.gpu_libraries.attention;
  if (step == 9) return g.has_products && g.gpu_libraries.any();
  return step < 7 || step > 11 || g.has_products;
}

constexpr void run_step(sdfg& g, int step, bool optimise) {
  for (const pass& next : passes)
    if (next.step == step && (optimise || !next.optimises)) next.run(g);
}

}  // namespace sdfgxx::detail
