// Offers a whole product to a vendor's library, where nothing was fused to it. The library may decline at the call,
// because of sizes or strides, so the tasks stand by.
#pragma once

#include <utility>

#include "sdfgxx/passes/tile_product.hpp"

namespace sdfgxx::detail {

// Where the sums of a nest go, if it does nothing else.
struct plain_target {
  id container = 0, index = 0;
  bool overwrites = false;
};

constexpr plain_target plain_target_of(sdfg& g, const contraction& found) {
  const statement site = g.at(found.site);
  const bool is_held = g.containers[site.container].is_variable();
  const id zero = constant(g, g.containers[site.container].type, {});
  plain_target target;
  id sum = 0;  // What the variable holds at the end.
  for (id s = g.at(found.outputs.back()).body; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    const bool is_at_site = own.container == site.container && own.index == site.index;
    const bool hands_over = own.is_write() && sum != 0 && own.value == sum && own.result == 0 && own.next == 0 &&
                            (own.kind == act::store || own.combine == site.combine);
    if (own.kind == act::store && is_at_site && own.value == zero && own.next == found.sums[0]) {
      target.overwrites = true;
    } else if (own.kind == act::read && is_at_site && is_held && target.overwrites) {
      sum = own.result;
    } else if (hands_over) {
      return {own.container, own.index, own.kind == act::store};
    } else if (s != found.sums[0] && own.kind != act::declare) {
      return {};
    }
  }
  if (is_held || g.containers[site.container].depth > g.level_of(g.at(found.anchor).value)) return {};
  return {site.container, site.index, target.overwrites};
}

constexpr bool suits_a_library(sdfg& g, const contraction& found, const task_nest& nest) {
  if (!g.uses_blas || is_integer(g[found.left].type)) return false;
  if (found.outputs.size() != 2 || found.sums.size() != 1 || !found.is_of_matrices()) return false;
  if (band_of(g, found.anchor).size() != 2 || g.at(found.anchor).hint.schedule != schedule::automatic) return false;
  for (const id s : g.everything(g.at(found.sums[0]).body))
    if (s != found.site && g.at(s).kind != act::read) return false;
  return tile_product::is_plain(g, found.left, nest.rows + nest.depth) &&
         tile_product::is_plain(g, found.right, nest.depth + nest.columns);
}

// The product as one nest, in no list yet; none if it is not plain.
constexpr id library_nest(sdfg& g, const contraction& found) {
  task_nest nest(g, found);
  if (!suits_a_library(g, found, nest)) return 0;
  const plain_target target = plain_target_of(g, found);
  if (target.index == 0 || !moves_evenly(g, target.index, nest.rows + nest.columns)) return 0;
  builder code(g, g.level_of(g.at(found.anchor).value), g.at(found.anchor).where);
  return tile_product(g, nest, code)
      .multiply_into(
          target.container, [&](const list<id>&) { return nest.position(target.index); },
          {nest.rows, nest.columns, nest.depth}, found.left, found.right, target.overwrites);
}

// The condition never holds. Only a target that knows what the branch is for takes its first side.
constexpr void offer_to_library(sdfg& g, id nest, id tasks) {
  statement fallback = g.at(tasks);
  const id next = std::exchange(fallback.next, 0), otherwise = g.add(fallback);
  const id never = is_less(g, thread_count(g), g.integer(0));
  g.at(tasks) = {.kind = act::branch,
                 .value = never,
                 .next = next,
                 .body = nest,
                 .otherwise = otherwise,
                 .heads = purpose::library,
                 .where = fallback.where};
}

}  // namespace sdfgxx::detail
