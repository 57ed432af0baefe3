// Which ghost cells some statements read, and whether one exchange before them all would do.
#pragma once

#include "sdfgxx/analysis/communication/fields.hpp"
#include "sdfgxx/analysis/communication/touches.hpp"

namespace sdfgxx::detail {

// A read of ghost cells, or a change to a field.
struct field_use {
  id statement = 0, container = 0;
  ghost_depths depths{};
  bool is_forced = false;
  level_mask spatial = 0, outward = 0;  // The loops that move it across the grid, and towards those ghost cells.
  list<id> loops;                       // Around it, within the survey.
};

class ghost_survey {
 public:
  list<field_use> reads, writes;
  id_set rebound;  // Owners.
  bool rebinds = false, has_cycle = false;

  // `active` has the owners that are distributed so far, and gains those that the statements distribute.
  constexpr ghost_survey(sdfg& graph, id grid, const field_table& fields, id_set& active, prover& proof)
      : g(graph), grid_(grid), fields_(fields), active_(active), proof_(proof) {}

  constexpr void add(id s) {
    const statement own = g.at(s);
    has_cycle = has_cycle || own.backward;
    if (own.sends > message::wait) return add_mark(s);
    if (own.kind == act::declare || own.kind == act::bind || own.kind == act::swap) add_renaming(s);
    if (own.kind == act::call || (own.is_access() && fields_.has(own.container)))
      for (const touch& next : touches_of(g, s)) add_touch(s, next);
    if (own.sends == message::wait) add_arrival(s);
    if (own.kind < act::branch) return;
    const int facts = proof_.facts();
    if (own.is_loop()) loops_.push(s);
    for (const bool truth : {true, false}) {
      const id first = truth ? own.body : own.otherwise;
      if (first != 0) own.is_loop() ? proof_.enter(own.value) : proof_.assume(own.value, truth);
      for (id inner = first; inner != 0; inner = g.at(inner).next) add(inner);
      proof_.forget_after(facts);
    }
    if (own.is_loop()) loops_.pop();
  }

  // A read that may follow a change to its field, or none. Within one sweep across the grid a rank sees its neighbours'
  // cells as they were before it.
  constexpr const field_use* read_after_write() const {
    for (int r = 0; r < reads.size(); ++r)
      for (int w = 0; w < writes.size(); ++w)
        if (g.owner(reads[r].container) == g.owner(writes[w].container) && follows(reads[r], writes[w], w < before_[r]))
          return reads.begin() + r;
    return nullptr;
  }

 private:
  constexpr bool is_active(id c) const { return fields_.has(c) && active_.contains(g.owner(c)); }

  constexpr bool follows(const field_use& read, const field_use& write, bool is_written_first) const {
    bool shares_sweep = false;
    for (int i = 0; i < read.loops.size() && i < write.loops.size() && read.loops[i] == write.loops[i]; ++i) {
      const statement& loop = g.at(read.loops[i]);
      const bool is_spatial = (read.spatial & write.spatial & g[loop.value].varies) != 0;
      if (!is_spatial && !shares_sweep && loop.kind != act::map) return true;
      shares_sweep = shares_sweep || (read.outward & write.spatial & g[loop.value].varies) != 0;
    }
    return has_cycle || (is_written_first && !shares_sweep);
  }

  constexpr void add_read(id s, id c, ghost_depths depths, level_mask spatial = 0, level_mask outward = 0) {
    before_.push(writes.size());
    reads.push({s, c, depths, g.at(s).sends == message::force, spatial, outward, loops_});
  }

  constexpr void add_write(id s, id c, level_mask spatial = 0) { writes.push({s, c, {}, false, spatial, 0, loops_}); }

  constexpr void add_touch(id s, const touch& next) {
    if (!is_active(next.container)) return;
    const level_mask spatial =
        fields_.levels_along(next.container, next.index, ghost_depths::one_all_round(max_grid_axes));
    const ghost_depths depths = next.reads ? fields_.depths_at(proof_, next.container, next.index) : ghost_depths{};
    if (depths.bytes != 0)
      add_read(s, next.container, depths, spatial, fields_.levels_along(next.container, next.index, depths));
    if (next.writes) add_write(s, next.container, spatial);
  }

  constexpr void add_arrival(id wait) {
    for (const call_buffer& buffer : buffers_of(g, g.at(wait)))
      if (buffer.is_written && is_active(buffer.container)) add_write(wait, buffer.container);
  }

  constexpr void add_renaming(id s) {
    const id c = g.at(s).container;
    if (!fields_.has(c) || g.containers[c].is_for_call) return;
    add_write(s, c);
    rebinds = rebinds || g.at(s).kind != act::declare;
    rebound.insert(g.owner(c));
  }

  constexpr void add_mark(id s) {
    const statement own = g.at(s);
    const id c = buffers_of(g, own)[0].container;
    if (own.container != grid_) return;
    if (own.sends == message::distribute) active_.insert(g.owner(c));
    if (!is_active(c)) return g.report(fault::bad_field, own.where, g.containers[c].name);
    if (own.sends == message::force) add_read(s, c, fields_.of(c).all_layers());
    if (own.sends == message::distribute) add_write(s, c);
  }

  sdfg& g;
  id grid_;
  const field_table& fields_;
  id_set& active_;
  prover& proof_;
  list<id> loops_;
  list<int> before_;  // For each read, how many writes come before it.
};

}  // namespace sdfgxx::detail
