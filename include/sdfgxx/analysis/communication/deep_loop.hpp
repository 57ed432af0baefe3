// A time loop whose sweeps can all compute ghost cells, and how many steps its fields' layers last for.
#pragma once

#include "sdfgxx/analysis/communication/ghost_sweep.hpp"

namespace sdfgxx::detail {

class deep_loop {
 public:
  constexpr deep_loop(sdfg& graph, id loop, id grid)
      : g(graph),
        loop_(loop),
        grid_(grid),
        axes_(graph.containers[grid].grid_axes),
        fields_(graph, grid),
        finder_(graph, grid),
        recogniser_(graph, axes_, fields_, finder_) {}

  constexpr bool applies() {
    for (const id s : g.members(g.at(loop_).body))
      if (!add(s)) return false;
    int layers = deepest_halo, stencils = 0;
    for (const ghost_sweep& own : sweeps_) stencils += own.reach > 0 ? 1 : 0;
    for (const id c : used_)
      for (int axis = 0; axis < axes_; ++axis)
        for (const int side : {-1, 1})
          layers = static_cast<int>(smaller(layers, fields_.of(c).along[axis].layers(side)));
    steps_ = reach_ == 0 ? 0 : layers / reach_;
    const list<int> accesses = count_accesses(g, true);
    for (const field& own : recogniser_.scratch)
      if (is_carried(own.container) || accesses[own.container] != accesses_to(own.container).size()) return false;
    return steps_ * stencils >= 2;
  }

 protected:
  constexpr list<id> accesses_to(id c) const {
    list<id> found;
    for (const ghost_sweep& own : sweeps_)
      for (const id s : own.accesses)
        if (g.owner(g.at(s).container) == g.owner(c)) found.push(s);
    return found;
  }

  constexpr bool is_written(id c) const {
    for (const id s : accesses_to(c))
      if (g.at(s).is_write()) return true;
    return false;
  }

  constexpr list<id> written_fields() const {
    list<id> written;
    for (const id c : used_)
      if (is_written(c)) written.push(c);
    return written;
  }

  // Whether a step may read what an earlier one wrote. It does not if one plain store always comes first.
  constexpr bool is_carried(id c) const {
    id store = 0;
    for (const id s : accesses_to(c)) {
      const statement& own = g.at(s);
      if (own.is_write() ? store != 0 || own.container != c || own.kind != act::store
                         : own.container == c && store == 0)
        return true;
      if (own.is_write()) store = s;
    }
    const bool moves_in_time = (g[g.at(store).index].levels & g[g.at(loop_).value].varies) != 0;
    for (const ghost_sweep& own : sweeps_)
      if (g.members(g.at(own.band.back()).body).contains(store)) return moves_in_time;
    return true;
  }

  sdfg& g;
  id loop_, grid_;
  int axes_;
  field_table fields_;
  doubt_finder finder_;
  sweep_recogniser recogniser_;
  list<ghost_sweep> sweeps_;
  list<id> used_;  // Fields, and references to them.
  int reach_ = 0, steps_ = 0;

 private:
  constexpr bool add(id s) {
    const statement own = g.at(s);
    if (own.kind == act::call) {
      const bool is_forced = own.sends == message::exchange && !g.is_constant(g.item(own.index, 1), 0);
      return own.container == grid_ && !is_forced && message::exchange <= own.sends && own.sends <= message::outdate;
    }
    if (own.kind == act::swap) return use(own.container) && use(own.other);
    if (own.kind == act::declare) return g.containers[own.container].is_scratch();
    if (own.kind != act::map) return own.kind == act::read && recogniser_.layout_of(own.container) == nullptr;
    ghost_sweep& found = sweeps_[sweeps_.push({})];
    if (!recogniser_.recognise(s, found)) return false;
    reach_ += found.reach;
    for (const id access : found.accesses)
      if (fields_.has(g.at(access).container) && !use(g.at(access).container)) return false;
    return true;
  }

  constexpr bool use(id c) {
    if (!fields_.has(c)) return false;
    for (const id array : fields_.behind(c))
      if (g.containers[array].is_read_only()) return false;
    if (!used_.contains(c)) used_.push(c);
    return true;
  }
};

}  // namespace sdfgxx::detail
