// Writes the adjoint of a program in normal form. Each list runs forward and then backward, in one scope, so the values
// of its own reads are still at hand. Going backward through a map, a loop or a branch does the same to its body.
#pragma once

#include "sdfgxx/analysis/gradient/layout.hpp"
#include "sdfgxx/passes/gradient/chain_rule.hpp"
#include "sdfgxx/passes/gradient/recorder.hpp"
#include "sdfgxx/passes/gradient/reverse_messages.hpp"

namespace sdfgxx::detail {

class reverser {
 public:
  constexpr reverser(sdfg& graph, const activity& flow)
      : g(graph),
        flow_(flow),
        layout_(graph, flow),
        replay_(graph),
        adjoints_(replay_, flow),
        messages_(replay_, flow, adjoints_) {}

  constexpr id write() {
    list<id> arguments;
    for (id c = 1; c < replay_.live.size(); ++c) {
      if (g.containers[c].is_array_argument() || g.containers[c].kind == role::table) replay_.live[c] = c;
      if (g.containers[c].is_array_argument() && !g.containers[c].is_read_only()) arguments.push(c);
    }
    const list<id> members = g.members(g.body);
    const list<kept_state> states = recorder(replay_, flow_, arguments, 0, false).run(members);
    replay_.kind = run_kind::again;
    adjoints_.take_seeds(layout_);
    go_back(members, states, 0);
    adjoints_.give_results();
    return replay_.code.close();
  }

 private:
  constexpr void reverse_list(id first, const list<id>& homed, int depth) {
    const list<id> members = g.members(first);
    go_back(members, recorder(replay_, flow_, homed, depth, maps_ > 0).run(members), depth);
  }

  constexpr void go_back(const list<id>& members, const list<kept_state>& states, int depth) {
    for (const id s : members)
      if (layout_.is_used_further_in(s))
        gathered_.set(s, replay_.code.variable(constant_in(g, promoted(g[g.at(s).result].type), 0)));
    for (int i = members.size() - 1; i >= 0; --i) {
      const statement own = g.at(members[i]);
      replay_.code.move_to(own.where);
      if (own.kind >= act::branch) reverse_compound(members[i], states[i], depth);
      if (own.kind == act::call) messages_.reverse(members[i]);
      if (!own.is_access() || !flow_.is_active(own.container)) continue;
      own.is_write() ? reverse_write(members[i]) : reverse_read(members[i]);
    }
  }

  constexpr void reverse_write(id s) {
    const statement own = g.at(s);
    if (adjoints_.is_zero(own.container)) return;
    const id adjoint = adjoints_.of(own.container), index = replay_.primal(own.index);
    const id seed = replay_.code.read(adjoint, index);
    if (own.kind == act::store && own.index == 0 && layout_.is_at_home(s))
      adjoints_.forget(own.container);
    else if (own.kind == act::store && (layout_.may_overwrite(s) || adjoints_.is_wanted(own.container)))
      replay_.code.store(adjoint, index, zero_like(g, seed));
    // A matrix product must stay one, and a later gradient would take the test for a kink.
    const bool stops_at_zero = g.gradients == 1 && (own.kind == act::store || g[own.value].kind != op::multiply);
    chain_rule rule(g, flow_, replay_.primal, own.where);
    for (const leaf_share& share : rule.pull_back(differentiated_value(own), seed, stops_at_zero)) give(s, share);
  }

  constexpr void give(id write, const leaf_share& share) {
    const auto source = static_cast<id>(g[share.leaf].immediate);
    if (g[share.leaf].kind == op::parameter) return adjoints_.add(source, 0, share.gradient);
    if (layout_.list_of(source) != layout_.list_of(write))
      return replay_.code.accumulate(gathered_[source], 0, share.gradient);
    add_to_share(source, share.gradient);
  }

  constexpr void add_to_share(id read, id more) {
    shares_.set(read, shares_[read] != 0 ? sum_of_gradients(g, shares_[read], more) : more);
  }

  constexpr void reverse_read(id s) {
    if (gathered_[s] != 0) add_to_share(s, replay_.code.read(gathered_[s]));
    if (shares_[s] != 0) adjoints_.add(g.at(s).container, replay_.primal(g.at(s).index), shares_[s]);
  }

  // Declares the adjoints that the statement shares with those around it. Returns whether any gradient flows through
  // it.
  constexpr bool prepare_adjoints(id root) {
    id_set inner;
    list<id> shared;
    bool is_reached = false;
    for (const id s : g.tree(root)) {
      const statement& own = g.at(s);
      if (own.kind == act::declare) inner.insert(own.container);
      list<call_buffer> touched = buffers_of(g, own);
      if (own.is_access()) touched.push({own.container, own.is_write()});
      for (const call_buffer& use : touched) {
        if (!flow_.is_active(use.container)) continue;
        is_reached = is_reached || own.kind == act::call;
        if (inner.contains(use.container)) continue;
        is_reached = is_reached || (use.is_written && !adjoints_.is_zero(use.container));
        shared.push(use.container);
      }
    }
    for (const id c : shared)
      if (is_reached) adjoints_.of(c);
    return is_reached;
  }

  constexpr void reverse_compound(id s, const kept_state& state, int depth) {
    if (!prepare_adjoints(s)) return;
    const statement own = g.at(s);
    const auto reverse_side = [&](id first) {
      for (int i = 0; first != 0 && i < state.versions.size(); ++i)
        replay_.live[state.containers[i]] = copy_of_array(g, replay_.code, replay_.versions[state.versions[i]]);
      if (first != 0) reverse_list(first, state.containers, depth);
    };
    const auto reverse_turn = [&](id position) {
      replay_.primal.replace(own.value, position);
      reverse_list(own.body, state.containers, depth + 1);
      replay_.code.move_to(own.where);
    };
    if (own.heads == purpose::blocks) {
      reverse_side(own.body);
    } else if (own.kind == act::branch) {
      replay_.code.branch(
          replay_.primal(own.value), [&] { reverse_side(own.body); }, [&] { reverse_side(own.otherwise); });
    } else if (own.kind == act::map) {
      ++maps_;
      const id made = replay_.code.loop(act::map, replay_.count_of(s), reverse_turn);
      g.at(made).hint.name = own.hint.name != 0 ? g.add_prefixed_text("d_", own.hint.name) : 0;
      --maps_;
    } else {
      const id turns = own.other != 0 ? replay_.primal(g.at(own.other).result) : replay_.count_of(s);
      state.turns.run_backward(replay_, s, turns, reverse_turn);
    }
  }

  sdfg& g;
  const activity& flow_;
  const program_layout layout_;
  replayer replay_;
  adjoint_table adjoints_;
  message_reverser messages_;
  id_map shares_, gathered_;  // By read: its gradient from its own list, and the variable for that from further in.
  int maps_ = 0;
};

}  // namespace sdfgxx::detail
