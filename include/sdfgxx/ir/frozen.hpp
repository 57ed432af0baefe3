// A graph in fixed arrays. Memory from new[] cannot outlive a constant evaluation, so this is what passes between them.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// Keeps the size of a list even where it has no room for the items, so that a second try can be exact.
template <class T, int Room>
struct frozen_list {
  int size = 0;
  T items[unsigned{Room} + 1]{};

  constexpr explicit frozen_list(const list<T>& from) : size(from.size()) {
    const T* const source = from.begin();
    if (fits())
      for (int i = 0; i < size; ++i) items[i] = source[i];
  }
  constexpr bool fits() const { return size <= Room; }
  constexpr const T& operator[](int i) const { return items[i]; }
  constexpr list<T> thaw(int spare = 0) const { return {items, size, spare}; }
};

struct sdfg_sizes {
  int nodes, buckets, statements, containers, text, numbers, foreign, equations, notes;

  // Enough for most passes to work in.
  constexpr sdfg_sizes roomier() const {
    return {2 * nodes + 256,
            nodes > buckets ? 8 * buckets : buckets,
            2 * statements + 128,
            2 * containers + 32,
            text,
            numbers,
            foreign,
            equations + 16,
            notes + statements / 2 + 16};
  }
};

// A graph's tables, whatever their sizes.
struct sdfg_view : sdfg_roots {
  const node* nodes;
  const statement* statements;
  const container* containers;
  const char* text;
  const equation* equations;
  int container_count, equation_count;

  const char* name_of(id c) const { return text + containers[c].name; }
};

inline sdfg_view view_of(const sdfg& g) {
  return {g,
          g.nodes.begin(),
          g.statements.begin(),
          g.containers.begin(),
          g.text.begin(),
          g.equations.begin(),
          g.containers.size(),
          g.equations.size()};
}

template <sdfg_sizes Room>
struct frozen_sdfg : sdfg_roots {
  frozen_list<node, Room.nodes> nodes;
  frozen_list<id, Room.buckets> buckets;
  frozen_list<statement, Room.statements> statements;
  frozen_list<container, Room.containers> containers;
  frozen_list<char, Room.text> text;
  frozen_list<number, Room.numbers> numbers;
  frozen_list<foreign_code, Room.foreign> foreign;
  frozen_list<equation, Room.equations> equations;
  frozen_list<note, Room.notes> notes;

  constexpr explicit frozen_sdfg(const sdfg& g)
      : sdfg_roots(g),
        nodes(g.nodes),
        buckets(g.buckets),
        statements(g.statements),
        containers(g.containers),
        text(g.text),
        numbers(g.numbers),
        foreign(g.foreign),
        equations(g.equations),
        notes(g.notes) {}

  constexpr sdfg_sizes sizes() const {
    return {nodes.size,   buckets.size, statements.size, containers.size, text.size,
            numbers.size, foreign.size, equations.size,  notes.size};
  }

  constexpr bool fits() const {
    return nodes.fits() && buckets.fits() && statements.fits() && containers.fits() && text.fits() && numbers.fits() &&
           foreign.fits() && equations.fits() && notes.fits();
  }

  constexpr sdfg thaw() const {
    return {{nodes.thaw(nodes.size / 4 + 32), buckets.thaw()},
            *this,
            statements.thaw(16),
            containers.thaw(),
            text.thaw(),
            numbers.thaw(),
            foreign.thaw(),
            equations.thaw(),
            notes.thaw()};
  }

  constexpr sdfg_view view() const {
    return {*this,      nodes.items,     statements.items, containers.items,
            text.items, equations.items, containers.size,  equations.size};
  }
};

}  // namespace sdfgxx::detail
