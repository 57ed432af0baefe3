// What the statement that is being exported can see, and how DaCe spells its sizes and indices.
#pragma once

#include "sdfgxx/inspect/code/names.hpp"
#include "sdfgxx/inspect/code/operands.hpp"
#include "sdfgxx/inspect/dace/state.hpp"

namespace sdfgxx::detail::show::dace {

// A reference is an array of integers: these three, then its extents, then its strides.
inline constexpr int its_array = 0, its_origin = 1, its_binding = 2, its_first_extent = 3;

// The others are scalars.
constexpr bool is_symbol(const container& c) {
  return c.kind <= role::scalar && is_integer(c.type) && c.type != scalar::boolean && c.type != scalar::u64;
}

struct scope {
  const sdfg& g;
  name_table names{g};
  catalogue data{};
  ids arrays{};                         // That are declared by now.
  strings counters{};                   // By level.
  std::map<id, std::string> results{};  // The scalars that carry them from one tasklet to another.

  // Empty if SymPy cannot say it. An index must be a polynomial, since DaCe reasons about it.
  SDFGXX_COLD std::string symbolic(id n, bool is_index = false, int depth = 12) {
    const node own = g[n];
    if (own.data || depth == 0 || (own.kind != op::parameter && own.type != scalar::i64)) return {};
    if (own.kind == op::constant) return is_moderate(own.immediate) ? join({own.immediate}) : "";
    if (own.kind == op::counter) return counters[static_cast<std::size_t>(own.immediate)];
    if (own.kind == op::parameter)
      return is_symbol(g.containers[static_cast<id>(own.immediate)]) ? names.of(static_cast<id>(own.immediate)) : "";
    strings parts;
    for (const id operand : operands_of(g, n)) {
      parts.push_back(symbolic(operand, is_index, depth - 1));
      if (parts.back().empty() || parts.back().size() > 200) return {};
    }
    if (own.kind == op::cast) return g[own.a].type == scalar::u32 ? "" : parts[0];
    if (own.kind == op::term || own.kind == op::offset) return polynomial(n, parts);
    if (own.kind == op::multiply) return join({"(", parts[0], ") * (", parts[1], ")"});
    if (is_index) return {};
    if (own.kind == op::min || own.kind == op::max)
      return join({own.kind == op::min ? "Min(" : "Max(", listed(parts), ")"});
    return op::divide <= own.kind && own.kind <= op::mod && g[own.b].nonnegative ? division(own, parts[0], parts[1])
                                                                                 : "";
  }

  // Empty unless each index is a polynomial.
  SDFGXX_COLD strings cell_of(const statement& access) {
    strings cell;
    for (const id index : g.items(access.index)) cell.push_back(symbolic(index, true));
    if (g.containers[access.container].kind == role::reference || std::count(cell.begin(), cell.end(), "") > 0)
      return {};
    return cell.empty() ? strings{"0"} : cell;
  }

 private:
  static constexpr bool is_moderate(int64_t x) { return INT32_MIN < x && x < INT32_MAX; }

  SDFGXX_COLD std::string polynomial(id n, strings terms) const {
    term t = first_term(g, terms_of(g, n));
    for (std::string& next : terms) {
      if (!is_moderate(t.coefficient)) return {};
      if (t.coefficient != 1) next = join({t.coefficient, " * (", next, ")"});
      t = first_term(g, t.rest);
    }
    if (constant_of(g, n) != 0) terms.push_back(join({constant_of(g, n)}));
    return is_moderate(constant_of(g, n)) ? listed(terms, " + ") : "";
  }

  // SymPy and DaCe's C++ agree on int_floor only where nothing is negative.
  SDFGXX_COLD std::string division(const node& n, const std::string& a, const std::string& b) const {
    const std::string rounding = n.kind == op::floor_div || n.kind == op::mod ? join({" + (", b, ") - 1"}) : "";
    const std::string quotient =
        g[n.a].nonnegative
            ? join({"int_floor(", a, ", ", b, ")"})
            : join({"int_floor(Max(", a, ", 0), ", b, ") - int_floor(Max(-(", a, "), 0)", rounding, ", ", b, ")"});
    return n.kind == op::divide || n.kind == op::floor_div ? quotient : join({a, " - (", b, ") * (", quotient, ")"});
  }
};

}  // namespace sdfgxx::detail::show::dace
