// Lists what the ranks compare when a call begins.
#pragma once

#include "sdfgxx/analysis/communication/doubts.hpp"

namespace sdfgxx::detail {

// `about` is the statement that needs it, and lends its line to the error.
constexpr void agree_on(sdfg& g, id communicator, id formula, agreement strength, id about) {
  if (g.is_constant(formula)) return;
  id last = 0;
  for (id s = g.openings; s != 0; last = s, s = g.at(s).next)
    if (g.at(s).value == formula && g.at(s).container == communicator && g.at(s).axis == static_cast<int>(strength))
      return;
  const id added = g.add({.kind = act::check,
                          .container = communicator,
                          .value = formula,
                          .other = static_cast<id>(g.at(about).sends),
                          .axis = static_cast<int>(strength),
                          .where = g.at(about).where});
  (last != 0 ? g.at(last).next : g.openings) = added;
}

// The rank stands for whatever may differ.
constexpr void agree_on(sdfg& g, id communicator, const doubt_finder& finder, doubts open, agreement strength,
                        id about) {
  if (open >= may_differ) return agree_on(g, communicator, g.parameter(rank_symbol(communicator)), strength, about);
  for (int i = 0; i < finder.assumptions.size(); ++i)
    if ((open >> i & 1) != 0) agree_on(g, communicator, finder.assumptions[i], strength, about);
}

// A collective that every call comes to refuses at once if its ranks differ. Any other may never be reached.
constexpr void agree_on_collectives(sdfg& g, id communicator, doubt_finder& finder) {
  const list<id> outermost = g.members(g.body);
  for (const id s : g.everything(g.body)) {
    const statement own = g.at(s);
    if (!is_collective(own.sends) || own.container != communicator) continue;
    const bool is_sure = finder.reaching(s) == 0 && outermost.contains(s);
    agree_on(g, communicator, finder, finder.reaching(s), agreement::hoped, s);
    const bool has_count = own.sends != message::barrier && own.sends != message::alltoallv;
    for (const id number : {g.item(own.index, 0), has_count ? cells_of(g, view_in(g, own, 0)) : g.integer(0)}) {
      if (is_sure && is_known_at_entry(g, number)) {
        agree_on(g, communicator, number, agreement::needed, s);
      } else {
        agree_on(g, communicator, finder, finder.about(number), agreement::hoped, s);
      }
    }
  }
}

}  // namespace sdfgxx::detail
