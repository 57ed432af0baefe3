// The maps that become a GPU's kernels.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

constexpr void collect_kernels(const sdfg& g, id first, list<id>& into) {
  for (id s = first; s != 0; s = g.at(s).next) {
    if (g.at(s).kind == act::map) {
      into.push(s);
    } else {
      if (g.at(s).heads != purpose::library) collect_kernels(g, g.at(s).body, into);
      collect_kernels(g, g.at(s).otherwise, into);
    }
  }
}

constexpr list<id> kernels_of(const sdfg& g) {
  list<id> all;
  collect_kernels(g, g.body, all);
  return all;
}

}  // namespace sdfgxx::detail
