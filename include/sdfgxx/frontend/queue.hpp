// A stream without its C++ type. ir/streams.hpp says what it is in the graph.
#pragma once

#include "sdfgxx/frontend/window.hpp"

namespace sdfgxx::detail {

struct queue {
  tracer* owner = nullptr;
  id count = 0;  // The columns follow it.
  birth born{};

  constexpr id column(int field) const { return count + 1 + field; }

  constexpr tracer& used_at(place where) const {
    owner->last_place = where;
    owner->require_alive(born);
    return *owner;
  }

  // Elements can leave only where no other iteration may be pushing.
  constexpr tracer& emptied_at(place where) const {
    tracer& t = used_at(where);
    if (t.outermost_map(born.scope) != 0) t.fail(fault::shared_stream, t.g.containers[count].name);
    return t;
  }

  constexpr id size() const { return cell{owner, count}.read(); }

  // Returns the slot of an element that comes or goes.
  constexpr id claim(stream_use use) const {
    sdfg& g = owner->g;
    const id step = g.integer(use == stream_use::push ? 1 : -1), sum = operator_for(g, op::add, scalar::i64);
    return owner->ask({.kind = act::accumulate, .container = count, .value = step, .combine = sum, .stream = use});
  }

  constexpr statement access(act kind, int field, id slot, stream_use use, id stored = 0) const {
    const id at = owner->g.prepend(slot, 0);
    return {.kind = kind, .container = column(field), .index = at, .value = stored, .stream = use, .in_bounds = true};
  }

  constexpr void push(const id* fields, int size) const {
    const id slot = claim(stream_use::push), capacity = owner->g.extent(column(0), 0);
    owner->check(demand::capacity, is_less(owner->g, slot, capacity), count, 0, slot, capacity);
    for (int field = 0; field < size; ++field)
      owner->emit(access(act::store, field, slot, stream_use::push, fields[field]));
  }

  constexpr id drain(const window* const* arrays, int fields) const {
    tracer& t = *owner;
    const progression held{.count = size()};
    for (int field = 0; field < fields; ++field) {
      const window& to = *arrays[field];
      if (to.is_expression) return t.fail(fault::write_to_expression), held.count;
      const id room = t.g.item(to.extents(), 0);
      t.check(demand::drain, is_at_most(t.g, held.count, room), to.container, 0, held.count, room, !to.whole, count);
    }
    loop_nest copy(t, act::map, &held, 1);
    for (int field = 0; field < fields; ++field) {
      const id moved = t.ask(access(act::read, field, t.g[copy.indices()].a, stream_use::none));
      const cell to = arrays[field]->at(copy.indices());
      to.store(cast_to(t.g, t.g.containers[to.container].type, moved));
    }
    copy.close();
    cell{owner, count}.store(t.g.integer(0));
    return held.count;
  }
};

constexpr queue declare_queue(tracer& t, id name, id capacity, const scalar* types, int fields) {
  const id count = declare_variable(t, scalar::i64, t.g.integer(0)).container;
  t.g.containers[count].name = name;
  for (int field = 0; field < fields; ++field) {
    const id column = declare_array(t, role::transient, types[field], name, t.g.prepend(capacity, 0)).container;
    t.g.containers[column].is_column = true;
  }
  t.g.has_streams = true;
  return {&t, count, t.now()};
}

}  // namespace sdfgxx::detail
