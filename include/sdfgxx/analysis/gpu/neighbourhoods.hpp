// The arrays that each iteration of a band reads at several fixed distances from its own position.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

// nvcc cannot move a struct that has both a list and an array in a constant evaluation.
template <std::integral T>
struct by_range {
  T items[max_band]{};

  constexpr T& operator[](int range) { return items[range]; }
  constexpr T operator[](int range) const { return items[range]; }
};

struct neighbourhood {
  id container = 0;
  list<id> reads{};
  // For each range of the band: the axis that it moves, or -1, and the least and greatest constant in that position.
  by_range<int> axis{};
  by_range<int64_t> low{}, high{};

  constexpr int64_t halo(int range) const { return high[range] - low[range]; }
};

class neighbourhood_finder {
 public:
  constexpr neighbourhood_finder(sdfg& graph, const list<id>& band)
      : g(graph), band_(band), level_(graph.level_of(graph.at(band[0]).value)) {}

  // Only reads that every iteration makes count, so that the box around them all lies inside the array.
  constexpr list<neighbourhood> find() {
    id_set written;
    for (id s = g.at(band_.back()).body; s != 0; s = g.at(s).next) {
      const statement& own = g.at(s);
      if (own.kind == act::read && !written.contains(g.owner(own.container))) add(s);
      if (own.kind != act::read) written.insert(effects_of(g, s).writes);
    }
    list<neighbourhood> worthwhile;
    for (const neighbourhood& own : found_)
      if (own.reads.size() >= fewest_reads) worthwhile.push(own);
    return worthwhile;
  }

 private:
  static constexpr int fewest_reads = 5;
  static constexpr int64_t widest_halo = 16;

  constexpr void add(id s) {
    const statement read = g.at(s);
    const container& c = g.containers[read.container];
    if (c.depth > level_ || c.type == scalar::boolean) return;
    for (neighbourhood& known : found_)
      if (known.container == read.container && joins(known, read.index)) return void(known.reads.push(s));
    neighbourhood fresh{read.container, {&s, 1}};
    if (place_ranges(read.index, fresh)) found_.push(fresh);
  }

  constexpr bool place_ranges(id index, neighbourhood& into) {
    const list<id> positions = g.items(index);
    unsigned taken = 0;
    for (int range = 0; range < band_.size(); ++range) {
      const id counter = g.at(band_[range]).value;
      into.axis[range] = -1;
      for (int axis = 0; axis < positions.size(); ++axis) {
        if ((g[positions[axis]].levels & g[counter].varies) == 0) continue;
        const bool follows = (g[difference_of(g, positions[axis], counter)].levels >> level_) == 0;
        if (!follows || into.axis[range] >= 0) return false;
        into.axis[range] = axis;
        into.low[range] = into.high[range] = constant_of(g, positions[axis]);
        taken |= 1U << axis;
      }
    }
    return taken != 0;
  }

  constexpr bool joins(neighbourhood& known, id index) const {
    const list<id> model = g.items(g.at(known.reads[0]).index);
    list<id> positions = g.items(index);
    int64_t low[max_band]{}, high[max_band]{};
    for (int range = 0; range < band_.size(); ++range) {
      const int axis = known.axis[range];
      if (axis < 0) continue;
      const int64_t at = constant_of(g, positions[axis]);
      const auto span = static_cast<uint64_t>(wrapping_add(wrapping_add(at, widest_halo), -known.low[range]));
      if (!differ_by_constant(g, positions[axis], model[axis]) || span > 2 * widest_halo) return false;
      low[range] = at < known.low[range] ? at : known.low[range];
      high[range] = at > known.high[range] ? at : known.high[range];
      if (high[range] - low[range] > widest_halo) return false;
      positions[axis] = model[axis];
    }
    for (int axis = 0; axis < model.size(); ++axis)
      if (positions[axis] != model[axis]) return false;
    for (int range = 0; range < band_.size(); ++range) {
      known.low[range] = low[range];
      known.high[range] = high[range];
    }
    return true;
  }

  sdfg& g;
  const list<id>& band_;
  int level_;
  list<neighbourhood> found_;
};

}  // namespace sdfgxx::detail
