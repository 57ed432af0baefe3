// Makes a sweep compute two rows, or two planes, at once, so that the cells which both read are loaded once.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

// The body must be short and straight, and the next row must share a good part of its reads.
constexpr bool gains_from_pairs(sdfg& g, id map) {
  constexpr int most_reads = 20;
  const list<id> band = band_of(g, map), body = g.members(g.at(band.back()).body);
  if (band.size() < 2 || body.size() > most_reads + 1) return false;
  rewriter next_row(g);
  next_row.replace(g.at(map).value, shifted(g, g.at(map).value, 1));
  int shared = 0;
  for (const id s : body) {
    const statement own = g.at(s);
    if (!own.is_access() || own.is_write() != (s == body.back())) return false;
    for (const id position : g.items(own.index))
      if (slope_of(g, position, g.at(band.back()).value) == 0) return false;
    const id index = next_row(own.index);
    for (const id other : body)
      if (index != own.index && g.at(other).index == index && g.at(other).container == own.container) ++shared;
  }
  return shared >= 2 && 4 * shared + 1 >= body.size();
}

// A cell that two iterations of a map read is written by neither, so the second may take the first's value.
constexpr void pair_rows(sdfg& g, id map) {
  const id row = g.at(map).value, rows = g.count_of(row), innermost = band_of(g, map).back();
  const int depth = g.level_of(g.at(innermost).value) + 1;
  const id pair = g.counter(g.level_of(row), parts_of(g, rows, g.integer(2)));
  const id second_row = shifted(g, scaled(g, pair, 2), 1);
  const list<id> body = g.members(g.at(innermost).body);
  list<statement> originals;
  for (const id s : body) originals.push(g.at(s));

  rewriter first(g), second(g);
  first.replace(row, scaled(g, pair, 2));
  first.update_list(body[0], depth);
  second.replace(row, second_row);
  list<id> copies;
  for (statement own : originals) {
    own.index = second(own.index);
    own.value = second(own.value);
    id known = 0;
    for (const id s : body)
      if (own.kind == act::read && g.at(s).container == own.container && g.at(s).index == own.index && known == 0)
        known = g.at(s).result;
    if (known != 0) {
      second.replace(own.result, known);
    } else {
      second.renew_result(copies[copies.push(g.add(own))], depth);
    }
  }
  const id exists = is_less(g, second_row, rows), copied = g.chain(copies);
  const id guard = g.add(
      {.kind = act::branch, .value = exists, .body = copied, .heads = purpose::second_row, .where = g.at(map).where});
  g.at(body.back()).next = guard;
  g.at(map).value = pair;
}

}  // namespace sdfgxx::detail
