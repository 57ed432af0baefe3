// Keeps the threads of a team in step: each has its own copy of every variable, the first does their writes to memory,
// and a barrier stands wherever one of them might see memory in the wrong order.
#pragma once

#include "sdfgxx/passes/gpu/lower/bands.hpp"

namespace sdfgxx::detail {

struct memory_use {
  id_set reads{}, writes{};  // Of owners.
  bool is_empty = true;
  bool needs_leader = false;  // It may not be repeated by each thread.

  constexpr bool conflicts_with(const memory_use& other) const {
    return writes.shared_with(other.reads) != 0 || writes.shared_with(other.writes) != 0 ||
           reads.shared_with(other.writes) != 0;
  }

  constexpr void add(const memory_use& other) {
    reads.insert(other.reads);
    writes.insert(other.writes);
    is_empty = is_empty && other.is_empty;
  }
};

class barrier_lowering : public band_lowering {
 public:
  using band_lowering::band_lowering;

 protected:
  struct team {
    slot width = 0, rank = 0;
  };

  team team_;
  memory_use unfenced_;  // What the team has done since its last barrier.

  constexpr slot position(whereabouts asked) {
    return emit_at_start({.kind = code::position, .to = fresh(scalar::i64), .immediate = static_cast<int>(asked)});
  }

  // Widths are powers of two.
  constexpr team team_of(slot width) {
    const slot thread = position(whereabouts::in_block);
    return {width, compute(op::bit_and, thread, compute(op::subtract, width, index(1)))};
  }

  // With `depth`, only of the containers that lie deeper.
  constexpr memory_use memory_use_of(id root, int depth = -1) const {
    memory_use found;
    for (const id s : g.tree(root)) {
      const statement& own = g.at(s);
      if (!own.is_access()) continue;
      const container& c = g.containers[own.container];
      found.needs_leader = found.needs_leader || is_piled(s) || own.stream == stream_use::watch ||
                           (own.is_write() && !is_in_slot(own.container));
      if (is_piled(s) || is_in_slot(own.container) || c.depth <= depth || (c.is_read_only() && c.group == 0)) continue;
      (own.is_write() ? found.writes : found.reads).insert(g.owner(own.container));
      found.is_empty = false;
    }
    return found;
  }

  constexpr void fence() {
    if (!unfenced_.is_empty) emit({.kind = code::barrier, .a = team_.width});
    unfenced_ = {};
  }

  constexpr void make_way_for(const memory_use& next) {
    if (unfenced_.conflicts_with(next)) fence();
  }

  constexpr void broadcast(slot holder, slot from = 0) {
    emit({.kind = code::broadcast, .to = holder, .a = team_.width, .b = from});
  }

  // The others then learn what has become of the variables.
  constexpr void lower_for_leader(id root) {
    list<id> changed;
    id_set known;
    for (const id s : g.tree(root)) {
      const statement& own = g.at(s);
      if (own.kind == act::declare) known.insert(own.container);
      if (!own.is_write() || !is_in_slot(own.container) || is_piled(s) || known.contains(own.container)) continue;
      known.insert(own.container);
      changed.push(own.container);
    }
    when(team_.rank, 0, [&] { lower_alone(root); });
    for (const id c : changed) broadcast(slot_of(c));
    if (g.at(root).result != 0) broadcast(one_value(g.at(root).result));
    if (may_jump(root)) broadcast(pending_);
  }
};

}  // namespace sdfgxx::detail
