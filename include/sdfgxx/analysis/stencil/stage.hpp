// A stage of a stencil computation: the writes that one nest of maps makes to one place, with all that they need.
#pragma once

#include <type_traits>

#include "sdfgxx/analysis/interval.hpp"
#include "sdfgxx/ir/statement.hpp"
#include "sdfgxx/support/plain_array.hpp"

namespace sdfgxx::detail {

inline constexpr int max_stencil_axes = 4, max_stencil_stages = 32;

template <class T>
  requires std::is_trivially_copyable_v<T>
using by_axis = plain_array<T, max_stencil_axes>;

// Where a stage lies along one axis: at `start`, plus the counter of `map` if it has one. With no start, anywhere.
struct placement {
  id start = 0, map = 0;
};

// How far from its own position a stage reads or writes the cells of an owner.
struct footprint {
  id owner = 0;
  bool writes = false;
  by_axis<interval> gap{};
  unsigned wraps = 0;  // The axes on which it reaches round the end.
};

struct stencil_stage {
  id write = 0;   // The first.
  id window = 0;  // The one around it, if any.
  bool fills_buffer = false;
  list<id> maps{};      // Around its writes and outside any ordered loop, outermost first.
  list<id> accesses{};  // To what it shares with other stages.
  id_set statements{};
  by_axis<placement> along{};
  list<footprint> footprints{};
  by_axis<interval> halo{};  // How far beyond a tile it must fill its buffer.
};

// Why a pass must leave the statements alone.
struct obstacle {
  verdict kind = verdict::merged;
  id statement = 0, container = 0;

  constexpr explicit operator bool() const { return statement != 0; }
};

}  // namespace sdfgxx::detail
