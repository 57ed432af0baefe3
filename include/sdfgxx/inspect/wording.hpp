// How reports name statements, and say what the passes decided.
#pragma once

#include <string>
#include <string_view>

#include "sdfgxx/analysis/states.hpp"
#include "sdfgxx/runtime/messages.hpp"

namespace sdfgxx::detail {

inline std::string short_text_of(place where) {
  const std::string_view path = where.file;
  return join({std::string(path.substr(path.find_last_of('/') + 1)), ":", where.line});
}

inline std::string describe_statement(const sdfg& g, id s) {
  const statement& own = g.at(s);
  const std::string where = short_text_of(own.where), array = quoted_name(view_of(g), own.container);
  if (own.is_loop() && own.hint.name != 0) return join({"the map '", g.text_of(own.hint.name), "' at ", where});
  switch (own.kind) {
    case act::read: return join({"the read of ", array, " at ", where});
    case act::store: return join({"the store to ", array, " at ", where});
    case act::accumulate: return join({"the update of ", array, " at ", where});
    case act::call: return join({"the call at ", where});
    case act::branch: return join({"the branch at ", where});
    case act::loop:
    case act::repeat: return join({"the loop at ", where});
    default: return join({"the map at ", where});
  }
}

constexpr bool is_refusal(verdict kind) { return kind >= verdict::refused_by_hint; }

inline std::string describe_change(const sdfg& g, const note& made) {
  const std::string first = describe_statement(g, made.first), array = quoted_name(view_of(g), made.container);
  switch (made.kind) {
    case verdict::merged: return join({describe_statement(g, made.second), " is fused into ", first});
    case verdict::recomputed: return join({array, " is not stored: ", first, " is recomputed where it is read"});
    case verdict::contracted:
      if (made.figure == 0) return join({array, " is kept in a register"});
      return join({array, " shrinks to rank ", made.figure, ", private to each iteration of ", first});
    case verdict::copy_removed: return join({"the copy of ", array, " by ", first, " is removed"});
    case verdict::parallelised: return join({"the loop at ", short_text_of(g.at(made.first).where), " becomes a map"});
    case verdict::reordered: return join({"the ranges of ", first, " are reordered to follow the layouts"});
    default: return join({first, " is tiled"});
  }
}

inline std::string reason_for(const sdfg& g, const note& refusal) {
  const std::string array = quoted_name(view_of(g), refusal.container);
  switch (refusal.kind) {
    case verdict::refused_by_hint: return "a hint keeps them apart";
    case verdict::different_ranges: return "their ranges differ";
    case verdict::too_wide: return "they share no data, and together would stream too many arrays";
    case verdict::dependence: return join({"an iteration of one may depend on another of the other, through ", array});
    case verdict::separated: return "a jump, a check, a host call or a dependent statement keeps their order";
    case verdict::inputs_overwritten: return join({"the inputs of ", array, " are overwritten before its last read"});
    case verdict::too_costly:
      return join({"recomputing ", array, " is too costly, at about ", refusal.figure, " more operations a cell"});
    case verdict::not_covered: return join({"a read of ", array, " may be of a cell that the first did not write"});
    default: return join({array, " is not written by one unconditional store to each cell"});
  }
}

inline std::string describe_boundary(const sdfg& g, const state& after) {
  const std::string array = quoted_name(view_of(g), after.container);
  switch (after.reason) {
    case boundary::start: return "start";
    case boundary::control_flow: return "control flow";
    case boundary::write_after_write: return join({"write after write on ", array});
    default: return join({"write after read on ", array});
  }
}

}  // namespace sdfgxx::detail
