// Turns the optimised graph into a GPU's plan: a kernel for each outermost map, and a routine for the host.
#pragma once

#include "sdfgxx/analysis/gpu/kernels.hpp"
#include "sdfgxx/passes/gpu/lower/host.hpp"
#include "sdfgxx/passes/gpu/lower/kernels.hpp"

namespace sdfgxx::detail {

class gpu_planner {
 public:
  constexpr explicit gpu_planner(sdfg& graph) : g(graph), p{graph, count_accesses(graph, false)} {
    p.made.reproducible = g.reproducible;
    p.made.containers = g.containers.size();
    p.made.entries = p.made.containers + first_input_entry;
  }

  constexpr plan make() {
    const list<id> maps = kernels_of(g);
    for (const id map : maps) p.made.kernels_check = p.made.kernels_check || contains_a(g, map, act::check);
    for (const id map : maps) plan_kernel(map);
    p.made.host = gpu_host_lowering(p).lower_all();
    return static_cast<plan&&>(p.made);
  }

 private:
  constexpr gpu_kernel& current() { return p.made.kernels.back().gpu; }

  constexpr void plan_kernel(id map) {
    const list<id> band = gpu_band_of(g, map);
    const team_plan teams(g, map);
    const inner_work work = teams.work_in(band);
    const int position = p.made.kernels.push(
        {.statement = map, .first_input = p.made.containers + first_input_entry, .axes = band.size()});
    list<id>& inputs = p.inputs[p.inputs.push({})];
    inputs.push(work.turns);
    for (const id range : band) inputs.push(g.count_of(g.at(range).value));
    current().team = teams.size;
    current().is_contiguous_inside = work.is_contiguous;
    current().checks = contains_a(g, map, act::check);
    list_containers(map);
    const contention found = limit_breadth(band);
    const gpu_version generic = kernel_lowering(p, position, false, teams).lower(band, found);
    current().fast = current().generic = generic;
    if (deserves_two_versions(band)) {
      const gpu_version fast = kernel_lowering(p, position, true, teams).lower(band, found);
      current().fast = fast;
    }
    p.kernel_of.set(map, position + 1);
  }

  constexpr bool runs_once(const list<id>& band) const {
    return band.size() == 1 && g.is_constant(g.count_of(g.at(band[0]).value), 1);
  }

  // Returns what is left for the kernel to take care of.
  constexpr contention limit_breadth(const list<id>& band) {
    const schedule asked = g.at(band[0]).hint.schedule;
    current().spread = breadth::one_team;
    if (asked == schedule::sequential || runs_once(band)) return {};
    const contention found = contention_in(g, band);
    if (found.needs_one_thread) return {};
    const bool stays = asked == schedule::gpu_persistent || !found.piled.empty();
    current().spread = found.needs_one_block ? breadth::one_block : stays ? breadth::resident : breadth::any;
    return found;
  }

  // Indices weigh little beside a product, and a large kernel takes long enough to plan once.
  constexpr bool deserves_two_versions(const list<id>& band) {
    const bool is_small = 4 * g.tree(band[0]).size() <= g.largest_plan;
    return is_small && current().staging_bytes == 0 && current().spread != breadth::one_team;
  }

  constexpr void list_containers(id map) {
    list<id> reads, writes;
    for (const id s : g.tree(map)) {
      const statement& own = g.at(s);
      const id c = own.kind == act::bind ? own.other : own.container;
      if ((!own.is_access() && own.kind != act::bind) || g.containers[c].depth > g.level_of(g.at(map).value)) continue;
      p.in_table.visit(c);
      const bool may_write = own.is_write() || (own.kind == act::bind && !g.containers[c].is_read_only());
      list<id>& used = may_write ? writes : reads;
      if (lies_on_device(g.containers[c]) && !used.contains(c)) used.push(c);
    }
    current().reads = add_operands(p.made, reads);
    current().writes = add_operands(p.made, writes);
  }

  sdfg& g;
  planning p;
};

constexpr plan make_gpu_plan(sdfg& g) { return gpu_planner(g).make(); }

}  // namespace sdfgxx::detail
