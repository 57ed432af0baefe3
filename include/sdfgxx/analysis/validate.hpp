// The faults that show only in the whole graph. Each is reported only where it is certain.
#pragma once

#include "sdfgxx/analysis/communication/flights.hpp"
#include "sdfgxx/analysis/races.hpp"
#include "sdfgxx/analysis/symbols.hpp"

namespace sdfgxx::detail {

constexpr void check_argument_names(sdfg& g) {
  list<id> names;
  for (const container& c : g.containers) {
    if (!c.is_argument()) continue;
    for (const id earlier : names)
      if (g.text_is(earlier, g.text_of(c.name))) g.report(fault::duplicate_name, c.where, c.name);
    names.push(c.name);
    for (const id extent : g.items(c.extents))
      if (g.is_constant(extent) && g[extent].immediate < 0) g.report(fault::negative_extent, c.where, c.name);
  }
}

constexpr void count_stores(const sdfg& g, const statement& s, id_set& stored) {
  if (s.kind == act::store) stored.insert(s.container);
  for (const call_buffer& buffer : buffers_of(g, s))
    if (buffer.is_written) stored.insert(buffer.container);
}

constexpr void check_read(sdfg& g, id read, place where, const id_set& stored) {
  const container& c = g.containers[read];
  const bool starts_undefined =
      ((c.kind == role::transient && !c.persistent) || c.kind == role::output) && c.group == 0;
  if (starts_undefined && !c.is_column && !stored.contains(read)) g.report(fault::unwritten_read, where, c.name);
}

// Where control comes back, a later store counts as an earlier one.
constexpr void count_later_stores(const sdfg& g, id first, id_set& stored) {
  for (const id s : g.everything(first)) count_stores(g, g.at(s), stored);
}

constexpr void check_reads(sdfg& g, id first, id_set& stored) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement own = g.at(s);
    if (own.kind == act::store || own.kind == act::call) {
      for (const call_buffer& buffer : buffers_of(g, own))
        if (!buffer.is_written && is_start(own.sends)) check_read(g, buffer.container, own.where, stored);
      count_stores(g, own, stored);
    } else if (own.is_access()) {
      check_read(g, own.container, own.where, stored);
    } else if (own.backward || own.kind == act::loop || own.kind == act::repeat) {
      count_later_stores(g, own.backward ? own.next : own.body, stored);
    }
    check_reads(g, own.body, stored);
    check_reads(g, own.otherwise, stored);
  }
}

// A write through references that can only ever name inputs.
constexpr void check_written_references(sdfg& g) {
  id_set bound, writable;
  for (const container& c : g.containers)
    if (c.group != 0 && c.kind != role::reference) (c.is_read_only() ? bound : writable).insert(c.group);
  for (const id s : g.everything(g.body)) {
    const container& c = g.containers[g.at(s).container];
    if (g.at(s).is_write() && bound.contains(c.group) && !writable.contains(c.group))
      g.report(fault::write_to_input, g.at(s).where, c.name);
  }
}

constexpr void validate(sdfg& g) {
  if (g.problem.kind != fault::none) return;
  check_argument_names(g);
  solve_symbols(g);
  check_written_references(g);
  id_set stored;
  check_reads(g, g.body, stored);
  race_finder(g).search(g.body);
  if (g.requests != 0) flight_checker(g).check_list(g.body, 0);
}

}  // namespace sdfgxx::detail
