// Runs the interior of a stencil while its ghost cells travel. The map goes into a loop over parts, the interior first
// and then the edges that have a neighbour, so its code is there only once.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/communication/fields.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/passes/communication/overlap_messages.hpp"

namespace sdfgxx::detail {

class exchange_splitter {
 public:
  constexpr exchange_splitter(sdfg& graph, id wait, id map)
      : g(graph),
        wait_(wait),
        grid_(g.at(wait).container),
        fields_(graph, grid_),
        band_(band_of(graph, map)),
        cuts_(band_.size()),
        level_(g.level_of(g.at(map).value)) {}

  constexpr bool applies() {
    const convoy arriving(g, wait_);
    for (const id s : g.tree(band_[0])) {
      const statement own = g.at(s);
      if (own.heads != purpose::none || own.kind == act::bind || own.stream != stream_use::none) return false;
      if (own.is_loop() && g.level_of(own.value) + 2 * max_grid_axes >= max_depth) return false;
      if (own.is_access() && arriving.does.touches(g.owner(own.container)) && !find_cuts(own)) return false;
    }
    return parts() > 1;
  }

  // Returns the loop.
  constexpr id split() {
    const id part = g.counter(level_, g.integer(parts()));
    rewriter rewrite(g);
    for (int p = 0, first_edge = 1; p < band_.size(); ++p) {
      const id old = g.at(band_[p]).value, count = g.count_of(old);
      const span own = cuts_[p].grid_axis < 0 ? span{g.integer(0), count} : span_in(part, first_edge, count, cuts_[p]);
      const id counter = g.counter(level_ + 1 + p, own.count);
      rewrite.replace(old, sum_of(g, own.begin, counter));
      g.at(band_[p]).value = counter;
      first_edge += cuts_[p].grid_axis < 0 ? 0 : 2;
    }
    rewrite.update_list(g.at(band_.back()).body, level_ + 1 + band_.size());
    g.at(band_[0]).next = wait_;
    g.at(wait_).next = 0;
    g.notes.push({verdict::split_at_exchange, band_[0], wait_});
    return g.add(
        {.kind = act::loop, .value = part, .body = band_[0], .heads = purpose::parts, .where = g.at(band_[0]).where});
  }

 private:
  struct cut {
    int grid_axis = -1, low = 0, high = 0;  // So many iterations at each end may touch ghost cells.
  };

  struct span {
    id begin = 0, count = 0;
  };

  constexpr int parts() const {
    int count = 1;
    for (const cut& own : cuts_) count += own.grid_axis < 0 ? 0 : 2;
    return count;
  }

  // With no guard taken into account, an index that moves with a counter is clear of ghost cells once that has moved on
  // by its reach.
  constexpr bool find_cuts(const statement& access) {
    const field& spread = fields_.of(access.container);
    prover proof(g);
    for (int axis = 0; axis < spread.axes; ++axis) {
      const field_axis along = spread.along[axis];
      const int low = along.low == 0 ? 0 : fields_.reach(proof, access.container, access.index, axis, -1);
      const int high = along.high == 0 ? 0 : fields_.reach(proof, access.container, access.index, axis, 1);
      if (low + high == 0) continue;
      cut* const own = cut_along(g.item(access.index, along.axis));
      if (own == nullptr || low > along.low || high > along.high || (own->grid_axis >= 0 && own->grid_axis != axis))
        return false;
      *own = {axis, low > own->low ? low : own->low, high > own->high ? high : own->high};
    }
    return true;
  }

  constexpr cut* cut_along(id position) {
    for (int p = 0; p < band_.size(); ++p) {
      const id counter = g.at(band_[p]).value, rest = difference_of(g, position, counter);
      if ((g[rest].levels & g[counter].varies) == 0) return cuts_.begin() + p;
    }
    return nullptr;
  }

  // The range is whole for the edges of earlier ranges, and cut to its interior for those of later ones.
  constexpr span span_in(id part, int first_edge, id count, const cut& own) {
    const id zero = g.integer(0), whole = at_least(g, count, 0);
    const id low = lesser_of(g, scaled(g, has_neighbour(g, grid_, own.grid_axis, -1), own.low), whole);
    const id high = greater_of(g, sum_of(g, whole, has_neighbour(g, grid_, own.grid_axis, 1), -own.high), low);
    const auto choose = [&](id before, id at_low, id at_high, id inside) {
      const auto when = [&](id holds, id a, id b) { return make(g, op::select, scalar::i64, holds, a, b); };
      const id is_before = is_within(g, shifted(g, part, -1), g.integer(first_edge - 1));
      id chosen = when(is_before, before, inside);
      chosen = when(is_equal(g, part, g.integer(first_edge + 1)), at_high, chosen);
      return sealed_extreme(g, op::max, when(is_equal(g, part, g.integer(first_edge)), at_low, chosen), zero);
    };
    const id begin = choose(zero, zero, high, low), after = difference_of(g, whole, high);
    return {begin, choose(whole, low, after, difference_of(g, high, low))};
  }

  sdfg& g;
  id wait_, grid_;
  field_table fields_;
  list<id> band_;
  list<cut> cuts_;
  int level_;
};

constexpr id split_at_exchanges_in(sdfg& g, id first) {
  list<id> members = g.members(first), exchanges;
  for (int i = 0; i < members.size(); ++i) {
    const id s = members[i];
    if (g.at(s).kind != act::map) g.change_lists(s, [&](id inner) { return split_at_exchanges_in(g, inner); });
    if (g.at(s).sends == message::exchange) exchanges.push(g.at(s).other);
    if (g.at(s).sends != message::wait || !exchanges.contains(g.at(s).other)) continue;
    const convoy waiting(g, s);
    for (int j = i + 1; j < members.size(); ++j) {
      const convoy next(g, members[j]);
      if (next.does.fixed || next.starts) break;
      if (!waiting.is_tied_to(next)) continue;
      if (g.at(members[j]).kind != act::map) break;
      exchange_splitter splitter(g, s, members[j]);
      if (!splitter.applies()) break;
      members[j] = splitter.split();
      members[i] = g.add({});
      break;
    }
  }
  return g.chain(members);
}

constexpr void split_at_exchanges(sdfg& g) {
  if (g.requests != 0 && g.overlaps) g.body = split_at_exchanges_in(g, g.body);
}

}  // namespace sdfgxx::detail
