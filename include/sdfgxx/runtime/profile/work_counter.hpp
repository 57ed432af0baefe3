// Counts the arithmetic and the memory traffic of a kernel from its loops, without running it.
#pragma once

#include "sdfgxx/analysis/interval.hpp"
#include "sdfgxx/analysis/timed.hpp"
#include "sdfgxx/support/array_state.hpp"

namespace sdfgxx::detail {

struct work_done {
  double operations = 0, bytes = 0;
  bool is_known = true;  // Not if data decides how often a loop in it runs.
};

class work_counter {
 public:
  SDFGXX_COLD work_counter(const sdfg& graph, id timed)
      : g(&graph), timed_(timed), outer_(outer_integers_of(graph, timed)) {
    for (int i = 0; i < outer_.size(); ++i) position_.set(outer_[i], i + 1);
    survey(timed, {});
    variables_ = list<int64_t>(graph.containers.size());
    results_ = list<int64_t>(graph.statements.size());
    memo_ = list<known_value>(graph.nodes.size());
  }
  work_counter() = default;

  // Each array from outside counts once if it is read and once if it is written, up to the cells that are accessed.
  SDFGXX_COLD work_done count(const array_state* arrays, const int64_t* integers) {
    arrays_ = arrays;
    integers_ = integers;
    first_evaluation_ = ++evaluations_;
    done_ = {.is_known = g->at(timed_).kind != act::call};
    accesses_ = list<double>(2 * touched_.size());
    visit(timed_, 1, most_samples);
    for (int i = 0; i < accesses_.size(); ++i) {
      const id c = touched_[i / 2];
      double cells = 1;
      for (int axis = 0; axis < g->containers[c].rank; ++axis) cells *= static_cast<double>(arrays[c].extent[axis]);
      done_.bytes += (cells < accesses_[i] ? cells : accesses_[i]) * bytes_of(g->containers[c].type);
    }
    return done_;
  }

 private:
  struct known_value {
    int64_t evaluation = 0, value = 0;
  };

  // A loop whose turns differ is sampled evenly, if it is long.
  static constexpr int64_t most_samples = 4096, most_samples_of_loop = 32, fewest_samples_of_loop = 4;
  static constexpr int64_t unknown = INT64_MIN, heaviest_formula = 200;

  // Returns the loops whose counters decide how much it does. What a list has computed is free for those inside it.
  SDFGXX_COLD level_mask survey(id s, id_set& computed) {
    const statement& own = g->at(s);
    if (own.kind == act::declare) declared_.insert(own.container);
    if (own.is_access() && !declared_.contains(own.container) && g->containers[own.container].rank > 0 &&
        array_[own.container] == 0)
      array_.set(own.container, touched_.push(own.container) + 1);
    if (!own.is_loop()) operations_.set(s, operations_in(own.value, computed) + operations_in(own.combine, {}));
    if (own.kind < act::branch) return own.is_write() && holds_bound(own.container) ? ~level_mask{0} : 0;
    level_mask deciding = 0;
    const int loops_before = loops_ += own.is_loop() ? 1 : 0;
    for (const id first : {own.body, own.otherwise}) {
      id_set inside = computed;
      for (const id inner : g->members(first)) deciding |= survey(inner, inside);
    }
    if (own.is_loop() ? (deciding & (*g)[own.value].varies) != 0 : deciding == ~level_mask{0}) is_uneven_.insert(s);
    if (loops_ == loops_before) is_innermost_.insert(s);
    const id formula = own.is_loop() ? g->count_of(own.value) : own.value;
    return deciding | (can_evaluate(formula) ? (*g)[formula].varies : 0);
  }
  level_mask survey(id s, id_set&& computed) { return survey(s, computed); }

  SDFGXX_COLD int operations_in(id formula, id_set& computed) const {
    int total = 0;
    for (list<id> unseen(&formula, 1); !unseen.empty();) {
      const id n = unseen.back();
      const node& own = (*g)[n];
      unseen.pop();
      if (!own.data || computed.contains(n)) continue;
      computed.insert(n);
      const bool is_arithmetic = op::add <= own.kind && own.kind <= op::atan2 && !is_integer(own.type);
      if (is_arithmetic) total += !is_complex(own.type) ? 1 : own.kind == op::multiply ? 6 : 2;
      for (const id operand : {own.a, own.b, own.c}) unseen.push(operand);
    }
    return total;
  }
  int operations_in(id formula, id_set&& computed) const { return operations_in(formula, computed); }

  // Passes keep the bounds of some loops in such variables, so their values are followed.
  bool holds_bound(id c) const {
    return declared_.contains(c) && g->containers[c].is_variable() && g->containers[c].type == scalar::i64;
  }

  SDFGXX_COLD bool can_evaluate(id n) const {
    const node& own = (*g)[n];
    if (n == 0 || position_[n] != 0 || own.kind == op::counter || own.kind == op::placeholder || !own.data) return true;
    if (own.kind == op::result) return holds_bound(g->at(static_cast<id>(own.immediate)).container);
    if (!is_integer(own.type) || own.kind >= op::tasklet || own.weight > heaviest_formula) return false;
    return can_evaluate(own.a) && can_evaluate(own.b) && can_evaluate(own.c);
  }

  SDFGXX_COLD int64_t evaluate(id formula, int64_t old = unknown, int64_t term = unknown) {
    if (!can_evaluate(formula)) return unknown;
    ++evaluations_;
    return value_of(formula, old, term);
  }

  // The bounds of tiles are built from each other, so a node may come up thousands of times in one formula.
  SDFGXX_COMPACT int64_t value_of(id formula, int64_t old, int64_t term) {
    const node& n = (*g)[formula];
    if (n.kind <= op::constant) return n.immediate;
    if (const int position = n.kind <= op::placeholder ? position_[formula] : 0) return integers_[position - 1];
    if (n.kind == op::counter) return counters_[n.immediate];
    if (n.kind == op::parameter) return arrays_[n.immediate].integer();
    if (n.kind <= op::placeholder)
      return n.kind == op::result ? results_[int(n.immediate)] : n.immediate == 0 ? old : term;
    const int64_t now = n.levels == 0 && !n.data ? first_evaluation_ : evaluations_;
    if (memo_[formula].evaluation == now) return memo_[formula].value;
    const int64_t a = value_of(n.a, old, term), b = value_of(n.b, old, term), c = value_of(n.c, old, term);
    const bool is_known = !n.data || (a != unknown && b != unknown && c != unknown);
    memo_[formula] = {now, is_known ? integer_result(n, (*g)[n.a].type, a, b, c) : unknown};
    return memo_[formula].value;
  }

  SDFGXX_COMPACT void follow_variable(id s) {
    const statement& own = g->at(s);
    int64_t& held = variables_[own.container];
    results_[s] = held;
    if (own.is_write())
      held = own.kind == act::store ? evaluate(own.value) : evaluate(own.combine, held, evaluate(own.value));
  }

  // After statements whose every turn was not followed.
  SDFGXX_COMPACT void forget_variables_of(id root) {
    if (!is_uneven_.contains(root)) return;
    for (const id s : g->tree(root))
      if (g->at(s).is_write()) variables_[g->at(s).container] = unknown;
  }

  SDFGXX_COMPACT void visit_list(id first, double times, int64_t samples) {
    for (id s = first; s != 0; s = g->at(s).next) visit(s, times, samples);
  }

  SDFGXX_COMPACT void visit(id s, double times, int64_t samples) {
    const statement& own = g->at(s);
    done_.operations += times * operations_[s];
    if (const int array = own.is_access() ? array_[own.container] : 0) {
      if (own.kind != act::store) accesses_[2 * array - 2] += times;
      if (own.kind != act::read) accesses_[2 * array - 1] += times;
    }
    if (own.is_access() && holds_bound(own.container)) follow_variable(s);
    if (own.kind == act::jump) done_.is_known = false;
    if (own.is_loop()) return visit_loop(s, times, samples);
    if (own.kind != act::branch) return;
    if (own.heads == purpose::library) return visit_list(own.otherwise, times, samples);
    const int64_t holds = evaluate(own.value);
    if (holds != unknown) return visit_list(holds != 0 ? own.body : own.otherwise, times, samples);
    visit_list(own.body, times / 2, samples);
    visit_list(own.otherwise, times / 2, samples);
    forget_variables_of(s);
  }

  SDFGXX_COMPACT void visit_loop(id s, double times, int64_t samples) {
    const statement& own = g->at(s);
    const int64_t count = own.kind == act::repeat ? unknown : evaluate(g->count_of(own.value));
    if (count == unknown) return void(done_.is_known = false);
    const int64_t allowed = is_innermost_.contains(s) ? most_samples_of_loop : samples > 0 ? fewest_samples_of_loop : 1;
    const int64_t wanted = smaller(most_samples_of_loop, larger(allowed, samples));
    const int64_t taken = smaller(count, is_uneven_.contains(s) ? wanted : 1);
    const double share = static_cast<double>(count) / static_cast<double>(larger(taken, 1));
    for (int64_t i = 0; i < taken; ++i) {
      // The golden ratio keeps the samples from falling in step with a period of the loop.
      const double place = static_cast<double>(i) + static_cast<double>((i * 40'503 + 32'768) % 65'536) / 65'536;
      counters_[g->level_of(own.value)] = static_cast<int64_t>(place * share);
      visit_list(own.body, times * share, samples / taken);
    }
    if (taken < count) forget_variables_of(s);
  }

  const sdfg* g = nullptr;
  id timed_ = 0;
  int loops_ = 0;
  list<id> outer_, touched_;
  id_map position_, array_, operations_;
  id_set declared_, is_uneven_, is_innermost_;

  const array_state* arrays_ = nullptr;
  const int64_t* integers_ = nullptr;
  int64_t counters_[max_levels]{};
  list<double> accesses_;              // The reads and the writes of each array that is touched.
  list<int64_t> variables_, results_;  // By container, and by statement.
  list<known_value> memo_;
  int64_t evaluations_ = 0, first_evaluation_ = 0;  // The second is of this count.
  work_done done_;
};

}  // namespace sdfgxx::detail
