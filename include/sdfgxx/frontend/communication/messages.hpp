// Traces messages. A buffer travels from where it is if a pointer and strides can name it, and else through a copy.
#pragma once

#include "sdfgxx/frontend/reference.hpp"
#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

constexpr id cell_count_of(const window& w) {
  sdfg& g = w.owner->g;
  id cells = g.integer(1);
  for (const id extent : g.items(w.extents())) cells = product_of(g, cells, extent);
  return cells;
}

constexpr scalar cell_type_of(const window& w) { return w.owner->g[formula_of(w)].type; }
constexpr bool has_strides(const window& w) {
  return w.whole || (!w.is_expression && is_strided(w.owner->g, w.formula));
}

constexpr window staging_for(const window& w, scalar type) {
  tracer& t = *w.owner;
  const id name = t.g.containers[w.container].name;
  return declare_array(t, role::transient, type, name != 0 ? name : t.g.add_text("message"), w.extents());
}

constexpr window outgoing(const window& w, scalar type) {
  if (has_strides(w) && cell_type_of(w) == type) return w;
  const window copy = staging_for(w, type);
  copy_array(copy, op::none, w);
  return copy;
}

template <std::invocable Body>
constexpr void trace_if(tracer& t, id holds, const Body& body) {
  if (t.g.is_constant(holds, 1)) return body();
  t.open(scope_kind::branch);
  body();
  t.emit({.kind = act::branch, .value = holds, .body = t.close_list()});
}

// Where a message arrives, and the array that it is meant for.
struct landing {
  window meant, arrives;

  constexpr landing(const window& w, scalar type)
      : meant(w), arrives(has_strides(w) && cell_type_of(w) == type ? w : staging_for(w, type)) {
    if (w.is_expression) w.owner->fail(fault::write_to_expression);
  }
  constexpr explicit landing(const window& w) : landing(w, cell_type_of(w)) {}

  constexpr bool is_direct() const { return meant.container == arrives.container; }

  // For a message that reads the cells, or writes only some.
  constexpr void fill() const {
    if (!is_direct()) copy_array(arrives, op::none, meant);
  }

  constexpr void deliver(id condition = 0) const {
    if (is_direct()) return;
    tracer& t = *meant.owner;
    trace_if(t, condition != 0 ? condition : t.g.truth(true), [&] { copy_array(meant, op::none, arrives); });
  }
};

class message_writer {
 public:
  tracer& t;
  id communicator;

  constexpr id rank() const { return t.g.parameter(rank_symbol(communicator)); }
  constexpr id size() const { return t.g.parameter(size_symbol(communicator)); }

  // The first buffer is written if the message `receives`. Returns the statement that waits for it.
  constexpr statement start(message kind, std::initializer_list<const window*> buffers, bool receives, id first = 0,
                            id second = 0) const {
    sdfg& g = t.g;
    if (t.outermost_map() != 0) t.fail(fault::message_in_map);
    list<id> coded, words;
    for (const id number : {first, second}) words.push(number != 0 ? number : g.integer(0));
    for (const window* w : buffers) {
      coded.push(enrol(*w, receives && coded.empty()));
      spell(*w, words);
    }
    statement made{.kind = act::call, .container = communicator, .value = g.tuple(coded), .other = ++g.requests};
    made.sends = kind;
    made.index = g.tuple(words);
    t.emit(made);
    made.sends = message::wait;
    made.index = 0;
    return made;
  }

  constexpr void run(message kind, std::initializer_list<const window*> buffers, bool receives, id first = 0,
                     id second = 0) const {
    t.emit(start(kind, buffers, receives, first, second));
  }

  // Returns the container's code.
  constexpr id enrol(const window& w, bool is_written) const {
    if (w.is_reference()) check_binding(t, w.container, binding::read_only);
    if (is_written) check_writable(t, w.container);
    t.g.containers[w.container].travels = true;
    return t.g.integer(call_buffer{w.container, is_written}.code());
  }

  // `w` must have `wanted` cells.
  constexpr void check_cells(const window& w, id wanted, const window& other_side) const {
    const id own = cell_count_of(w);
    if (always_exceeds(t.g, own, wanted) || always_exceeds(t.g, wanted, own)) w.refuse_extent(own);
    t.check(demand::cells, is_equal(t.g, own, wanted), w.container, 0, own, wanted, !w.whole, other_side.container);
  }

  // `whole` holds one `part` for each rank.
  constexpr void check_parts(const window& whole, const window& part) const {
    check_cells(whole, product_of(t.g, cell_count_of(part), size()), part);
  }

  constexpr id checked_root(id root) const {
    t.check(demand::peer, is_within(t.g, root, size()), communicator, 0, root, size());
    return root;
  }

  constexpr id checked_peer(id peer) const {
    t.check(demand::peer, is_less(t.g, peer, size()), communicator, 0, peer, size());
    return peer;
  }

  constexpr id checked_tag(id tag) const {
    t.check(demand::tag, is_within(t.g, tag, t.g.integer(largest_tag + 1)), 0, 0, tag, t.g.integer(largest_tag));
    return tag;
  }

  constexpr id is_somebody(id peer) const { return is_at_most(t.g, t.g.integer(0), peer); }

 private:
  // The index of the view's cell that is one step along `moved` from its first.
  constexpr list<id> index_after_step(const window& w, int rank, int moved) const {
    list<id> position;
    for (int axis = 0; axis < rank; ++axis) position.push(t.g.integer(axis == moved ? 1 : 0));
    return t.g.items(w.container_indices(t.g.tuple(position)));
  }

  constexpr void spell(const window& w, list<id>& words) const {
    const list<id> extents = t.g.items(w.extents()), origin = index_after_step(w, extents.size(), -1);
    words.push(t.g.integer(extents.size()));
    words.append(origin);
    for (int axis = 0; axis < extents.size(); ++axis) {
      words.push(extents[axis]);
      const list<id> next = index_after_step(w, extents.size(), axis);
      for (int along = 0; along < origin.size(); ++along) words.push(difference_of(t.g, next[along], origin[along]));
    }
  }
};

}  // namespace sdfgxx::detail
