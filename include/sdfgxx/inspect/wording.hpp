// How reports name statements, and say what the passes decided.
#pragma once

#include "sdfgxx/analysis/states.hpp"
#include "sdfgxx/analysis/stencil/gap.hpp"
#include "sdfgxx/analysis/stencil/stage.hpp"
#include "sdfgxx/analysis/stencil/time_levels.hpp"
#include "sdfgxx/inspect/text.hpp"

namespace sdfgxx::detail {

constexpr text describe_place(place where) {
  const char* file = where.file;
  for (const char* letter = file; *letter != '\0'; ++letter)
    if (*letter == '/') file = letter + 1;
  return text(file, ":", where.line);
}

constexpr text describe_container(const sdfg& g, id c) {
  if (g.containers[c].name == 0) return text("the variable from line ", g.containers[c].where.line);
  return text("'", g.text_of(g.containers[c].name), "'");
}

constexpr text describe_statement(const sdfg& g, id s) {
  const statement& own = g.at(s);
  const text where = describe_place(own.where), array = describe_container(g, own.container);
  if (own.heads == purpose::workers) return text("the consume scope at ", where);
  if (own.stream == stream_use::push) return text("the push to ", array, " at ", where);
  if (own.is_loop() && own.hint.name != 0) return text("the map '", g.text_of(own.hint.name), "' at ", where);
  if (own.heads == purpose::library) return text("the call to ", own.index != 0 ? "a library" : "BLAS", " at ", where);
  switch (own.kind) {
    case act::read: return text("the read of ", array, " at ", where);
    case act::store: return text("the store to ", array, " at ", where);
    case act::accumulate: return text("the update of ", array, " at ", where);
    case act::call: return text("the ", name_of(own.sends), " at ", where);
    case act::check: return text("the check at ", where);
    case act::jump:
    case act::label: return text("the jump at ", where);
    case act::declare: return text("the declaration of ", array, " at ", where);
    case act::measure:
    case act::bind:
    case act::swap: return text("the use of the reference ", array, " at ", where);
    case act::branch: return text("the branch at ", where);
    case act::loop:
    case act::repeat: return text("the loop at ", where);
    default: return text("the map at ", where);
  }
}

constexpr bool is_refusal(verdict kind) { return kind >= verdict::refused_by_hint; }

constexpr text describe_change(const sdfg& g, const note& made) {
  const text first = describe_statement(g, made.first), array = describe_container(g, made.container);
  switch (made.kind) {
    case verdict::merged: return text(describe_statement(g, made.second), " is fused into ", first);
    case verdict::recomputed: return text(array, " is not stored: ", first, " is recomputed where it is read");
    case verdict::contracted:
      if (made.figure == 0) return text(array, " is kept in a register");
      return text(array, " shrinks to rank ", made.figure, ", private to each iteration of ", first);
    case verdict::copy_removed: return text("the copy of ", array, " by ", first, " is removed");
    case verdict::parallelised: return text("the loop at ", describe_place(g.at(made.first).where), " becomes a map");
    case verdict::reordered: return text("the ranges of ", first, " are reordered to follow the layouts");
    case verdict::interchanged: return text(first, " moves inside its maps, since their columns are independent");
    case verdict::swept: return text(first, " sweeps its columns side by side", made.figure != 0 ? ", in strips" : "");
    case verdict::split:
      return text(first, " is split into an interior, with no clamps, wraps or guards on indices, and edges");
    case verdict::product_lifted:
      if (g.at(made.first).heads == purpose::library)
        return text(first, " takes a plain matrix product, if it is large");
      return text(first, " is a matrix product, and runs in tiles on the product kernel",
                  made.figure != 0 ? ", which computes a factor as it goes" : "");
    case verdict::attention_tiled:
      return text(first, " is attention, and runs in tiles with a running maximum",
                  made.figure != 0 ? ", skipping those that are masked out" : "");
    case verdict::offered_to_library: return text(first, " runs in place of its kernel, unless the library declines");
    case verdict::windowed: return text(array, " is not stored: each tile of ", first, " keeps a window of it");
    case verdict::tiled_in_time: return text(first, " is tiled in time, on a grid of rank ", made.figure);
    case verdict::staged:
      return text(first, " reads ", array, " from shared memory, in tiles of ", made.figure, " iterations");
    case verdict::gathered: return text(first, " piles up the terms of each cell in registers");
    case verdict::compacted:
      return text("the stream ", array, " is not stored: its pushes go straight to where it is drained, at ",
                  describe_place(g.at(made.first).where));
    case verdict::started_early: return text(first, " starts before ", describe_statement(g, made.second));
    case verdict::waited_late: return text(first, " moves past ", describe_statement(g, made.second));
    case verdict::split_at_exchange:
      return text(first, " runs its interior during the exchange, and its edges after it");
    case verdict::deepened:
      return text(first, " exchanges once in ", made.figure, " steps, and computes the ghost cells in between");
    default: return text(first, " is tiled");
  }
}

constexpr text reason_for(const sdfg& g, const note& refusal) {
  const text array = describe_container(g, refusal.container);
  switch (refusal.kind) {
    case verdict::refused_by_hint: return text("a hint keeps them apart");
    case verdict::different_ranges: return text("their ranges differ");
    case verdict::too_wide: return text("they share no data, and together would stream too many arrays");
    case verdict::dependence: return text("an iteration of one may depend on another of the other, through ", array);
    case verdict::separated:
      return text("a jump, a check, a host call, a message or a dependent statement keeps their order");
    case verdict::inputs_overwritten: return text("the inputs of ", array, " are overwritten before its last read");
    case verdict::too_costly:
      return text("recomputing ", array, " is too costly, at about ", refusal.figure, " more operations a cell");
    case verdict::splits_product:
      return text("they do not pair up cell by cell, so the product runs whole and the other keeps its own pass");
    case verdict::scores_needed:
      return text("they are attention, but the scores or their sums have another use, so the scores are stored");
    case verdict::not_covered: return text("a read of ", array, " may be of a cell that the first did not write");
    default: return text(array, " is not written exactly once in each cell, by plain stores");
  }
}

constexpr text reason_not_to_tile(const sdfg& g, const note& refusal) {
  const text array = describe_container(g, refusal.container), culprit = describe_statement(g, refusal.second);
  switch (refusal.kind) {
    case verdict::refused_by_hint: return text("a hint on ", culprit, " asks for another schedule");
    case verdict::irregular_statement: return text(culprit, " must run once in each step, between whole sweeps");
    case verdict::too_many_stages: return text("a step has more than ", max_stencil_stages, " sweeps");
    case verdict::value_carried:
      return text("a later sweep uses a value from ", culprit, ", which a tile could not compute again");
    case verdict::unbounded_reach:
      return text("its accesses to ", array, " are not provably within ", max_stencil_reach,
                  " cells of each other along the outermost axis");
    case verdict::shared_accumulation: return text("several iterations may accumulate into one cell of ", array);
    case verdict::shifted_reference: return text(array, " may be bound to a slice or a transposition");
    case verdict::long_swap_cycle:
      return text("its references take more than ", longest_swap_cycle, " steps to return to their places");
    case verdict::beyond_budget:
      return text("the tiles might exceed the compiler's default limits; raise them and define SDFGXX_RAISED_LIMITS");
    case verdict::uncounted_loop: return text("the number of its steps is not known when it starts");
    default: return text("its maps do not write one fixed grid of 1 to ", max_stencil_axes, " axes");
  }
}

constexpr text reason_to_stay_outside(const sdfg& g, const note& refusal) {
  const statement& own = g.at(refusal.second);
  const text culprit = describe_statement(g, refusal.second);
  if (refusal.container != 0)
    return text("one column may depend on another, through ", describe_container(g, refusal.container));
  if (own.kind == act::map) return text(culprit, " has a hint, a loop, or ranges that differ or change with the level");
  return text(culprit, " must run level by level");
}

constexpr text describe_boundary(const sdfg& g, const state& after) {
  const text array = describe_container(g, after.container);
  switch (after.reason) {
    case boundary::start: return text("start");
    case boundary::control_flow: return text("control flow");
    case boundary::write_after_write: return text("write after write on ", array);
    default: return text("write after read on ", array);
  }
}

}  // namespace sdfgxx::detail
