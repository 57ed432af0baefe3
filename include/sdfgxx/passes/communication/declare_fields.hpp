// Gathers a grid's fields among the graph's openings, and refuses those that cannot be followed.
#pragma once

#include "sdfgxx/analysis/communication/fields.hpp"
#include "sdfgxx/analysis/communication/touches.hpp"

namespace sdfgxx::detail {

constexpr bool are_cut_alike(const sdfg& g, const field& a, const field& b) {
  for (int axis = 0; axis < a.axes; ++axis)
    if (a.along[axis] != b.along[axis]) return false;
  return g.containers[a.container].extents == g.containers[b.container].extents;
}

// Distributing a reference distributes all that it may stand for.
constexpr void declare_fields(sdfg& g, id distribute, field_table& fields, id_map& grid_of) {
  const statement own = g.at(distribute);
  field spread = field_in(g.nodes.begin(), own);
  const id named = spread.container;
  for (id c = 1; c < g.containers.size(); ++c) {
    const container array = g.containers[c];
    const bool is_meant = g.containers[named].kind == role::reference ? array.group == g.owner(named) : c == named;
    if (!is_meant || array.kind == role::reference) continue;
    spread.container = c;
    const bool is_unlike = fields.has(c) && !are_cut_alike(g, fields.of(c), spread);
    if (is_unlike || !is_known_at_entry(g, array.extents) || array.rank != g.containers[named].rank ||
        (grid_of[c] != 0 && grid_of[c] != own.container))
      return g.report(fault::bad_field, own.where, array.name);
    if (grid_of[c] != 0) continue;
    grid_of.set(c, own.container);
    g.containers[c].travels = true;
    statement declared = own;
    declared.value = g.prepend(g.integer(call_buffer{c, true}.code()), 0);
    declared.next = g.openings;
    fields.add(g.openings = g.add(declared));
  }
}

// An exchange may touch any message's cells while they are in flight.
constexpr void copy_messages_of_fields(sdfg& g, const field_table& fields) {
  for (const id s : g.everything(g.body))
    if (g.at(s).sends == message::send || g.at(s).sends == message::receive)
      g.at(s).keeps_copy = g.at(s).keeps_copy || fields.has(buffers_of(g, g.at(s))[0].container);
}

// The pass can follow a reference only from one whole field to another.
constexpr void check_references_to_fields(sdfg& g, id grid, const field_table& fields, const id_map& grid_of) {
  for (const id s : g.everything(g.body)) {
    const statement own = g.at(s);
    if (own.kind != act::bind || !fields.has(own.container) || g.containers[own.container].is_for_call) continue;
    const container source = g.containers[own.other];
    bool is_whole = own.value == g.containers[fields.of(own.other).container].extents;
    for (int axis = 0; axis < source.rank; ++axis)
      is_whole = is_whole && g.item(own.index, axis) == g.placeholder(axis);
    if (!is_whole || (source.kind != role::reference && grid_of[own.other] != grid))
      g.report(fault::bad_field, own.where, source.name);
  }
}

constexpr field_table declare_fields(sdfg& g, id grid, id_map& grid_of) {
  field_table fields(g, grid);
  for (const id s : g.everything(g.body))
    if (g.at(s).sends == message::distribute && g.at(s).container == grid) declare_fields(g, s, fields, grid_of);
  check_references_to_fields(g, grid, fields, grid_of);
  copy_messages_of_fields(g, fields);
  return fields;
}

}  // namespace sdfgxx::detail
