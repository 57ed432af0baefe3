// The containers' cells, with a history of each one that can be written.
#pragma once

#include "sdfgxx/runtime/messages.hpp"
#include "sdfgxx/runtime/messenger.hpp"
#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/targets/interpreter/race_detector.hpp"
#include "sdfgxx/targets/interpreter/values.hpp"

namespace sdfgxx::detail {

class checked_memory {
 public:
  race_detector races;

  checked_memory(const sdfg& graph, workspace& memory, value_table& values)
      : g(graph), memory_(memory), arrays_(memory.arrays.begin()), values_(values), shadows_(graph.containers.size()) {
    grow_to(memory_.workers, 1);
    for (id c = 1; c < g.containers.size(); ++c) {
      if (g.containers[c].kind == role::table) fill_table(c);
      if (g.containers[c].is_array_argument()) start_history(c, g.containers[c].kind != role::output);
    }
  }

  void declare(id c, bool in_map) {
    const container& own = g.containers[c];
    array_state& array = arrays_[c];
    array.bound = own.kind == role::reference ? binding::unbound : binding::writable;
    shape(c);
    if (own.kind == role::reference) return;
    list<block>& shared = in_map ? memory_.workers[0].blocks : memory_.blocks;
    grow_to(shared, own.block + 1);
    block& home = own.block >= 0 ? shared[own.block] : shadows_[c].own_block;
    array.data = own.persistent ? home.persistent(array, own.rank, bytes_of(own.type), g.text_of(own.name))
                                : home.scratch(array, own.rank, bytes_of(own.type), g.text_of(own.name));
    start_history(c, own.persistent);
  }

  void bind(const statement& s) {
    array_state array = arrays_[s.other];
    mapping map{shadows_[s.other].map.root};
    const position origin = probe(s, -1);
    for (int axis = 0; axis < g.containers[s.container].rank; ++axis) {
      const position next = probe(s, axis);
      array.extent[axis] = values_.integer(g.item(s.value, axis));
      array.stride[axis] = wrapping_add(next.offset, wrapping_multiply(origin.offset, -1));
      map.step[axis] = wrapping_add(next.history, wrapping_multiply(origin.history, -1));
    }
    array.data = cell_address(array.data, origin.offset, bytes_of(g.containers[s.other].type));
    map.origin = origin.history;
    arrays_[s.container] = array;
    shadows_[s.container].map = map;
  }

  void swap(id first, id second) {
    std::swap(arrays_[first], arrays_[second]);
    std::swap(shadows_[first].map, shadows_[second].map);
  }

  // The cell that the statement `s` accesses, once the access is known to be legal.
  void* access(id s) {
    const statement& own = g.at(s);
    int axis = 0;
    for (id index = own.index; index != 0; index = g[index].b, ++axis) {
      const int64_t at = values_.integer(g[index].a), extent = arrays_[own.container].extent[axis];
      if (at < 0 || at >= extent) fail(own, join({" is out of bounds: axis ", axis, " has extent ", extent}));
    }
    const position cell = locate(own.container, own.index);
    const id root = shadows_[own.container].map.root;
    if (has_history(root)) record(s, shadows_[root].cells[cell.history]);
    return cell_address(arrays_[own.container].data, cell.offset, bytes_of(g.containers[root].type));
  }

  // Host code may have written any cell that the reference reaches.
  void define_all(id reference) {
    for_each_history(shadows_[reference].map, arrays_[reference].extent, g.containers[reference].rank,
                     [](cell_history& cell) { cell.is_defined = true; });
  }

  SDFGXX_COMPACT void pass_on(const statement& start, const region& cells, bool is_written) {
    const mapping& whole = shadows_[cells.container].map;
    if (!has_history(whole.root)) return;
    mapping map{whole.root, whole.origin};
    for (int along = 0; along < g.containers[cells.container].rank; ++along) {
      map.origin += cells.origin[along] * whole.step[along];
      for (int axis = 0; axis < cells.rank; ++axis)
        if (cells.extent[axis] > 1) map.step[axis] += cells.step[axis][along] * whole.step[along];
    }
    for_each_history(map, cells.extent, cells.rank, [&](cell_history& cell) {
      if (!is_written && !cell.is_defined)
        refuse({"a cell of ", quoted_name(view_of(g), cells.container), " is sent, but was never written (",
                text_of(start.where), ")"});
      cell.is_defined = true;
    });
  }

 private:
  // From an array's indices to the histories of the container that owns its cells.
  struct mapping {
    id root = 0;
    int64_t origin = 0, step[max_rank]{};
  };

  struct shadow {
    mapping map;
    cell_history* cells = nullptr;
    block history_block, own_block;
  };

  struct position {
    int64_t offset = 0, history = 0;
  };

  // A stream's columns cannot be misused, and may be far larger than what they come to hold.
  bool has_history(id c) const { return !g.containers[c].is_read_only() && !g.containers[c].is_column; }

  void shape(id c) {
    for (int axis = 0; axis < g.containers[c].rank; ++axis)
      arrays_[c].extent[axis] = values_.integer(g.extent(c, axis));
    pack(arrays_[c], g.containers[c].rank, g.containers[c].column_major);
  }

  void fill_table(id c) {
    const container& table = g.containers[c];
    array_state& array = arrays_[c];
    shape(c);
    array.data = shadows_[c].own_block.scratch(array, 1, bytes_of(table.type), g.text_of(table.name));
    array.bound = binding::read_only;
    for (int i = 0; i < array.extent[0]; ++i)
      store_number(table.type, cell_address(array.data, i, bytes_of(table.type)), g.numbers[table.first_number + i]);
    start_history(c, true);
  }

  void start_history(id c, bool is_defined) {
    shadow& own = shadows_[c];
    own.map = {c};
    if (!has_history(c)) return;
    int64_t cells = 1;
    for (int axis = g.containers[c].rank - 1; axis >= 0; --axis) {
      own.map.step[axis] = cells;
      cells = wrapping_multiply(cells, arrays_[c].extent[axis]);
    }
    cell_history fresh;
    fresh.is_defined = is_defined;
    const container& declared = g.containers[c];
    void* const home = own.history_block.scratch(arrays_[c], declared.rank, sizeof fresh, g.text_of(declared.name));
    own.cells = static_cast<cell_history*>(home);
    for (int64_t cell = 0; cell < cells; ++cell) own.cells[cell] = fresh;
  }

  position locate(id c, id index) {
    position cell{0, shadows_[c].map.origin};
    for (int axis = 0; index != 0; index = g[index].b, ++axis) {
      const int64_t at = values_.integer(g[index].a);
      cell.offset = wrapping_add(cell.offset, wrapping_multiply(at, arrays_[c].stride[axis]));
      cell.history = wrapping_add(cell.history, wrapping_multiply(at, shadows_[c].map.step[axis]));
    }
    return cell;
  }

  // Where a bound view is, one step from its origin along `moved`.
  position probe(const statement& bind, int moved) {
    for (int axis = 0; axis < max_rank; ++axis) values_.set_placeholder(axis, {axis == moved ? 1 : 0, 0, 0});
    return locate(bind.other, bind.index);
  }

  template <callable<cell_history&> Visit>
  SDFGXX_COMPACT void for_each_history(mapping map, const int64_t* extents, int rank, const Visit& visit,
                                       int axis = 0) {
    if (axis == rank) return visit(shadows_[map.root].cells[static_cast<std::size_t>(map.origin)]);
    for (int64_t at = 0; at < extents[axis]; ++at, map.origin += map.step[axis])
      for_each_history(map, extents, rank, visit, axis + 1);
  }

  void record(id s, cell_history& cell) {
    const statement& own = g.at(s);
    if (own.kind != act::store && !cell.is_defined && !own.blind) fail(own, " is read, but was never written");
    if (const id other = races.touch(cell, s, own))
      fail(own, join({" is in a race with another iteration's access at line ", g.at(other).where.line}));
    cell.is_defined = cell.is_defined || own.is_write();
  }

  [[noreturn]] SDFGXX_COLD void fail(const statement& access, const std::string& what) {
    std::string cell;
    for (const id at : g.items(access.index)) cell += join({cell.empty() ? "cell (" : ", ", values_.integer(at)});
    refuse({cell, cell.empty() ? "" : ") of ", quoted_name(view_of(g), access.container), what, " (",
            text_of(access.where), ")"});
  }

  const sdfg& g;
  workspace& memory_;
  array_state* arrays_;
  value_table& values_;
  list<shadow> shadows_;
};

}  // namespace sdfgxx::detail
