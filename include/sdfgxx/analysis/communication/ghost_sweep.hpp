// A map that gives the same cells whichever rank runs it: it covers just the rank's own cells, reads at fixed
// distances, and does not look at where it is. Such a map can compute ghost cells in place of receiving them.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/communication/doubts.hpp"
#include "sdfgxx/analysis/communication/fields.hpp"
#include "sdfgxx/analysis/gpu/sides.hpp"
#include "sdfgxx/support/plain_array.hpp"

namespace sdfgxx::detail {

struct ghost_sweep {
  list<id> band;
  plain_array<int, max_grid_axes> range_along{};  // A position in the band.
  int reach = 0;
  list<id> accesses;  // To fields, and to the scratch that passes between sweeps.
};

class sweep_recogniser {
 public:
  doubts open = 0;  // That all else in the sweeps is the same on every rank.

  constexpr sweep_recogniser(sdfg& graph, int axes, const field_table& fields, doubt_finder& finder)
      : g(graph), axes_(axes), fields_(fields), finder_(finder) {}

  // Scratch counts as a field with no layers, from its first store on.
  list<field> scratch;

  constexpr const field* layout_of(id c) const {
    for (const field& own : scratch)
      if (own.container == c) return &own;
    return fields_.has(c) ? &fields_.of(c) : nullptr;
  }

  constexpr bool recognise(id map, ghost_sweep& found) {
    found.band = band_of(g, map);
    const list<id> inside = g.everything(g.at(found.band.back()).body);
    if (!find_ranges(inside, found)) return false;
    for (int p = 0; p < found.band.size(); ++p)
      if ((g[g.at(found.band[p]).value].varies & cut_levels_) == 0) use(g.count_of(g.at(found.band[p]).value));
    result_uses used;
    for (const id s : inside) {
      if (!add(s, found)) return false;
      used.add(g, g.at(s));
    }
    for (const id result : used.results)
      if (!inside.contains(static_cast<id>(g[result].immediate))) open |= finder_.about(result);
    return open < may_differ;
  }

 private:
  constexpr id own_count(const field& spread, int axis) {
    const field_axis along = spread.along[axis];
    return without_clamp(g, shifted(g, g.extent(spread.container, along.axis), -along.low - along.high));
  }

  constexpr bool find_ranges(const list<id>& inside, ghost_sweep& found) {
    cut_levels_ = 0;
    for (const id s : inside) {
      if (!g.at(s).is_access() || layout_of(g.at(s).container) == nullptr) continue;
      const field spread = *layout_of(g.at(s).container);
      for (int axis = 0; axis < axes_; ++axis) {
        const level_mask moving = g[g.item(g.at(s).index, spread.along[axis].axis)].varies;
        int& p = found.range_along[axis];
        while (p < found.band.size() && (g[g.at(found.band[p]).value].varies & moving) == 0) ++p;
        if (p == found.band.size() || g.count_of(g.at(found.band[p]).value) != own_count(spread, axis)) return false;
        cut_levels_ |= g[g.at(found.band[p]).value].varies;
      }
      return std::popcount(cut_levels_) == axes_;
    }
    return false;
  }

  constexpr void use(id formula) {
    id_map seen;
    for (list<id> unseen(&formula, 1); !unseen.empty();) {
      const id n = unseen.back();
      unseen.pop();
      const node& own = g[n];
      if (own.kind == op::result || (own.varies & cut_levels_) == 0 || !seen.visit(n)) continue;
      if (own.kind == op::counter) open = may_differ;
      for (const id operand : {own.a, own.b, own.c}) unseen.push(operand);
    }
    open |= finder_.about(formula, true);
  }

  constexpr bool add(id s, ghost_sweep& found) {
    const statement own = g.at(s);
    if ((act::measure <= own.kind && own.kind <= act::call) || own.stream != stream_use::none) return false;
    const container touched = g.containers[own.container];
    for (const id formula : {own.is_loop() ? g.count_of(own.value) : own.value, own.combine}) use(formula);
    if (own.kind == act::declare) use(touched.extents);
    if (!own.is_access()) return true;
    if (touched.depth > g.level_of(g.at(found.band[0]).value)) return use(own.index), touched.is_scratch();
    if (layout_of(own.container) == nullptr && own.kind == act::store && touched.is_scratch()) adopt(own, found);
    if (layout_of(own.container) != nullptr) return add_to_field(s, found);
    use(own.index);
    open |= finder_.reading(s);
    return own.kind == act::read;
  }

  constexpr void adopt(const statement& store, const ghost_sweep& found) {
    field spread{store.container, axes_};
    const list<id> index = g.items(store.index);
    for (int axis = 0; axis < axes_; ++axis) {
      int& at = spread.along[axis].axis;
      while (at < index.size() && index[at] != g.at(found.band[found.range_along[axis]]).value) ++at;
      if (at == index.size()) return;
    }
    scratch.push(spread);
  }

  constexpr bool add_to_field(id s, ghost_sweep& found) {
    const statement own = g.at(s);
    const field spread = *layout_of(own.container);
    list<id> index = g.items(own.index);
    for (int axis = 0; axis < axes_; ++axis) {
      const id counter = g.at(found.band[found.range_along[axis]]).value;
      const field_axis along = spread.along[axis];
      const id distance = shifted(g, difference_of(g, index[along.axis], counter), -along.low);
      const int reach = bound_on(distance, own.is_write() ? 0 : along.low < along.high ? along.low : along.high);
      if (reach < 0 || g.count_of(counter) != own_count(spread, axis)) return false;
      found.reach = reach > found.reach ? reach : found.reach;
      index[along.axis] = distance;
    }
    for (const id rest : index) use(rest);
    found.accesses.push(s);
    return true;
  }

  // Negative if there is none up to `most`.
  constexpr int bound_on(id distance, int most) {
    prover proof(g);
    for (int reach = 0; reach <= most; ++reach)
      if (proof.nonnegative(shifted(g, distance, reach)) &&
          proof.nonnegative(shifted(g, scaled(g, distance, -1), reach)))
        return reach;
    return -1;
  }

  sdfg& g;
  int axes_;
  const field_table& fields_;
  doubt_finder& finder_;
  level_mask cut_levels_ = 0;
};

}  // namespace sdfgxx::detail
