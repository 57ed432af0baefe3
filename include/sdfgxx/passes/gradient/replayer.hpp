// Copies statements of the program, to run them for the first time or to get their values back.
#pragma once

#include "sdfgxx/ir/message.hpp"
#include "sdfgxx/passes/gradient/arrays.hpp"

namespace sdfgxx::detail {

enum class run_kind : std::uint8_t {
  first,
  trial,  // Before the first, on copies, to count turns.
  again,  // It checks, calls and sends nothing.
};

// Where a read finds its value once its container has moved on.
struct kept_value {
  int version = 0;
  id index = 0;  // In the program's own counters and results.
  id tape_extents = 0;
  bool is_recorded = false;  // The read, while it still has its container, stores there.
};

class replayer {
 public:
  constexpr explicit replayer(sdfg& graph)
      : g(graph),
        code(graph, 0, {}),
        primal(graph),
        live(graph.containers.size()),
        last_declared(graph.containers.size()),
        kept(graph.statements.size()),
        most_turns(graph.statements.size()) {}

  sdfg& g;
  builder code;
  rewriter primal;  // From the program's formulas to their values in `code`.
  run_kind kind = run_kind::first;
  list<id> live;  // What stands for each container. With none, writes to it are dropped.
  list<id> last_declared;
  list<kept_value> kept;  // By read.
  list<id> versions{1};   // The container that holds each.
  list<id> most_turns;    // By loop, if an array is sized by it. Rounding must not let a later run take more.
  id_map turn_meters;     // By loop, the variable that measures that in a trial.

  constexpr void run_list(id first) {
    for (id s = first; s != 0; s = g.at(s).next) run(s);
  }

  constexpr void run(id s) {
    const statement own = g.at(s);
    code.move_to(own.where);
    if (own.kind == act::read) return read(s);
    if (own.kind == act::declare) return declare(own.container);
    if (own.is_loop()) return run_loop(s);
    if (own.heads == purpose::blocks) return run_list(own.otherwise);
    if (own.kind == act::branch)
      return code.branch(primal(own.value), [&] { run_list(own.body); }, [&] { run_list(own.otherwise); });
    if (own.is_write() ? live[own.container] != 0 : own.kind != act::none && kind != run_kind::again) copy(own);
  }

  constexpr id count_of(id loop) {
    const id count = primal(g.count_of(g.at(loop).value));
    return most_turns[loop] != 0 ? lesser_of(g, count, most_turns[loop]) : count;
  }

  // `exit` is the label after a loop that may stop early.
  constexpr void run_turn(id loop, id position, id exit) {
    const statement own = g.at(loop);
    primal.replace(own.value, position);
    run_list(own.body);
    code.move_to(own.where);
    if (exit != 0) code.when(primal(own.index), [&] { code.add({.kind = act::jump, .other = exit}); });
  }

  constexpr id exit_for(id loop) {
    return g.at(loop).index != 0 ? g.add({.kind = act::label, .where = g.at(loop).where}) : 0;
  }

  // What the threads of a GPU share would be out of reach of the maps that a gradient adds, so only a first run keeps
  // it.
  constexpr hints hints_of(const statement& loop) const {
    if (kind == run_kind::first) return loop.hint;
    return {.name = loop.hint.name, .no_fusion = loop.hint.no_fusion};
  }

 private:
  constexpr void read(id s) {
    const statement own = g.at(s);
    const kept_value source = kept[s];
    const bool is_live = live[own.container] != 0;
    const id value = is_live ? code.read(live[own.container], primal(own.index))
                             : code.read(versions[source.version], index_of(source));
    g.at(static_cast<id>(g[value].immediate)).blind = own.blind;
    primal.replace(own.result, value);
    if (is_live && source.is_recorded) code.store(versions[source.version], index_of(source), value);
  }

  constexpr id index_of(const kept_value& source) {
    const id index = primal(source.index);
    return source.tape_extents != 0 ? folded_index(g, g.items(source.tape_extents), g.items(index)) : index;
  }

  constexpr void declare(id c) {
    container own = g.containers[c];
    own.extents = primal(own.extents);
    own.depth = code.depth();
    if (kind == run_kind::again) {
      own.group = 0;
      own.storage = storage::heap;
    }
    if (own.kind == role::reference && kind != run_kind::first) return;
    last_declared[c] = live[c] = g.containers.push(own);
    code.add({.kind = act::declare, .container = live[c]});
  }

  constexpr void run_loop(id s) {
    const statement own = g.at(s);
    const id count = count_of(s), exit = exit_for(s), meter = turn_meters[s];
    if (meter != 0 && exit == 0) code.accumulate(meter, 0, count, op::max);
    const id made = code.loop(own.kind, count, [&](id position) {
      if (meter != 0 && exit != 0) code.accumulate(meter, 0, shifted(g, position, 1), op::max);
      run_turn(s, position, exit);
    });
    g.at(made).hint = hints_of(own);
    g.at(made).combine = own.combine;
    code.adopt(exit);
  }

  constexpr void copy(statement own) {
    if (own.kind == act::call) rename_buffers(own);
    if (kind == run_kind::trial && (own.kind == act::bind || (own.kind == act::call && own.sends == message::none)))
      return;
    if (own.kind == act::bind) own.other = live[own.other];
    if (own.kind != act::check && own.kind != act::call) own.container = live[own.container];
    own.index = primal(own.index);
    own.value = primal(own.value);
    own.combine = own.kind == act::accumulate ? primal(own.combine) : 0;
    const id made = code.add(own);
    if (own.result == 0) return;
    g.at(made).result = g.result_of(made, code.depth());
    primal.replace(own.result, g.at(made).result);
  }

  constexpr void rename_buffers(statement& call) {
    list<id> coded;
    for (const call_buffer& buffer : buffers_of(g, call)) {
      const bool is_host_write = call.sends == message::none && buffer.is_written;
      if (kind == run_kind::trial && is_host_write) g.report(fault::call_in_gradient, call.where);
      coded.push(g.integer(call_buffer{live[buffer.container], buffer.is_written}.code()));
    }
    call.value = g.tuple(coded);
    if (kind != run_kind::trial || call.sends == message::none) return;
    // The other end of a send may stand where there is no trial.
    if (call.sends == message::send || call.sends == message::receive) g.report(fault::message_in_gradient, call.where);
    if (is_start(call.sends)) trial_requests_.set(call.other, ++g.requests);
    call.other = trial_requests_[call.other];
  }

  id_map trial_requests_;
};

}  // namespace sdfgxx::detail
