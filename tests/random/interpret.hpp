// Runs a graph that was made at run time.
#pragma once

#include "arguments.hpp"
#include "programs.hpp"

template <exact_number T>
sx::detail::sdfg prepared_graph(int seed) {
  sx::detail::sdfg g = sx::detail::trace([&](sx::graph& graph) { program_writer<T>(graph, seed).write(); });
  sx::detail::validate(g);
  if (g.problem.kind == sx::detail::fault::none) sx::detail::prepare(g, false);
  if (g.problem.kind != sx::detail::fault::none) throw sx::error(sentence_for(g.problem.kind));
  return g;
}

template <exact_number T>
random_arguments<T> interpret(const sx::detail::sdfg& g, random_arguments<T> arguments, bool column_major = false) {
  namespace detail = sx::detail;
  detail::workspace memory;
  detail::grow_to(memory.arrays, g.containers.size());
  detail::id next = 0;
  const auto enter = [&]<class Cell, int Rank>(sx::view<Cell, Rank> cells) {
    while (!g.containers[next].is_argument()) ++next;
    detail::enter_array<0, detail::type_of<Cell>, Rank, true>(memory.arrays[next++], cells);
  };
  std::apply([&](auto... cells) { (enter(cells), ...); }, arguments.views(column_major));
  detail::admission door;
  door.prepare(view_of(g));
  door.admit(view_of(g), memory.arrays.begin());
  detail::graph_interpreter(g, memory, nullptr).run();
  return arguments;
}
