// A stream is a variable that counts its elements, and a column for each field that holds them at its front.
//
//   push:     slot = count.fetch(1); check(slot < capacity); column(slot) = field
//   consume:  map over workers { repeat { leave if the condition holds; slot = take; leave if slot < 0; body } }
//
// So a push means to every pass what it would if it were written by hand. Its `stream_use` only lets them do better.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// Older elements go first, which suits a search. Once a stream is half full and has less room left than this for each
// worker, the newest do, which keeps a recursion small.
inline constexpr int64_t room_for_recursion = 4096;

// The count of the stream that `s` is part of a push to or a take from, or none.
constexpr id stream_of(const sdfg& g, const statement& s) {
  if (s.kind == act::check) return s.about == demand::capacity ? s.container : 0;
  if (s.stream != stream_use::push && s.stream != stream_use::take) return 0;
  if (s.kind == act::accumulate) return s.container;
  const node& slot = g[g[s.index].a];
  return slot.kind == op::result && g.at(static_cast<id>(slot.immediate)).kind == act::accumulate
             ? g.at(static_cast<id>(slot.immediate)).container
             : 0;
}

// A stream promises no order, so these may change places.
constexpr bool push_to_same_stream(const sdfg& g, const statement& a, const statement& b) {
  return a.stream == stream_use::push && b.stream == stream_use::push && stream_of(g, a) != 0 &&
         stream_of(g, a) == stream_of(g, b);
}

}  // namespace sdfgxx::detail
