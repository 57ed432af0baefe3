// Where some ranges of a kernel choose a cell and the others only bring terms for it, moves the others inside, so that
// the terms pile up in registers. When there are few cells, the terms are cut into chunks, to keep the device busy.
#pragma once

#include "sdfgxx/analysis/gpu/contention.hpp"
#include "sdfgxx/analysis/gpu/kernels.hpp"
#include "sdfgxx/ir/gpu_kernel.hpp"
#include "sdfgxx/ir/machine_sizes.hpp"
#include "sdfgxx/passes/task_arrays.hpp"
#include "sdfgxx/passes/tile_maps.hpp"

namespace sdfgxx::detail {

class reduction_gatherer {
 public:
  constexpr reduction_gatherer(sdfg& graph, id map) : g(graph), band_(gpu_band_of(graph, map)) {
    const statement& head = g.at(map);
    if (head.heads == purpose::tasks || head.hint.schedule != schedule::automatic) return;
    if (deepest_level(g, map) + 1 >= max_levels) return;
    const list<shared_target> targets = shared_targets_of(g, map);
    if (targets.empty() || !targets[0].only_piles_up || targets[0].is_aliased) return;
    level_mask choosing = 0;
    for (const id index : targets[0].indices) choosing |= g[index].levels;
    for (const id range : band_)
      ((g[g.at(range).value].varies & choosing) != 0 ? cells_ : terms_).push(g.at(range).value);
  }

  constexpr bool applies() const { return !cells_.empty() && !terms_.empty(); }

  constexpr void gather() {
    const statement old = g.at(band_[0]);
    const id body = g.at(band_.back()).body, length = g.count_of(terms_[0]);
    const id chunks = count_chunks(), size = tile_size(g, parts_of(g, length, chunks));
    builder code(g, g.level_of(old.value), old.where);
    rewriter moved(g);
    code.nest(act::map, list<id>(&chunks, 1) + counts_of(cells_), [&](const list<id>& outer) {
      for (int i = 0; i < cells_.size(); ++i) moved.replace(cells_[i], outer[i + 1]);
      const task_axis chunk = part_of_axis(g, untiled_axis(g, terms_[0]), outer[0], size);
      list<id> counts = counts_of(terms_);
      counts[0] = chunk.count;
      code.nest(act::map, counts, [&](const list<id>& inner) {
        for (int i = 0; i < terms_.size(); ++i)
          moved.replace(terms_[i], sum_of(g, inner[i], i == 0 ? chunk.origin : 0));
        moved.update_list(body, code.depth());
        code.adopt(body);
      });
    });
    code.replace(band_[0]);
    g.at(band_[0]).hint.name = old.hint.name;
    g.notes.push({verdict::gathered, band_[0]});
  }

 private:
  static constexpr int64_t fewest_terms_per_thread = 16;

  constexpr list<id> counts_of(const list<id>& counters) const {
    list<id> counts;
    for (const id counter : counters) counts.push(g.count_of(counter));
    return counts;
  }

  constexpr id iterations_of(const list<id>& counters) {
    id all = g.integer(1);
    for (const id counter : counters) all = product_of(g, all, tile_size(g, g.count_of(counter)));
    return tile_size(g, all);
  }

  // Terms that lie side by side keep a whole block busy. The chunks of a cell meet in any order.
  constexpr id count_chunks() {
    if (g.reproducible) return g.integer(1);
    const int64_t width = terms_.back() == g.at(band_.back()).value ? block_threads : 1;
    const id wanted = quotient_of(g, thread_count(g), tile_size(g, scaled(g, iterations_of(cells_), width)));
    const id worth = quotient_of(g, iterations_of(terms_), g.integer(width * fewest_terms_per_thread));
    return tile_size(g, lesser_of(g, lesser_of(g, wanted, worth), g.count_of(terms_[0])));
  }

  sdfg& g;
  list<id> band_;
  list<id> cells_, terms_;  // Counters.
};

constexpr void gather_reductions(sdfg& g) {
  for (const id kernel : kernels_of(g)) {
    reduction_gatherer gatherer(g, kernel);
    if (gatherer.applies()) gatherer.gather();
  }
}

}  // namespace sdfgxx::detail
