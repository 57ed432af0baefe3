// Turns the optimised graph into a plan: a kernel for each outermost map, and a routine for the host that launches
// them.
#pragma once

#include "sdfgxx/analysis/batches.hpp"
#include "sdfgxx/analysis/work.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/passes/lower/statements.hpp"

namespace sdfgxx::detail {

class planner {
 public:
  constexpr planner(sdfg& graph, bool reproducible) : g(graph), p{graph, count_accesses(graph, false)} {
    p.made.reproducible = reproducible;
    p.made.containers = g.containers.size();
    p.made.entries = p.made.containers + first_input_entry;
  }

  constexpr plan make() {
    plan_kernels_in(g.body);
    routine_lowering host(p, -1);
    host.lower_host();
    p.made.host = host.finish();
    if (p.made.packs_factors) ++p.made.worker_blocks;
    return static_cast<plan&&>(p.made);
  }

 private:
  constexpr kernel& current() { return p.made.kernels.back(); }
  constexpr int current_position() const { return p.made.kernels.size() - 1; }

  constexpr void plan_kernels_in(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).kind == act::map) {
        plan_kernel(s);
      } else {
        if (g.at(s).heads != purpose::library) plan_kernels_in(g.at(s).body);
        plan_kernels_in(g.at(s).otherwise);
      }
    }
  }

  // Returns the first entry that their inputs leave free.
  constexpr int plan_inner_kernels(id map) {
    int free = p.made.containers + first_input_entry;
    if (!g.has_products || g.at(map).hint.schedule == schedule::sequential) return free;
    const purpose wanted = g.at(map).heads == purpose::none ? purpose::tasks : purpose::splits;
    const list<id> inside = g.everything(g.at(map).body);
    for (int i = 0; i < inside.size(); ++i) {
      if (g.at(inside[i]).heads != wanted || band_of(g, map).contains(inside[i])) continue;
      if (!keeps_sums_inside(inside[i], map)) continue;
      plan_kernel(inside[i]);
      current().has_tasks = false;  // Its workers' blocks cannot be evened out while the outer kernel is using one.
      const int end = current().first_input + p.inputs.back().size();
      free = end > free ? end : free;
      i += g.tree(inside[i]).size() - 1;
    }
    return free;
  }

  // Only the outer kernel knows how its workers keep their accumulations apart.
  constexpr bool keeps_sums_inside(id inner, id outer) const {
    for (const id s : g.tree(inner)) {
      const container& target = g.containers[g.at(s).container];
      if (g.at(s).kind == act::accumulate && (target.depth <= g.level_of(g.at(outer).value) || target.group != 0))
        return false;
    }
    return true;
  }

  constexpr void plan_kernel(id map) {
    const int first_inner = p.made.kernels.size(), first_input = plan_inner_kernels(map);
    const list<id> band = band_of(g, map);
    work_estimate work(g, map);
    p.made.kernels.push({.statement = map,
                         .first_input = first_input,
                         .axes = band.size(),
                         .is_uneven = work.is_uneven,
                         .has_tasks = g.at(map).heads == purpose::tasks,
                         .schedule = g.at(map).hint.schedule});
    list<id>& inputs = p.inputs[p.inputs.push({})];
    inputs.push(work.formula);
    for (const id range : band) inputs.push(g.count_of(g.at(range).value));
    const id_set batched = plan_streams(map);
    if (first_inner < current_position())
      inputs.push(work.iterations_of(band_of(g, p.made.kernels[current_position() - 1].statement)));
    if (const id columns = columns_side_by_side(band)) current().columns_input = inputs.push(columns);
    for (int axis = band.size() - 1; axis >= 0; --axis)
      if (g.at(band[axis]).vector) current().vector_axis = axis;

    bool has_vectors = false;
    for (const id s : g.tree(map)) {
      const statement& own = g.at(s);
      has_vectors = has_vectors || own.vector;
      if (own.is_access() && g.containers[own.container].depth <= g.level_of(g.at(map).value))
        p.in_table.visit(own.container);
    }
    plan_reductions(band, batched);
    lower_versions(has_vectors);
    // Columns are long, so even one of the widest vectors is worth a thread.
    if (g.at(band.back()).vector && g.at(band.back()).heads == purpose::columns)
      current().vector_grain = line_bytes / p.made.routines[current().fast].lane_bytes;
    p.kernel_of.set(map, p.made.kernels.size());
  }

  // In the first iteration of the band, whether in lanes or in a strip. None unless it sweeps with vectors.
  constexpr id columns_side_by_side(const list<id>& band) {
    const statement last = g.at(band.back());
    if (last.vector) return last.heads == purpose::columns ? g.count_of(last.value) : 0;
    for (id s = last.body; s != 0; s = g.at(s).next) {
      if (g.at(s).heads != purpose::columns || !g.at(g.at(s).body).vector) continue;
      rewriter at_start(g);
      for (const id range : band) at_start.replace(g.at(range).value, g.integer(0));
      const id columns = at_start(g.count_of(g.at(g.at(s).body).value));
      return (g[columns].levels >> g.level_of(g.at(band[0]).value)) == 0 ? columns : 0;
    }
    return 0;
  }

  // Returns the counts of those that go through batches. The order of their elements depends on the threads.
  constexpr id_set plan_streams(id map) {
    id_set batched;
    for (const batched_stream& stream : batched_streams_of(g, map)) {
      batched.insert(stream.count);
      if (p.made.reproducible) current().schedule = schedule::sequential;
      if (!stream.is_consumed) continue;
      current().consumed = stream.count;
      current().is_uneven = current().is_uneven || stream.check != 0;
      // The launcher lowers it, so it must not be a value that the body uses.
      p.inputs.back()[1] = lesser_of(g, p.inputs.back()[1], g.integer(INT32_MAX));
    }
    return batched;
  }

  constexpr void plan_reductions(const list<id>& band, const id_set& batched) {
    current().first_reduction = p.made.reductions.size();
    for (const shared_target& target : shared_targets_of(g, band[0])) {
      if (batched.contains(target.container)) continue;
      const scalar type = g.containers[target.container].type;
      reduction shared{target.container, owned_axes_of(g, target, band)};
      current().piles_up_floats =
          current().piles_up_floats || (!is_integer(type) && (shared.owned_axes >> (band.size() - 1)) == 0);
      if (shared.owned_axes + 1 == 1U << band.size()) continue;
      // Atomics reorder terms from run to run, which shows unless they are integers that nobody fetches.
      const bool may_reorder = !p.made.reproducible || (is_integer(type) && !target.is_fetched);
      const bool is_seen = target.is_watched || (target.is_fetched && (is_integer(type) || current().consumed != 0));
      shared.may_be_atomic =
          !target.is_aliased && !is_complex(type) && may_reorder && (target.is_chosen_by_data || is_seen);
      const level_mask outer = levels_below(g.level_of(g.at(band[0]).value)) | placeholder_bit;
      if (!target.is_aliased && target.only_piles_up && (g[target.combine].levels & ~outer) == 0)
        plan_partials(shared, target.combine);
      p.made.reductions.push(shared);
    }
    current().reductions = p.made.reductions.size() - current().first_reduction;
  }

  constexpr void plan_partials(reduction& shared, id combine) {
    routine_lowering merge(p, current_position());
    merge.lower_merge(combine);
    shared.merge = merge.finish();
    const node identity = g[identity_of(g, combine)];
    shared.has_identity = identity.kind != op::none;
    shared.identity = {identity.immediate, real_of(identity), 0};
    if (identity.kind == op::complex) shared.identity = {0, real_of(g[identity.a]), real_of(g[identity.b])};
  }

  // The generic version stands by only if the fast one assumes something.
  constexpr void lower_versions(bool has_vectors) {
    routine_lowering fast(p, current_position());
    fast.lower_kernel(has_vectors ? version::fast_vector : version::fast_scalar);
    current().fast = current().generic = fast.finish();
    for (int i = current().first_reduction; i < p.made.reductions.size() && !has_vectors; ++i)
      if (p.made.reductions[i].may_be_atomic && p.made.reductions[i].merge >= 0)
        current().only_generic_is_atomic = true;
    if (fast.unit_strides.empty() && !current().only_generic_is_atomic) return;
    current().first_unit = p.made.operands.size();
    current().units = fast.unit_strides.size();
    p.made.operands.append(fast.unit_strides);
    routine_lowering generic(p, current_position());
    generic.lower_kernel(version::generic);
    current().generic = generic.finish();
  }

  sdfg& g;
  planning p;
};

// The graph gains only nodes, so the plan's ids mean the same in a copy that was taken before.
constexpr plan make_plan(sdfg& g, bool reproducible) { return planner(g, reproducible).make(); }

}  // namespace sdfgxx::detail
