// Evaluates expressions, each node once for as long as no leaf changes.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"
#include "sdfgxx/targets/interpreter/arithmetic.hpp"

namespace sdfgxx::detail {

class value_table {
 public:
  value_table(const sdfg& graph, const array_state* arrays)
      : g(graph), arrays_(arrays), known_(graph.nodes.size()), results_(graph.statements.size()) {}

  void set_counter(id counter, int64_t value) { set(counters_[g.level_of(counter)], {value, 0, 0}); }
  void set_result(id s, const number& value) { set(results_[s], value); }
  void set_placeholder(int position, const number& value) { set(placeholders_[position], value); }

  int64_t integer(id n) { return (*this)(n).integer; }

  number operator()(id n) {
    if (n == 0) return {};
    if (known_[n].epoch != epoch_) {
      const number value = compute(g[n]);
      known_[n] = {value, epoch_};
    }
    return known_[n].value;
  }

 private:
  struct memo {
    number value{};
    int64_t epoch = 0;
  };

  void set(number& leaf, const number& value) {
    leaf = value;
    ++epoch_;
  }

  number compute(const node& n) {
    if (n.kind == op::constant) return {n.immediate, real_of(n), 0};
    if (n.kind == op::parameter) return load_number(n.type, arrays_[n.immediate].own_cell);
    if (n.kind == op::counter) return counters_[n.immediate];
    if (n.kind == op::result) return results_[static_cast<id>(n.immediate)];
    if (n.kind == op::placeholder) return placeholders_[n.immediate];
    if (n.kind == op::tasklet) return call_tasklet(n);
    return result_of(n, g[n.a].type, (*this)(n.a), (*this)(n.b), (*this)(n.c));
  }

  // Out of line, so that the outputs do not weigh on every level of a deep expression.
  SDFGXX_COLD number call_tasklet(const node& n) {
    list<number> inputs;
    for (const id input : g.items(n.a)) inputs.push((*this)(input));
    number outputs[max_tasklet_outputs];
    g.foreign[static_cast<int>(n.immediate / max_tasklet_outputs)].tasklet(inputs.begin(), outputs);
    return outputs[n.immediate % max_tasklet_outputs];
  }

  const sdfg& g;
  const array_state* arrays_;
  list<memo> known_;
  list<number> results_;
  number counters_[max_levels]{}, placeholders_[max_rank]{};
  int64_t epoch_ = 1;
};

}  // namespace sdfgxx::detail
