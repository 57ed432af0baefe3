// Replaces each read whose value is already known, and folds what follows from that: constants, branches, repeated
// checks, and stores that are overwritten unseen. Pure expressions need no such pass, since equal ones are one node.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/ir/message.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

class simplifier {
 public:
  constexpr explicit simplifier(sdfg& graph) : g(graph), rewrite_(graph), cells_(graph.containers.size()) {}

  constexpr id simplify_list(id first, int depth) {
    const int outer = block_;
    block_ = open_.push(true);
    list<id> kept;
    for (const id s : g.members(first)) simplify(s, depth, kept);
    open_[block_] = false;
    block_ = outer;
    return g.chain(kept);
  }

 private:
  static constexpr int max_known = 128;  // For each container, so that a long unrolled program stays linear.
  static constexpr id measurements = 0;  // The extents of references are kept as if they were cells of no container.

  struct known {
    id container = 0, index = 0, value = 0;
    int block = 0;
    id unseen_store = 0;
    int fences = 0;
  };

  constexpr void simplify(id s, int depth, list<id>& kept) {
    if (g.at(s).kind == act::none) return;
    rewrite_.update_own(s, depth);
    const statement own = g.at(s);
    if (own.kind == act::branch && g.is_constant(own.value)) {
      for (const id inner : g.members(g[own.value].immediate != 0 ? own.body : own.otherwise))
        simplify(inner, depth, kept);
      return;
    }
    if (own.is_loop() && g.is_constant(g.count_of(own.value)) && g[g.count_of(own.value)].immediate <= 0) return;
    if (own.kind == act::check && (g.is_constant(own.value, 1) || open_[checked_in_[own.value]])) return;
    if (own.kind == act::read && reuse(s, g.owner(own.container), own.index, depth)) return;
    if (own.kind == act::measure && reuse(s, measurements, g.integer(own.axis), depth)) return;
    kept.push(s);
    if (own.kind == act::accumulate) accumulate(s, depth);
    if (g.at(s).kind == act::store) store(s);
    if (own.kind == act::check) checked_in_.set(own.value, block_);
    if (own.kind == act::label) pass_label(own);
    if (own.kind == act::check || own.kind == act::jump || own.kind == act::call) ++fences_;
    if (!own.is_access()) forget_what_changes(s);
    if (own.is_loop())
      for (const id inner : g.everything(own.body)) forget_what_changes(inner);
    g.change_lists(s, [&](id inner) { return simplify_list(inner, depth + (own.is_loop() ? 1 : 0)); });
  }

  constexpr id value_at(id owner, id c, id index) const {
    for (const known& cell : cells_[owner])
      if (cell.index == index && cell.container == c && open_[cell.block]) return cell.value;
    const container& table = g.containers[c];
    if (table.kind != role::table || !g.is_constant(g[index].a)) return 0;
    const int64_t position = g[g[index].a].immediate;
    if (position < 0 || position >= g[g.extent(c, 0)].immediate) return 0;
    return constant(g, table.type, g.numbers[table.first_number + static_cast<int>(position)]);
  }

  constexpr void remember(id owner, const known& cell) {
    if (cells_[owner].size() == max_known) cells_[owner].truncate(0);
    cells_[owner].push(cell);
  }

  constexpr bool reuse(id s, id owner, id index, int depth) {
    const id c = g.at(s).container;
    if (const id value = value_at(owner, c, index)) {
      rewrite_.replace(g.at(s).result, value);
      return true;
    }
    rewrite_.renew_result(s, depth);
    if (!g.containers[c].is_read_only()) see_stores(owner);
    if (g.at(s).stream != stream_use::watch) remember(owner, {c, index, g.at(s).result, block_});
    return false;
  }

  constexpr void see_stores(id owner) {
    for (known& cell : cells_[owner]) cell.unseen_store = 0;
  }

  // An iteration that knows the cell's value has it to itself, or the program races. So a store will do.
  constexpr void accumulate(id s, int depth) {
    const statement own = g.at(s);
    if (const id old = value_at(g.owner(own.container), own.container, own.index)) {
      if (own.result != 0) rewrite_.replace(own.result, old);
      const id value = combined(g, own.combine, old, own.value);
      g.at(s) = {
          .kind = act::store, .container = own.container, .index = own.index, .value = value, .where = own.where};
      return;
    }
    rewrite_.renew_result(s, depth);
    see_stores(g.owner(own.container));
    overwrite(own);
  }

  constexpr void store(id s) {
    const statement own = g.at(s);
    const id owner = g.owner(own.container);
    for (const known& cell : cells_[owner])
      if (cell.unseen_store != 0 && cell.index == own.index && cell.container == own.container &&
          cell.block == block_ && cell.fences == fences_)
        g.at(cell.unseen_store).kind = act::none;
    overwrite(own);
    remember(owner, {own.container, own.index, own.value, block_, s, fences_});
  }

  constexpr void overwrite(const statement& write) {
    list<known>& cells = cells_[g.owner(write.container)];
    int size = 0;
    for (const known& cell : cells)
      if (open_[cell.block] && cell.container == write.container && are_apart(g, cell.index, write.index))
        cells[size++] = known(cell);
    cells.truncate(size);
  }

  constexpr void forget_what_changes(id s) {
    const statement& own = g.at(s);
    const bool rebinds = own.kind == act::bind || own.kind == act::swap;
    if (own.is_write() || own.kind == act::declare || rebinds) cells_[g.owner(own.container)].truncate(0);
    if (rebinds) cells_[measurements].truncate(0);
    if (own.kind != act::call) return;
    for (const call_buffer& buffer : buffers_of(g, own))
      if (buffer.is_written) cells_[g.owner(buffer.container)].truncate(0);
  }

  // A jump may have skipped what this list did so far, or come back from what it does later.
  constexpr void pass_label(const statement& label) {
    open_[block_] = false;
    block_ = open_.push(true);
    if (label.backward)
      for (list<known>& cells : cells_) cells.truncate(0);
  }

  sdfg& g;
  rewriter rewrite_;
  list<list<known>> cells_;  // By owner.
  id_map checked_in_;
  list<bool> open_{1};  // What was learnt in a block holds while the block is open.
  int block_ = 0;
  int fences_ = 0;  // Counts the places where a store could be seen from outside.
};

constexpr void simplify(sdfg& g) { g.body = simplifier(g).simplify_list(g.body, 0); }

}  // namespace sdfgxx::detail
