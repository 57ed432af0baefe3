// The adjoint of a message carries gradients the other way. It starts where the message was waited for, and is waited
// for where that started. In normal form, both its buffers are flat arrays that serve nothing else.
#pragma once

#include "sdfgxx/passes/gradient/adjoints.hpp"

namespace sdfgxx::detail {

// Returns the start, which is not added yet.
constexpr statement flat_message(sdfg& g, id communicator, message kind, const list<id>& buffers, id first, id second) {
  list<id> coded, words;
  for (const id number : {first, second}) words.push(number != 0 ? number : g.integer(0));
  for (const id c : buffers) {
    coded.push(g.integer(call_buffer{c, coded.empty() && kind != message::send}.code()));
    for (const id word : {g.integer(1), g.integer(0), g.extent(c, 0), g.integer(1)}) words.push(word);
    g.containers[c].travels = true;
  }
  statement made{.kind = act::call, .container = communicator, .value = g.tuple(coded), .other = ++g.requests};
  made.index = g.tuple(words);
  made.sends = kind;
  return made;
}

constexpr statement wait_for(statement start) {
  start.sends = message::wait;
  start.index = 0;
  return start;
}

class message_reverser {
 public:
  constexpr message_reverser(replayer& replay, const activity& flow, adjoint_table& adjoints)
      : replay_(replay), g(replay.g), flow_(flow), adjoints_(adjoints) {
    for (const id s : g.everything(g.body))
      if (is_start(g.at(s).sends)) starts_.set(g.at(s).other, s);
  }

  constexpr void reverse(id s) {
    if (g.at(s).sends == message::none) return;
    const statement start = g.at(starts_[g.at(s).other]);
    const list<call_buffer> buffers = buffers_of(g, start);
    if (buffers.empty() || !flow_.is_active(buffers[0].container)) return;
    g.at(s).sends == message::wait ? begin(start, buffers) : finish(start, buffers[0]);
  }

 private:
  static constexpr message opposite_of(message kind) {
    using enum message;
    constexpr message pairs[][2] = {{reduce, broadcast}, {reduce_scatter, allgather}, {send, receive}};
    for (const auto& pair : pairs)
      if (kind == pair[0] || kind == pair[1]) return kind == pair[0] ? pair[1] : pair[0];
    return kind;
  }

  constexpr void begin(const statement& start, const list<call_buffer>& buffers) {
    const message kind = opposite_of(start.sends);
    id first = replay_.primal(g.item(start.index, 0)), second = replay_.primal(g.item(start.index, 1));
    if (kind == message::sendrecv) std::swap(first, second);
    if (is_collective(kind)) second = g.integer(reduces(kind) ? static_cast<int>(op::add) : 0);
    list<id> reversed;
    if (buffers.size() > 1) reversed.push(adjoints_.of(buffers[1].container));
    const id outgoing = adjoints_.of(buffers[0].container);
    if (kind == message::broadcast) copy_cells(g, replay_.code, reversed[0], outgoing);
    if (kind != message::broadcast) reversed.push(outgoing);
    if (kind == message::reduce) reversed.push(outgoing);
    for (int i = buffers.size() - 1; i > 1; --i) reversed.push(replay_.last_declared[buffers[i].container]);
    adjoint_starts_.set(start.other, replay_.code.add(flat_message(g, start.container, kind, reversed, first, second)));
  }

  // The message overwrote what it was received into, except at the root of a broadcast.
  constexpr void finish(const statement& start, const call_buffer& first) {
    replay_.code.add(wait_for(g.at(adjoint_starts_[start.other])));
    if (!first.is_written) return;
    const id is_root = is_equal(g, g.parameter(rank_symbol(start.container)), replay_.primal(g.item(start.index, 0)));
    replay_.code.when(start.sends == message::broadcast ? negation(g, is_root) : g.truth(true),
                      [&] { clear_cells(g, replay_.code, adjoints_.of(first.container)); });
  }

  replayer& replay_;
  sdfg& g;
  const activity& flow_;
  adjoint_table& adjoints_;
  id_map starts_, adjoint_starts_;  // By request.
};

}  // namespace sdfgxx::detail
