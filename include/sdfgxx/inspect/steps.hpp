// Cuts a list of statements into the steps that a dataflow graph shows, and finds what each one touches.
#pragma once

#include <map>

#include "sdfgxx/inspect/code/operands.hpp"
#include "sdfgxx/ir/message.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail::show {

SDFGXX_COLD inline bool are_plainly_apart(const sdfg& g, const statement& a, const statement& b) {
  if (a.container != b.container) return false;
  for (id p = a.index, q = b.index; p != 0; p = g[p].b, q = g[q].b)
    if (g[p].a != g[q].a && differ_by_constant(g, g[p].a, g[q].a)) return true;
  return false;
}

// Accesses in a row make one tasklet, until one must wait for a write of another, as `must_wait(write, access)` says.
// Any other statement is a step by itself. Checks are left out.
template <callable<const statement&, const statement&> MustWait>
SDFGXX_COLD std::vector<ids> steps_of(const sdfg& g, const ids& statements, const MustWait& must_wait) {
  constexpr std::size_t most_writes = 64;
  std::vector<ids> steps;
  ids writes;
  bool is_open = false;
  for (const id s : statements) {
    const statement& own = g.at(s);
    if (own.kind == act::check) continue;
    for (const id write : writes)
      if (g.owner(g.at(write).container) == g.owner(own.container) && must_wait(g.at(write), own)) is_open = false;
    if (!is_open || !own.is_access() || writes.size() == most_writes) {
      steps.emplace_back();
      writes.clear();
    }
    steps.back().push_back(s);
    if (own.is_write()) writes.push_back(s);
    is_open = own.is_access();
  }
  return steps;
}

struct array_use {
  ids reads, writes;  // Statements.
};

// By container, for those that the statements do not declare themselves.
SDFGXX_COLD inline std::map<id, array_use> outer_uses_of(const sdfg& g, const ids& roots) {
  std::map<id, array_use> uses;
  const ids all = trees_of(g, roots);
  for (const id s : all) {
    const statement& own = g.at(s);
    if (own.is_access()) (own.is_write() ? uses[own.container].writes : uses[own.container].reads).push_back(s);
    for (const call_buffer& buffer : buffers_of(g, own))
      (buffer.is_written ? uses[buffer.container].writes : uses[buffer.container].reads).push_back(s);
  }
  for (const id s : all)
    if (g.at(s).kind == act::declare) uses.erase(g.at(s).container);
  return uses;
}

// The results that the statements use but do not give.
SDFGXX_COLD inline ids outer_results_of(const sdfg& g, const ids& roots) {
  const ids all = trees_of(g, roots);
  id_set given;
  for (const id s : all) given.insert(g.at(s).result);
  ids used = parts_of(g, formulas_of(g, all));
  std::erase_if(used, [&](id n) { return g[n].kind != op::result || given.contains(n); });
  return used;
}

// The least or the greatest that an index can be, over the loops from level `depth` on. None if that is not plain.
SDFGXX_COLD inline id extreme_index(sdfg& g, id index, int depth, bool greatest) {
  while (index != 0 && (g[index].varies >> depth) != 0) {
    id counter = 0;
    for (const id n : parts_of(g, {index}))
      if (g[n].kind == op::counter && (counter == 0 || g.level_of(n) > g.level_of(counter))) counter = n;
    const id slope = g[index].data || g[index].type != scalar::i64 ? 0 : slope_of(g, index, counter);
    if (!g.is_constant(slope) || g.is_constant(slope, 0)) return 0;
    const id end = (g[slope].immediate > 0) == greatest ? shifted(g, g.count_of(counter), -1) : g.integer(0);
    index = sum_of(g, index, difference_of(g, end, counter), g[slope].immediate);
  }
  return (g[index].data && (g[index].levels >> depth) != 0) ? 0 : index;
}

// Both ends belong to it. With no ends, it is the whole axis.
struct stretch_of_axis {
  id first = 0, last = 0;
};

SDFGXX_COLD inline stretch_of_axis stretch_of(sdfg& g, const ids& accesses, int axis, int depth) {
  stretch_of_axis all;
  for (const id s : accesses) {
    const id index = g.at(s).is_access() ? g.item(g.at(s).index, axis) : 0;
    const id first = extreme_index(g, index, depth, false), last = extreme_index(g, index, depth, true);
    if (first == 0 || last == 0) return {};
    if (all.first == 0) all = {first, last};
    if (!differ_by_constant(g, first, all.first) || !differ_by_constant(g, last, all.last)) return {};
    if (constant_of(g, first) < constant_of(g, all.first)) all.first = first;
    if (constant_of(g, last) > constant_of(g, all.last)) all.last = last;
  }
  return all;
}

}  // namespace sdfgxx::detail::show
