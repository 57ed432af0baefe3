// Spells a formula in C++, with the parentheses and casts that keep its value.
#pragma once

#include "sdfgxx/inspect/code/literals.hpp"
#include "sdfgxx/inspect/code/operands.hpp"

namespace sdfgxx::detail::show {

// How tightly an operator binds. Mixing the bitwise or the logical ones always takes parentheses.
enum class grip : std::uint8_t { choice, logic, comparison, bits, sum, product, unary, atom };

struct spelling {
  std::string text;
  grip holds = grip::atom;

  SDFGXX_COLD std::string within(grip needed) const { return holds < needed ? join({"(", text, ")"}) : text; }
};

class formula_printer {
 public:
  // Functions are called by their names in the language, after `prefix`.
  formula_printer(const sdfg& graph, name_table& table, const char* prefix = "")
      : g(graph), names(table), prefix_(prefix) {}

  // What lies deeper than `depth` becomes an ellipsis.
  SDFGXX_COLD spelling spell(id n, int depth = INT32_MAX) {
    const node own = g[n];
    if (known_[n] != 0) return {texts_[static_cast<std::size_t>(known_[n] - 1)]};
    if (own.kind == op::constant) return {literal_for(own.type, {own.immediate, real_of(own), 0})};
    if (own.kind == op::parameter) return {names.of(static_cast<id>(own.immediate))};
    if (own.kind == op::counter) return {names.of_counter(g.level_of(n))};
    if (own.kind == op::placeholder) return {join({"_", own.immediate})};
    if (is_terse && own.kind == op::cast && own.type == scalar::i64 && is_integer(g[own.a].type))
      return spell(own.a, depth);
    if (own.kind == op::max && !own.data && is_at_least(own.a, own.b)) return spell(own.a, depth);
    if (own.kind == op::result || depth == 0) return {"…"};
    if (own.kind == op::term || own.kind == op::offset) return spell_polynomial(n, depth - 1);
    return spell_operation(n, depth - 1);
  }

  // From now on the formula is spelled so.
  SDFGXX_COLD void define(id n, const std::string& text) {
    texts_.push_back(text);
    defined_.push_back(n);
    known_.set(n, static_cast<int>(texts_.size()));
  }

  const id_map& known() const { return known_; }
  std::size_t definitions() const { return defined_.size(); }

  SDFGXX_COLD void forget_after(std::size_t count) {
    for (; defined_.size() > count; defined_.pop_back(), texts_.pop_back()) known_.set(defined_.back(), 0);
  }

  const sdfg& g;
  name_table& names;
  bool is_terse = false;  // It shows no types, no widening of indices and no definitions of sizes.

 private:
  // Tile sizes are clamped again and again.
  bool is_at_least(id n, id least) const {
    return g[n].kind == op::max && g[n].type == scalar::i64 && g.is_constant(least) && g.is_constant(g[n].b) &&
           g[g[n].b].immediate >= g[least].immediate;
  }

  // Older atoms come first, which puts outer counters before inner ones; but what is subtracted comes last.
  SDFGXX_COLD spelling spell_polynomial(id n, int depth) {
    std::vector<term> terms;
    for (term t = first_term(g, terms_of(g, n)); t.monomial != 0; t = first_term(g, t.rest)) terms.push_back(t);
    std::reverse(terms.begin(), terms.end());
    if (constant_of(g, n) != 0) terms.push_back({0, constant_of(g, n)});
    std::string sum;
    for (const bool is_subtracted : {false, true})
      for (const term& t : terms) {
        if ((t.coefficient < 0 && t.coefficient != INT64_MIN) != is_subtracted) continue;
        const std::string size = literal_for(scalar::i64, {is_subtracted ? -t.coefficient : t.coefficient, 0, 0});
        const grip needed = size == "1" && !(sum.empty() && is_subtracted) ? grip::product : grip::atom;
        const std::string atoms = t.monomial != 0 ? spell(t.monomial, depth).within(needed) : size;
        sum += is_subtracted ? (sum.empty() ? "-" : " - ") : (sum.empty() ? "" : " + ");
        sum += t.monomial == 0 || size == "1" ? atoms : join({size, " * ", atoms});
      }
    return {sum, terms.size() > 1 ? grip::sum : grip::product};
  }

  // A plain literal would be an int, which matters where nothing beside it has its type.
  SDFGXX_COLD spelling typed(id n, int depth) {
    const spelling plain = spell(n, depth);
    return g.is_constant(n) && g[n].type == scalar::i64 ? spelling{join({"int64_t(", plain.text, ")"})} : plain;
  }

  SDFGXX_COLD spelling infix(const spelling& left, const char* sign, const spelling& right, grip own) {
    const grip tighter = own >= grip::sum     ? static_cast<grip>(static_cast<int>(own) + 1)
                         : own == grip::bits  ? grip::unary
                         : own == grip::logic ? grip::comparison
                                              : grip::sum;
    return {join({left.within(own >= grip::sum ? own : tighter), " ", sign, " ", right.within(tighter)}), own};
  }

  SDFGXX_COLD spelling spell_operation(id n, int depth) {
    const node own = g[n];
    const bool is_logical = own.type == scalar::boolean;
    const auto pair = [&](const char* sign, grip holds, const node& of) {
      return infix(spell(of.a, depth), sign, spell(of.b, depth), holds);
    };
    // clang-format off
    switch (own.kind) {
      case op::select: return spell_choice(own, depth);
      case op::negate: return {join({"-", spell(own.a, depth).within(grip::atom)}), grip::unary};
      case op::logical_not:
        if (g[own.a].kind == op::equal && known_[own.a] == 0) return pair("!=", grip::comparison, g[own.a]);
        return {join({"!", spell(own.a, depth).within(grip::unary)})};
      case op::add: return pair("+", grip::sum, own);
      case op::subtract: return pair("-", grip::sum, own);
      case op::multiply: return pair("*", grip::product, own);
      case op::divide: return pair("/", grip::product, own);
      case op::remainder: return pair("%", grip::product, own);
      case op::bit_and: return is_logical ? pair("&&", grip::logic, own) : pair("&", grip::bits, own);
      case op::bit_or: return is_logical ? pair("||", grip::logic, own) : pair("|", grip::bits, own);
      case op::bit_xor: return is_logical ? pair("!=", grip::comparison, own) : pair("^", grip::bits, own);
      case op::shift_left: case op::shift_right: return spell_shift(own, depth);
      case op::less:
        if (g.is_constant(own.a)) return infix(spell(own.b, depth), ">", spell(own.a, depth), grip::comparison);
        return pair("<", grip::comparison, own);
      case op::less_equal: return pair("<=", grip::comparison, own);
      case op::equal: return pair("==", grip::comparison, own);
      default: break;
    }
    // clang-format on
    strings arguments;
    for (const id operand : operands_of(g, n)) arguments.push_back(spell(operand, depth).text);
    return {join({function_for(own), "(", listed(arguments), ")"})};
  }

  SDFGXX_COLD spelling spell_choice(const node& n, int depth) {
    const spelling first = g.is_constant(n.c) ? typed(n.b, depth) : spell(n.b, depth);
    return {
        join({spell(n.a, depth).within(grip::logic), " ? ", first.within(grip::logic), " : ", spell(n.c, depth).text}),
        grip::choice};
  }

  SDFGXX_COLD spelling spell_shift(const node& n, int depth) {
    const int mask = 8 * bytes_of(n.type) - 1;
    const spelling count = g.is_constant(n.b) ? spelling{join({g[n.b].immediate & mask})}
                                              : infix(spell(n.b, depth), "&", {join({mask})}, grip::bits);
    return infix(typed(n.a, depth), n.kind == op::shift_left ? "<<" : ">>", count, grip::bits);
  }

  SDFGXX_COLD std::string function_for(const node& n) const {
    constexpr const char* on_pairs[] = {"floor_div", "mod", "min", "max"};
    constexpr const char* others[] = {"abs", "copysign", "floor", "ceil",    "round", "sqrt",  "exp",
                                      "log", "sin",      "cos",   "tanh",    "erf",   "expm1", "log1p",
                                      "tan", "pow",      "atan2", "complex", "real",  "imag"};
    const auto after = [&](op first) { return static_cast<int>(n.kind) - static_cast<int>(first); };
    if (n.kind == op::cast || n.kind == op::complex) return cpp_name_of(n.type);
    if (n.kind != op::tasklet)
      return join({prefix_, n.kind <= op::max ? on_pairs[after(op::floor_div)] : others[after(op::abs)]});
    const std::string output = g[n.b].b != 0 ? join({"_output_", n.immediate % max_tasklet_outputs}) : "";
    return join({"tasklet_", n.immediate / max_tasklet_outputs, output});
  }

  const char* prefix_;
  id_map known_;  // One more than the position of its text.
  ids defined_;
  strings texts_;
};

}  // namespace sdfgxx::detail::show
