// The streams that a CPU kernel's workers reach through batches of their own, and not element by element.
#pragma once

#include "sdfgxx/ir/streams.hpp"

namespace sdfgxx::detail {

struct batched_stream {
  id count = 0;
  id check = 0;  // Of its capacity, if it can overflow.
  bool is_consumed = false;
  bool is_measured = false;
  list<id> columns{};
};

constexpr void note_use(const sdfg& g, id s, batched_stream& stream) {
  const statement& own = g.at(s);
  if (stream_of(g, own) != stream.count) {
    stream.is_measured = stream.is_measured || (own.is_access() && own.container == stream.count);
  } else if (own.kind == act::check) {
    stream.check = s;
  } else if (own.kind == act::accumulate) {
    stream.is_consumed = stream.is_consumed || own.stream == stream_use::take;
  } else if (!stream.columns.contains(own.container)) {
    stream.columns.push(own.container);
  }
}

// Where the kernel looks at the size of a stream that it fills, each push has to count at once.
constexpr list<batched_stream> batched_streams_of(const sdfg& g, id map) {
  list<batched_stream> batched;
  if (!g.has_streams) return batched;
  const list<id> all = g.tree(map);
  id_set seen;
  for (const id s : all) {
    const id count = stream_of(g, g.at(s));
    if (count == 0 || seen.contains(count) || g.containers[count].depth > g.level_of(g.at(map).value)) continue;
    seen.insert(count);
    batched_stream stream{count};
    for (const id other : all) note_use(g, other, stream);
    if (stream.is_consumed || !stream.is_measured) batched.push(stream);
  }
  return batched;
}

}  // namespace sdfgxx::detail
