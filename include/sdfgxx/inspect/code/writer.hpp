// Writes accesses as lines of C++. A formula gets a name of its own where it is used twice, or grows long.
#pragma once

#include "sdfgxx/inspect/code/formulas.hpp"

namespace sdfgxx::detail::show {

// `kind` is add or multiply.
SDFGXX_COLD inline bool combines_by(const sdfg& g, const statement& s, op kind) {
  const scalar type = g.containers[s.container].type;
  if (s.kind != act::accumulate || type == scalar::boolean || is_narrow_real(type)) return false;
  const auto uncast = [&](id n) -> const node& {
    return g[promoted(type) != type && g[n].kind == op::cast ? g[n].a : n];
  };
  const node& whole = uncast(s.combine);
  const node &left = uncast(whole.a), &right = uncast(whole.b);
  if (left.kind != op::placeholder || left.immediate == right.immediate) return false;
  if (whole.kind == op::term)  // The sum of two 64-bit integers is a polynomial.
    return kind == op::add && whole.immediate == 1 && right.kind == op::placeholder;
  return whole.kind == kind && right.kind == op::placeholder;
}

class code_writer : public formula_printer {
 public:
  strings lines;
  int indent = 0;
  std::size_t longest_formula = 72;

  SDFGXX_COLD code_writer(const sdfg& graph, name_table& table, const char* prefix = "")
      : formula_printer(graph, table, prefix) {}
  code_writer(const code_writer&) = delete;
  code_writer& operator=(const code_writer&) = delete;
  virtual ~code_writer() = default;

  // Of all the statements that will be written.
  SDFGXX_COLD void count_uses(const ids& statements) {
    ids used = formulas_of(g, statements);
    for (const id n : parts_of(g, used))
      for (const id operand : operands_of(g, n)) used.push_back(operand);
    for (const id n : used) uses_.set(n, uses_[n] + 1);
  }

  SDFGXX_COLD void line(std::initializer_list<phrase> words) {
    lines.push_back(std::string(2 * static_cast<std::size_t>(indent), ' ') + join(words));
  }

  // It first writes the lines that name its parts.
  SDFGXX_COLD spelling formula(id whole) {
    for (const id n : parts_of(g, {whole}, known())) {
      if (known()[n] != 0 || g[n].kind <= op::placeholder) continue;
      const std::size_t length = spell(n).text.size();
      const bool is_atom = g[n].kind > op::multiply;
      const bool is_size = is_sealed(g[n]) || (uses_[n] > 1 && length > (is_atom ? longest_atom : 2 * longest_atom));
      const bool is_long = n != whole && length > longest_formula;
      if (spell(n).text.find_first_of("( ") == std::string::npos) continue;
      if (is_long || (g[n].data ? uses_[n] > 1 : is_size)) give_name(n, g[n].data ? "t" : "s", spell(n).text);
    }
    return spell(whole);
  }

  SDFGXX_COLD strings formulas(id tuple) {
    strings all;
    for (const id n : g.items(tuple)) all.push_back(formula(n).text);
    return all;
  }

  SDFGXX_COLD void give_name(id n, const std::string& wish, const std::string& value) {
    const std::string name = names.fresh(wish);
    if (!is_terse) line({"const ", cpp_name_of(g[n].type), " ", name, " = ", value, ";"});
    if (is_terse && g[n].data) line({name, " = ", value, ";"});
    define(n, name);
  }

  SDFGXX_COLD void write_access(id s) {
    const statement& own = g.at(s);
    if (own.kind == act::read) return write_read(s);
    const std::string value = formula(own.value).text;
    if (own.kind == act::store) return line({cell(s, true), " = ", value, ";"});
    const std::string before = cell(s, false), after = cell(s, true);
    if (own.result != 0) give_name(own.result, "old", before);
    for (const op kind : {op::add, op::multiply})
      if (before == after && combines_by(g, own, kind))
        return line({after, kind == op::add ? " += " : " *= ", value, ";"});
    const std::size_t outside = definitions();
    for (const id n : parts_of(g, {own.combine})) {
      if (g[n].kind != op::placeholder) continue;
      const bool is_plain = value.find(' ') == value.npos && !g.is_constant(own.value);
      g[n].immediate == 0 ? define(n, before) : is_plain ? define(n, value) : give_name(n, "term", value);
    }
    line({after, " = ", formula(own.combine).text, ";"});
    forget_after(outside);
  }

 protected:
  SDFGXX_COLD virtual std::string cell(id s, bool /*is_written*/) {
    const statement& own = g.at(s);
    if (g.containers[own.container].is_variable()) return names.of(own.container);
    return join({names.of(own.container), "(", listed(formulas(own.index)), ")"});
  }

  SDFGXX_COLD virtual void write_read(id s) {
    const statement& own = g.at(s);
    if (own.result == 0) return;
    const std::string value = cell(s, false);
    const bool is_in_place = uses_[own.result] == 1 && value.size() <= longest_formula && is_used_at_once(s);
    is_in_place ? define(own.result, value) : give_name(own.result, names.of(own.container) + "_", value);
  }

 private:
  // Whether the first statement after it that is no read uses its value, so that the read may stand there.
  SDFGXX_COLD bool is_used_at_once(id read) {
    if (!reads_in_row_.contains(read)) {
      ids row;
      id s = read;
      for (; g.at(s).kind == act::read; s = g.at(s).next) {
        reads_in_row_.insert(s);
        row.push_back(s);
      }
      if (g.at(s).is_write() || g.at(s).kind == act::branch) row.push_back(s);
      used_in_row_ = {};
      for (const id n : parts_of(g, formulas_of(g, row), known())) used_in_row_.visit(n);
      // An operator is spelled anew for each update.
      if (g.at(s).kind == act::accumulate)
        for (const id n : parts_of(g, {g.at(s).combine}, known())) used_in_row_.set(n, 0);
    }
    return used_in_row_[g.at(read).result] != 0;
  }

  static constexpr std::size_t longest_atom = 13;

  id_map uses_, used_in_row_;
  id_set reads_in_row_;
};

}  // namespace sdfgxx::detail::show
