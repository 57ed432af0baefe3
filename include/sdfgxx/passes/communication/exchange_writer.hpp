// Collects what one exchange wants, and writes its statements.
#pragma once

#include "sdfgxx/ir/halo.hpp"

namespace sdfgxx::detail {

class exchange_writer {
 public:
  id start = 0, wait = 0;
  bool is_forced = false;

  constexpr exchange_writer() = default;
  constexpr exchange_writer(sdfg& g, id grid, place where) {
    start = g.add(
        {.kind = act::call, .container = grid, .other = ++g.requests, .sends = message::exchange, .where = where});
    wait = g.add({.kind = act::call, .container = grid, .other = g.requests, .sends = message::wait, .where = where});
  }

  // `depths` is a formula for a ghost_depths.
  constexpr void want(id c, id depths, bool is_outdated) {
    int position = 0;
    while (position < wanted_.size() && wanted_[position].container != c) ++position;
    if (position == wanted_.size()) wanted_.push({c, false, {}});
    wish& own = wanted_[position];
    own.is_outdated = own.is_outdated || is_outdated;
    if (!own.depths.contains(depths)) own.depths.push(depths);
  }

  constexpr void write(sdfg& g, int edge_layers = 0) const {
    list<id> coded, words;
    for (const int number : {edge_layers, is_forced ? 1 : 0}) words.push(g.integer(number));
    for (const wish& own : wanted_) {
      coded.push(g.integer(call_buffer{own.container, true}.code()));
      for (const int number : {own.is_outdated ? 1 : 0, own.depths.size()}) words.push(g.integer(number));
      words.append(own.depths);
    }
    const id fields = g.tuple(coded), index = g.tuple(words);
    g.at(start).value = g.at(wait).value = fields;
    g.at(start).index = index;
  }

 private:
  struct wish {
    id container = 0;
    bool is_outdated = false;
    list<id> depths;
  };

  list<wish> wanted_;
};

// A statement that says something of fields, and has no wait.
constexpr id mark_on(sdfg& g, id grid, message kind, const list<id>& containers, place where, id request = 0) {
  list<id> coded;
  for (const id c : containers) coded.push(g.integer(call_buffer{c, kind == message::restore_corners}.code()));
  const id value = g.tuple(coded);
  return g.add({.kind = act::call, .container = grid, .value = value, .other = request, .sends = kind, .where = where});
}

}  // namespace sdfgxx::detail
