// Builds the graph while the user's function runs: it knows the open scopes, and appends to the innermost.
#pragma once

#include "sdfgxx/frontend/staleness.hpp"

namespace sdfgxx::detail {

// A block leaves no statement of its own; its statements join those around it.
enum class scope_kind : std::uint8_t { region, block, branch, loop, map };

struct scope {
  scope_kind kind = scope_kind::region;
  int depth = 0;
  int opened_at = 0;
  int last_label_at = -1;
  int adopted = 0;  // Live handles that were given their first graph value here, so their own scope is unknown.
  id exit = 0, next_turn = 0;  // Labels, made when a jump first needs them.
  list<id> statements;
};

// When, and in which of the open scopes, a handle was made.
struct birth {
  int scope = 0, time = 0;
};

// Not constexpr, so that a constant evaluation that reaches it fails, and the compiler shows the user's calls.
inline void the_fault_is_in_the_calls_shown_here() {}

struct recipe;

class tracer {
 public:
  sdfg g;
  list<scope> scopes{1};
  place last_place;  // Operators cannot ask for their caller's line; this is the nearest known.
  bool stop_at_fault = false;
  list<const void*>* host_states = nullptr;  // Set when the program is traced at run time, to copy g.call's functions.
  list<recipe*> kept_recipes;

  constexpr void fail(fault kind, id name = 0) {
    if (stop_at_fault) the_fault_is_in_the_calls_shown_here();
    g.report(kind, last_place, name);
  }

  constexpr int depth() const { return scopes.back().depth; }
  constexpr birth now() const { return {scopes.size() - 1, clock_}; }
  constexpr int tick() { return ++clock_; }

  constexpr bool is_open(birth born) const {
    return born.scope < scopes.size() && scopes[born.scope].opened_at <= born.time;
  }

  constexpr void require_alive(birth born) {
    if (!is_open(born)) fail(fault::out_of_scope);
    for (const span& skipped : skipped_)
      if (skipped.first <= born.time && born.time < skipped.last) fail(fault::out_of_scope);
  }

  // Whether control can have come here from `born` only in a straight line.
  constexpr bool is_current(birth born) const {
    return born.scope == scopes.size() - 1 && is_open(born) && scopes.back().last_label_at <= born.time;
  }

  // A jump may pass over everything made since `time`.
  constexpr void skip_from(int time) { skipped_.push({time, clock_}); }

  constexpr lineage lineage_from(id operands) const { return {operands, clock_, g.statements.size()}; }

  constexpr void note_use(const lineage& used) {
    uses_.note(g, used, clock_, last_place);
    if (stop_at_fault) refuse_stale_uses();
  }

  // Control may come back from here to where it was at `time`.
  constexpr void repeat_from(int time) {
    uses_.repeat_from(g, time, clock_);
    if (stop_at_fault) refuse_stale_uses();
  }

  constexpr int open_fork() { return uses_.open_fork(g, clock_ + 1); }
  constexpr void part_fork(int which) { uses_.part_fork(which, g, clock_); }
  constexpr void close_fork(int which) { uses_.close_fork(which, clock_); }

  // The position of the outermost open map, or zero.
  constexpr int outermost_map(int from = 0) const {
    for (int position = from + 1; position < scopes.size(); ++position)
      if (scopes[position].kind == scope_kind::map) return position;
    return 0;
  }

  constexpr id emit(const statement& s) { return emit_in(scopes.size() - 1, s); }

  constexpr id emit_in(int position, statement s) {
    s.where = last_place;
    list<id>& into = scopes[position].statements;
    if (!into.empty() && g.at(into.back()).kind == act::none) {
      g.at(into.back()) = s;
      return into.back();
    }
    if (g.statements.size() > max_statements) fail(fault::too_large);
    into.push(g.add(s));
    return into.back();
  }

  // Emits a statement that gives a value.
  constexpr id ask(const statement& s) { return ask_in(scopes.size() - 1, s); }

  constexpr id ask_in(int position, const statement& s) {
    const id asked = emit_in(position, s);
    const id result = g.result_of(asked, scopes[position].depth);
    return g.at(asked).result = result;
  }

  constexpr void check(demand about, id holds, id c = 0, int axis = 0, id first = 0, id second = 0,
                       bool of_view = false, id other_array = 0) {
    if (g.is_constant(holds, 1)) return;
    const id numbers = first != 0 ? g.prepend(first, g.prepend(second != 0 ? second : first, 0)) : 0;
    emit({.kind = act::check,
          .container = c,
          .index = numbers,
          .value = holds,
          .other = other_array,
          .axis = axis,
          .about = about,
          .of_view = of_view});
  }

  constexpr void check_nonzero(demand about, id x, fault if_constant) {
    if (g.is_constant(x, 0)) fail(if_constant);
    if ((g[x].levels & placeholder_bit) != 0) return;
    check(about, negation(g, is_equal(g, x, g.integer(0, g[x].type))));
  }

  constexpr void check_divisor(op kind, scalar type, id b) {
    if (op::divide <= kind && kind <= op::mod && is_integer(type))
      check_nonzero(demand::divisor, b, fault::division_by_zero);
  }

  constexpr id apply(op kind, scalar type, id a, id b, id c) {
    check_divisor(kind, type, b);
    return make(g, kind, type, a, b, c);
  }

  constexpr void open(scope_kind kind, int loops = 0) {
    int inner_depth = depth() + loops;
    if (inner_depth > max_depth) {
      fail(fault::too_deep);
      inner_depth = max_depth;
    }
    scopes.push({.kind = kind, .depth = inner_depth, .opened_at = tick(), .statements = {}});
  }

  constexpr scope close() {
    if (scopes.back().adopted != 0) fail(fault::reassigned_value);
    scope closed = static_cast<scope&&>(scopes.back());
    scopes.pop();
    if (closed.kind >= scope_kind::loop) repeat_from(closed.opened_at);
    tick();
    return closed;
  }

  constexpr id close_list() { return g.chain(close().statements); }

  constexpr void close_block() {
    const scope closed = close();
    scopes.back().statements.append(closed.statements);
    append_label(closed.exit);
  }

  constexpr void append_label(id label) {
    if (label != 0) scopes.back().statements.push(label);
  }

  constexpr void jump_to(id& label) {
    if (label == 0) label = g.add({.kind = act::label, .where = last_place});
    emit({.kind = act::jump, .other = label});
  }

  // After a gradient, nothing may be added but its own gradient.
  constexpr void end_program() {
    if (last_size_ != 0 && g.statements.size() != last_size_) fail(fault::gradient_as_subprogram);
    last_size_ = g.statements.size();
  }

  constexpr sdfg finish() {
    end_program();
    if (g.nodes.size() > max_nodes) fail(fault::too_large);
    if (g.problem.kind == fault::too_large) return {{}, {.problem = g.problem}};  // Freezing it would take minutes.
    refuse_stale_uses();
    append_label(scopes[0].exit);
    g.body = g.chain(scopes[0].statements);
    return static_cast<sdfg&&>(g);
  }

 private:
  struct span {
    int first = 0, last = 0;
  };

  constexpr void refuse_stale_uses() {
    const finding stale = uses_.first_stale(g);
    if (stale.kind == fault::none) return;
    last_place = stale.where;
    fail(stale.kind, stale.name);
  }

  int clock_ = 0, last_size_ = 0;
  expression_uses uses_;
  list<span> skipped_;
};

}  // namespace sdfgxx::detail
