// Runs a graph, before or after any pass, one statement at a time.
#pragma once

#include "sdfgxx/targets/interpreter/memory.hpp"

namespace sdfgxx::detail {

class graph_interpreter final : cell_watcher {
 public:
  // The table of `memory` holds the admitted arguments. `host_states` has what each g.call's function captured.
  graph_interpreter(const sdfg& graph, workspace& memory, const void* const* host_states, messenger* messages = nullptr)
      : g(graph),
        arrays_(memory.arrays.begin()),
        values_(graph, arrays_),
        memory_(graph, memory, values_),
        host_states_(host_states),
        messages_(messages) {}

  // Tiles are cut as if for so many threads, and for small caches.
  void run(int threads = 4) {
    if (g.threads != 0) arrays_[g.threads].set_number(int64_t{threads});
    for (const id cache : {g.near_cache, g.far_cache})
      if (cache != 0) arrays_[cache].set_number(int64_t{1} << 14);
    run_list(g.body);
  }

 private:
  // These return the label that a jump is on its way to, or none.
  id run_list(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const id label = run_statement(s);
      if (label == 0) continue;
      for (s = first; s != label; s = g.at(s).next)
        if (s == 0) return label;
    }
    return 0;
  }

  id run_statement(id s) {
    const statement& own = g.at(s);
    if (own.kind == act::jump) return own.other;
    if (own.kind == act::branch) return run_list(values_.integer(own.value) != 0 ? own.body : own.otherwise);
    if (own.is_loop()) return run_loop(own);
    if (own.is_access()) access(s);
    if (own.kind == act::declare) memory_.declare(own.container, maps_ > 0);
    if (own.kind == act::measure) measure(s);
    if (own.kind == act::bind) memory_.bind(own);
    if (own.kind == act::swap) memory_.swap(own.container, own.other);
    if (own.kind == act::call) own.sends == message::none ? call(own) : communicate(s);
    if (own.kind == act::check && values_.integer(own.value) == 0)
      refuse_check(view_of(g), s, values_.integer(g.item(own.index, 0)), values_.integer(g.item(own.index, 1)));
    return 0;
  }

  id run_loop(const statement& loop) {
    const bool is_map = loop.kind == act::map;
    const int64_t count = values_.integer(g.count_of(loop.value));
    if (is_map) memory_.races.open_map();
    maps_ += is_map ? 1 : 0;
    id label = 0;
    for (int64_t turn = 0; turn < count && label == 0; ++turn) {
      if (is_map) memory_.races.start_iteration();
      values_.set_counter(loop.value, turn);
      label = run_list(loop.body);
    }
    maps_ -= is_map ? 1 : 0;
    if (is_map) memory_.races.close_map();
    return label;
  }

  void access(id s) {
    const statement& own = g.at(s);
    const scalar type = g.containers[own.container].type;
    const number value = values_(own.value);
    void* const cell = memory_.access(s);
    if (own.kind == act::store) return store_number(type, cell, value);
    const number old = load_number(type, cell);
    values_.set_result(s, old);
    if (own.kind == act::read) return;
    values_.set_placeholder(0, old);
    values_.set_placeholder(1, value);
    store_number(type, cell, values_(own.combine));
  }

  void measure(id s) {
    const array_state& array = arrays_[g.at(s).container];
    const int axis = g.at(s).axis;
    values_.set_result(s, {axis < 0 ? static_cast<int64_t>(array.bound) : array.extent[axis], 0, 0});
  }

  void call(const statement& s) {
    list<const array_state*> views;
    for (const id coded : g.items(s.value)) {
      const auto reference = static_cast<id>(g[coded].immediate / 2);
      views.push(arrays_ + reference);
      if (g[coded].immediate % 2 == 1) memory_.define_all(reference);
    }
    views.push(nullptr);
    const foreign_code& code = g.foreign[s.other];
    code.host_call(code.has_state ? host_states_[s.other] : nullptr, views.begin());
  }

  void communicate(id s) {
    list<int64_t> words;
    for (const id word : g.items(g.at(s).index)) words.push(values_.integer(word));
    messages_->watcher = this;
    messages_->perform(s, words.begin());
  }

  void see(id s, const region& cells, bool is_written) override { memory_.pass_on(g.at(s), cells, is_written); }

  const sdfg& g;
  array_state* arrays_;
  value_table values_;
  checked_memory memory_;
  const void* const* host_states_;
  messenger* messages_;
  int maps_ = 0;
};

}  // namespace sdfgxx::detail
