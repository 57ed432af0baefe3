// Which arguments must be copied to a device, and which back.
#pragma once

#include "sdfgxx/analysis/gpu/storage.hpp"
#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

struct argument_transfer {
  id container = 0;
  bool in = false, out = false;
};

// One for each array argument that the program uses. An output that it writes only in part goes in too, so that the
// other cells keep their values.
constexpr list<argument_transfer> transfers_of(const sdfg& g) {
  id_set used, written;
  bool may_fail = false;
  for (const id s : g.everything(g.body)) {
    const statement& own = g.at(s);
    may_fail = may_fail || own.kind == act::check || own.kind == act::call;
    if (own.is_access()) used.insert(g.owner(own.container));
    if (own.is_write()) written.insert(g.owner(own.container));
    for (const call_buffer& buffer : buffers_of(g, own)) {
      used.insert(g.owner(buffer.container));
      if (buffer.is_written) written.insert(g.owner(buffer.container));
    }
  }
  list<argument_transfer> all;
  for (id c = 1; c < g.containers.size(); ++c) {
    const container& own = g.containers[c];
    if (own.is_array_argument() && used.contains(g.owner(c)))
      all.push({c, !own.is_overwritten || may_fail, !own.is_read_only() && written.contains(g.owner(c))});
  }
  return all;
}

constexpr int count_host_reads(const sdfg& g, id first) {
  int count = 0;
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    const container& from = g.containers[own.container];
    if (own.kind == act::read && lies_on_device(from)) ++count;
    if (own.kind != act::map) count += count_host_reads(g, own.body) + count_host_reads(g, own.otherwise);
  }
  return count;
}

constexpr int count_copies(const sdfg& g) {
  int count = count_host_reads(g, g.body);
  for (const argument_transfer& own : transfers_of(g)) count += (own.in ? 1 : 0) + (own.out ? 1 : 0);
  return count;
}

}  // namespace sdfgxx::detail
