// Gives a graph one form, in whichever order the compiler evaluated the operands in the program.
//
// nvcc plans a program for the device, and its host compiler plans it again for the launcher. They must agree, yet in a
// constant evaluation g++ takes the left side of `a(i) = b(i)` first, and nvcc the right.
#pragma once

#include "sdfgxx/passes/gpu/canonical/turns.hpp"
#include "sdfgxx/passes/transcriber.hpp"

namespace sdfgxx::detail {

class canonical_writer {
 public:
  // `to` has the containers of `from`, and neither its statements nor its expressions.
  constexpr canonical_writer(const sdfg& from, sdfg& to) : old_(from), g(to), copy_(from, to) {}

  constexpr void write() {
    for (id c = 1; c < g.containers.size(); ++c)
      if (g.containers[c].kind <= role::scalar) g.parameter(c);
    for (container& c : g.containers)
      if (!old_[c.extents].data && old_[c.extents].levels == 0) c.extents = copy_(c.extents);
    for (equation& e : g.equations) {
      e.factor = copy_(e.factor);
      e.rest = copy_(e.rest);
    }
    g.body = write_list(old_.body, 0);
  }

 private:
  struct entry {
    id statement = 0;
    int64_t turn = 0, rank = 0;
    uint64_t hash = 0;
  };

  constexpr id write_list(id first, int depth) {
    if (first == 0) return 0;
    const list<id> members = old_.members(first);
    const turn_taking turns(old_, members);
    list<entry> entries;
    for (int i = 0; i < members.size(); ++i) entries.push({members[i], turns[i].order()});
    sort(entries, [](const entry& x, const entry& y) { return x.turn < y.turn; });
    list<id> written;
    for (int start = 0, end = 0; start < entries.size(); start = end) {
      while (end < entries.size() && entries[end].turn == entries[start].turn) ++end;
      write_turn({entries.begin() + start, end - start}, depth, written);
    }
    return g.chain(written);
  }

  // Two reads of one cell would have nothing to be sorted by, so they become one.
  constexpr void write_turn(list<entry> peers, int depth, list<id>& written) {
    if (peers.size() > 1)
      for (entry& peer : peers) describe(peer);
    sort(peers, [](const entry& x, const entry& y) { return x.rank != y.rank ? x.rank < y.rank : x.hash < y.hash; });
    id last = 0;
    for (const entry& peer : peers) {
      const statement own = with_new_operands(old_.at(peer.statement));
      if (last == 0 || !are_alike(g.at(last), own)) {
        last = write_statement(peer.statement, own, depth);
        written.push(last);
      }
      if (own.result != 0) copy_.rename(own.result, g.at(last).result);
    }
  }

  constexpr void describe(entry& peer) {
    const statement& own = old_.at(peer.statement);
    const transcriber::summary condition = copy_.summary_of(own.value);
    peer.rank = int64_t{condition.divisions} << 40 | int64_t{urgency_of(own.about)} << 32 |
                (own.container << 8 | (own.axis + 1) << 2 | (own.in_bounds ? 2 : 0) | (own.of_view ? 1 : 0));
    peer.hash = condition.hash + uint64_t(own.kind == act::check ? own.other : 0);
    for (const id index : old_.items(own.index)) peer.hash = peer.hash * 1'000'003 + copy_.summary_of(index).hash;
  }

  // Of two checks that fail, the one that explains the other should speak.
  static constexpr int urgency_of(demand about) {
    using enum demand;
    constexpr demand in_order[] = {bound, writable, step, divisor, slice, size,     shape, cells,      shares,
                                   peer,  tag,      room, workers, drain, capacity, index, requirement};
    int position = 0;
    while (in_order[position] != about) ++position;
    return position;
  }

  static constexpr bool are_alike(const statement& x, const statement& y) {
    return x.container == y.container && x.index == y.index && x.value == y.value && x.other == y.other &&
           x.axis == y.axis && x.about == y.about && x.in_bounds == y.in_bounds && x.of_view == y.of_view;
  }

  constexpr statement with_new_operands(statement s) {
    s.index = copy_(s.index);
    s.value = copy_(s.value);
    s.combine = copy_(s.combine);
    if (s.kind == act::jump) s.other = label_for(s.other);
    if (s.kind == act::read) s.other = 0;
    if (s.kind == act::declare) g.containers[s.container].extents = copy_(old_.containers[s.container].extents);
    return s;
  }

  constexpr id label_for(id old_label) {
    if (labels_[old_label] == 0) labels_.set(old_label, g.add(old_.at(old_label)));
    return labels_[old_label];
  }

  constexpr id write_statement(id old, const statement& own, int depth) {
    if (own.kind == act::label) return label_for(old);
    const id s = g.add(own);
    if (own.result != 0) g.at(s).result = g.result_of(s, depth);
    g.change_lists(s, [&](id inner) { return write_list(inner, depth + (own.is_loop() ? 1 : 0)); });
    return s;
  }

  const sdfg& old_;
  sdfg& g;
  transcriber copy_;
  id_map labels_;
};

// For a valid graph, before its checks are placed.
constexpr void make_canonical(sdfg& g) {
  const sdfg old = g;
  g.nodes = list<node>(1);
  g.buckets = list<id>(256);
  g.statements = list<statement>(1);
  canonical_writer(old, g).write();
}

}  // namespace sdfgxx::detail
