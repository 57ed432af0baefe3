// What a value is, as one formula of the cells that it comes from, however the program spread it over statements.
// A cell is an op::recalled: `a` is its index, `b` the iteration of the loops still open, and `immediate` its version.
#pragma once

#include <bit>

#include "sdfgxx/analysis/provenance.hpp"
#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

// Calls `visit` with each cell that `formula` reads, and with whether a branch guards it.
template <callable<id, bool> Visit>
constexpr void for_each_recalled(const sdfg& g, id formula, const Visit& visit, bool guarded = false) {
  const node n = g[formula];
  if (!n.data || n.kind <= op::placeholder) return;
  if (n.kind == op::recalled) visit(formula, guarded);
  for_each_recalled(g, n.a, visit, guarded);
  for_each_recalled(g, n.b, visit, guarded || n.kind == op::guarded);
  for_each_recalled(g, n.c, visit, guarded || n.kind == op::guarded);
}

constexpr int version_in(const sdfg& g, id cell) { return static_cast<int>(g[cell].immediate & INT32_MAX); }

// Whether several loops move one axis, so that neighbouring iterations read the same cells.
constexpr bool is_window(const sdfg& g, id index) {
  for (; index != 0; index = g[index].b)
    if (std::popcount(g[g[index].a].varies) > 1) return true;
  return false;
}

// A cell that one loop accumulated: `start`, combined with `term` for each value of `counter`.
struct opened_pile {
  id combine = 0, start = 0, counter = 0, term = 0;
};

// How far to look through transients. Variables are always looked through.
enum class sight : std::uint8_t {
  variables,
  producers,   // Those that are cheap, and that nothing else needs.
  everything,  // Up to the reductions.
};

class recaller {
 public:
  // Values that are at hand outside the loop at level `boundary` around `site` stay as they are.
  constexpr recaller(sdfg& graph, const provenance& versions, id site, int boundary)
      : g(graph), versions_(versions), site_(site), boundary_(boundary) {}

  // A value as the statement `s` sees it; none if it is too large, or depends on what a fetch gave.
  constexpr id recall(id n, id s, sight reach) { return recall_in(n, versions_.counters_around(s, g), reach); }

  // Whether the formula gives the same anywhere in `s`.
  constexpr bool can_read_in(id formula, id s) const {
    bool lasts = formula != 0;
    for_each_recalled(g, formula,
                      [&](id cell, bool) { lasts = lasts && versions_.lasts_through(version_in(g, cell), s); });
    return lasts;
  }

  // A cell or a result that serves at the site in place of a formula that was recalled, or none.
  constexpr id cell_holding(id formula) const { return holders_[formula]; }

  // Empty unless exactly one loop piled up the cell. Its counter gets the given level.
  constexpr opened_pile open(id cell, int level, sight reach) {
    const node n = g[cell];
    if (n.kind != op::recalled || versions_[version_in(g, cell)].kind != origin::piled) return {};
    const version_of_cells version = versions_[version_in(g, cell)];
    const statement own = g.at(version.statement);
    opened_pile pile{own.combine};
    const id iteration = iteration_writing(version, n.a, n.b, level, &pile.counter);
    if (pile.counter == 0 || iteration == 0) return {};
    pile.term = recall_in(own.value, iteration, reach);
    pile.start = look(own.container, version.before, n.a, iteration, reach);
    return pile.term != 0 && pile.start != 0 ? pile : opened_pile{};
  }

 private:
  static constexpr int max_steps = 300, max_weight = 200, max_producer_weight = 64;

  constexpr id recall_in(id n, id iteration, sight reach) {
    fuel_ = max_steps;
    const id formula = translate(n, iteration, reach);
    return g[formula].weight <= max_weight ? formula : 0;
  }

  constexpr id translate(id n, id iteration, sight reach) {
    const node own = g[n];
    if (own.levels == 0 && !own.data) return n;
    if (own.kind == op::counter) return g.item(iteration, static_cast<int>(own.immediate));
    if (own.kind == op::result) return translate_read(n, iteration, reach);
    if (own.kind <= op::placeholder) return n;
    if (own.data && --fuel_ < 0) return 0;
    id operands[] = {own.a, own.b, own.c};
    for (id& operand : operands)
      if (operand != 0 && (operand = translate(operand, iteration, reach)) == 0) return 0;
    if (operands[0] == own.a && operands[1] == own.b && operands[2] == own.c) return n;
    return remake(g, own, operands[0], operands[1], operands[2]);
  }

  constexpr id translate_read(id result, id iteration, sight reach) {
    const auto s = static_cast<id>(g[result].immediate);
    if ((g[result].levels >> boundary_) != 0 || !versions_.is_in_scope(s, site_))
      return cell_read_by(s, iteration, reach);
    if (reach != sight::everything || !g.containers[g.at(s).container].is_scratch()) return result;
    const id value = cell_read_by(s, iteration, reach);
    if (value != 0) holders_.set(value, result);
    return value != 0 ? value : result;
  }

  constexpr id cell_read_by(id s, id iteration, sight reach) {
    const statement own = g.at(s);
    const id index = own.index != 0 ? translate(own.index, iteration, sight::variables) : 0;
    if (own.kind != act::read || (index == 0 && own.index != 0)) return 0;
    return look(own.container, versions_.seen_by(s), index, iteration, reach);
  }

  constexpr id look(id c, int seen, id index, id iteration, sight reach) {
    const version_of_cells version = versions_[seen];
    list<id> open = g.items(iteration);
    open.truncate(version.open);
    const id still_open = g.tuple(open);
    const id cell =
        g.intern({op::recalled, g.containers[c].type, index, still_open, 0, int64_t{c} << 32 | seen, 0, 0, true});
    if (version.kind != origin::stored && version.kind != origin::chosen) return cell;
    const bool is_optional =
        reach != sight::everything && g.containers[c].rank > 0 && versions_.lasts_through(seen, site_);
    if (is_optional && (reach == sight::variables || versions_.reads_of(c) > 1 || is_window(g, index))) return cell;
    const id value = value_written(c, version, index, still_open, reach);
    if (value != 0 && reach == sight::everything && versions_.lasts_through(seen, site_) && is_whole(c, index))
      holders_.set(value, cell);
    const bool serves = !is_optional || (g[value].weight <= max_producer_weight && can_read_in(value, site_));
    return value != 0 && serves ? value : cell;
  }

  constexpr bool is_whole(id c, id index) const {
    for (int axis = 0; index != 0; index = g[index].b, ++axis)
      if (g[g[index].a].kind != op::counter || g.count_of(g[index].a) != without_clamp(g, g.extent(c, axis)))
        return false;
    return true;
  }

  constexpr id value_written(id c, const version_of_cells& version, id index, id still_open, sight reach) {
    const id iteration = iteration_writing(version, index, still_open, 0, nullptr);
    if (iteration == 0 || --fuel_ < 0) return 0;
    const id value = translate(g.at(version.statement).value, iteration, reach);
    if (version.kind == origin::stored || value == 0) return value;
    const id taken = look(c, version.taken, index, iteration, reach);
    const id otherwise = look(c, version.before, index, iteration, reach);
    return g.intern({op::guarded, g.containers[c].type, value, taken, otherwise, 0, 0, 0, true});
  }

  // The iteration that wrote the cell, and one more item so that it is never empty; none if there may be no such.
  constexpr id iteration_writing(const version_of_cells& version, id index, id still_open, int level, id* summed) {
    list<id> iteration = g.items(still_open);
    const list<id> counters = g.items(versions_.counters_around(version.statement, g));
    for (int l = version.open; l < counters.size(); ++l) {
      const id count = translate(g.count_of(counters[l]), g.tuple(iteration), sight::variables);
      int axis = 0;
      id written = version.index;
      for (; written != 0 && g[written].a != counters[l]; written = g[written].b) ++axis;
      if (count == 0 || (written == 0 && (summed == nullptr || *summed != 0))) return 0;
      const id position = written != 0 ? g.item(index, axis) : * summed = g.counter(level, count);
      const bool fills_axis =
          written != 0 && g.count_of(counters[l]) == without_clamp(g, g.extent(version.container, axis));
      if (!fills_axis && (g[position].kind != op::counter || g.count_of(position) != count)) return 0;
      iteration.push(position);
    }
    iteration.push(g.integer(0));
    const id found = g.tuple(iteration);
    return version.index == 0 || translate(version.index, found, sight::variables) == index ? found : 0;
  }

  sdfg& g;
  const provenance& versions_;
  id site_;
  int boundary_;
  int fuel_ = 0;
  id_map holders_;
};

}  // namespace sdfgxx::detail
