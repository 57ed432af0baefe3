// How many edges each vertex of a directed graph is from a source. The graph is in compressed sparse rows.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

inline constexpr int unreached = 1 << 30;

constexpr void breadth_first(sx::graph& g) {
  auto V = g.symbol("V"), E = g.symbol("E");
  auto first_edge = g.input<int>("first_edge", V + 1), head = g.input<int>("head", E);
  auto source = g.scalar<int>("source");
  auto level = g.output<int>("level", V);
  auto frontier = g.stream<int>("frontier", V), found = g.stream<int>("found", V);
  auto depth = g.local<int>(0);

  // Of the edges that reach a vertex, only the first sees it unreached.
  auto explore = [&](sx::value<int> v, sx::index) {
    g.loop({first_edge(v), first_edge(v + 1)}, [&](sx::index e) {
      auto u = head(e);
      g.if_(level(u).fetch(depth, sx::min) == unreached, [&] { found.push(u); });
    });
  };
  auto go_deeper = [&] {
    depth += 1;
    g.consume(frontier, V, explore);
    g.consume(found, V, [&](sx::value<int> v, sx::index) { frontier.push(v); });
  };

  level = unreached;
  level(source) = 0;
  frontier.push(source);
  g.while_([&] { return frontier.size() > 0; }, go_deeper);
}
