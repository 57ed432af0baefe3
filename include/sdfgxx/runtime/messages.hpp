// The words of a failed check.
#pragma once

#include <string>

#include "sdfgxx/ir/frozen.hpp"
#include "sdfgxx/support/error.hpp"

namespace sdfgxx::detail {

inline std::string text_of(place where) { return join({where.file, ":", where.line}); }

// Variables have no name.
SDFGXX_COMPACT inline std::string quoted_name(const sdfg_view& g, id c) {
  if (c == 0) return "an expression";
  if (g.containers[c].name != 0) return join({"'", g.name_of(c), "'"});
  return join({"the variable from line ", g.containers[c].where.line});
}

SDFGXX_COMPACT inline std::string describe_failure(const sdfg_view& g, const statement& check, int64_t first,
                                                   int64_t second) {
  const std::string array = (check.of_view ? "a view of " : "") + quoted_name(g, check.container);
  const std::string source = check.other != 0 ? join({", from ", quoted_name(g, check.other), ","}) : "";
  switch (check.about) {
    case demand::index:
      return join({"index ", first, " is out of bounds for axis ", check.axis, " of ", array, ", of extent ", second});
    case demand::slice:
      return join({"a slice reaches index ", first, " on axis ", check.axis, " of ", array, ", of extent ", second});
    case demand::shape:
      if (check.axis < 0) return join({"cannot reshape ", first, " cells of ", array, " to ", second});
      return join(
          {"axis ", check.axis, " of ", array, " has extent ", first, ", but the other side", source, " has ", second});
    case demand::size: return join({array, " has the negative extent ", first, " on axis ", check.axis});
    case demand::step: return "a range has a step of zero";
    case demand::divisor:
      if (check.index == 0) return "an integer is divided by zero";
      return join(
          {"axis ", check.axis, " of ", array, " has extent ", first, ", which ", second, source, " does not divide"});
    case demand::bound: return join({"the reference ", array, " is used before it is bound"});
    case demand::writable:
      return join({"the reference ", array, " is written while it is unbound, or bound to an input"});
    case demand::room:
      return join({array, " has more than ", second, " cells, which is the limit on a GPU where data in the map ",
                   "decides the size; declare it with the largest size that it can have"});
    case demand::capacity: return join({"the stream ", array, " overflows its capacity of ", second});
    case demand::drain:
      return join({"the stream ", quoted_name(g, check.other), " holds ", first, " elements, but is drained into ",
                   array, ", of extent ", second});
    case demand::workers:
      return join({"the stream ", array, " is consumed by ", first, " workers; it needs at least 1"});
    case demand::peer: return join({"there is no rank ", first, " among the ", second, " of ", array});
    case demand::tag: return join({"a tag is from 0 to ", second, ", not ", first});
    case demand::cells: return join({array, " has ", first, " cells, but the message", source, " has ", second});
    case demand::shares: return join({array, " has ", first, " cells, which ", second, " ranks cannot share evenly"});
    default: return g.text + check.hint.name;
  }
}

[[noreturn]] SDFGXX_COLD inline void refuse_check(const sdfg_view& g, id check, int64_t first, int64_t second) {
  const statement& own = g.statements[check];
  refuse({describe_failure(g, own, first, second), " (", text_of(own.where), ")"});
}

}  // namespace sdfgxx::detail
