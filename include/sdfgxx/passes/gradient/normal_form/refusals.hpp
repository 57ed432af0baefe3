// What a gradient cannot pass through.
#pragma once

#include "sdfgxx/analysis/gradient/activity.hpp"

namespace sdfgxx::detail {

constexpr void refuse_streams_and_gotos(sdfg& g) {
  for (const id s : g.everything(g.body)) {
    const statement own = g.at(s);
    if (own.stream != stream_use::none)
      g.report(fault::stream_in_gradient, own.where, g.containers[own.container].name);
    if (own.kind == act::jump && g.at(own.other).hint.name != 0)
      g.report(fault::goto_in_gradient, own.where, g.at(own.other).hint.name);
  }
}

// Host code runs once, so what it writes must outlive the list that it stands in, unless that is the outermost.
constexpr void refuse_host_writes(sdfg& g, const activity& flow) {
  id_set outermost;
  id_map views;
  for (const id s : g.everything(g.body))
    if (g.at(s).kind == act::bind) views.set(g.at(s).container, views[g.at(s).container] + 1);
  for (const id s : g.members(g.body))
    if (g.at(s).kind == act::declare) outermost.insert(g.at(s).container);
  for (const id s : g.everything(g.body)) {
    for (const call_buffer& buffer : buffers_of(g, g.at(s))) {
      const id c = viewed_by(g, buffer.container);
      const bool lasts = outermost.contains(c) || g.containers[c].is_argument();
      if (g.at(s).sends == message::none && buffer.is_written &&
          (flow.is_active(c) || !lasts || views[buffer.container] > 1))
        g.report(fault::call_in_gradient, g.at(s).where, g.containers[c].name);
    }
  }
}

}  // namespace sdfgxx::detail
