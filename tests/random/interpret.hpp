// Runs a graph that was made at run time.
#pragma once

#include <cstdlib>
#include <string>

#include "arguments.hpp"
#include "compiled_passes.hpp"
#include "programs.hpp"

inline int seed_count(int usual = 1000) {
#ifdef QUICK
  usual /= 2;
#endif
  const char* const wanted = std::getenv("SDFGXX_SEEDS");
  return wanted != nullptr ? std::stoi(wanted) : usual;
}

// A program for the launcher takes over ten seconds to compile, and lint learns nothing from a second one.
constexpr int launched_count([[maybe_unused]] int usual) {
#if defined(__clang_analyzer__)
  return 1;
#elif defined(QUICK)
  return (usual + 3) / 4;
#else
  return usual;
#endif
}

sx::detail::sdfg valid_graph(const sx::detail::program auto& write) {
  sx::detail::sdfg g = sx::detail::trace(write);
  sx::detail::validate(g);
  if (g.problem.kind != sx::detail::fault::none) throw sx::error(sentence_for(g.problem.kind));
  return g;
}

sx::detail::sdfg prepared_graph(const sx::detail::program auto& write) {
  sx::detail::sdfg g = valid_graph(write);
  sx::detail::prepare(g, false);
  if (g.problem.kind != sx::detail::fault::none) throw sx::error(sentence_for(g.problem.kind));
  return g;
}

sx::detail::sdfg prepared_for_gpu(const sx::detail::program auto& write, bool check_data = false) {
  sx::detail::sdfg g = valid_graph(write);
  sx::detail::make_canonical(g);
  sx::detail::prepare(g, check_data);
  return g;
}

template <exact_number T>
sx::detail::sdfg prepared_graph(int seed) {
  return prepared_graph([&](sx::graph& graph) { program_writer<T>(graph, seed).write(); });
}

inline void enter_argument(sx::detail::array_state& entry, int number) { entry.set_number(number); }

template <sx::detail::element_type Cell, int Rank>
void enter_argument(sx::detail::array_state& entry, sx::view<Cell, Rank> cells) {
  sx::detail::enter_array<0, sx::detail::type_of<Cell>, Rank, true>(entry, cells);
}

template <class Arguments>
  requires requires(Arguments all) { all.views(true); }
Arguments interpret(sx::detail::sdfg g, Arguments arguments, bool column_major = false, int threads = 4) {
  namespace detail = sx::detail;
  detail::consume_all_in_rounds(g);
  detail::workspace memory;
  detail::grow_to(memory.arrays, g.containers.size());
  detail::id next = 0;
  const auto enter = [&](auto argument) {
    while (!g.containers[next].is_argument()) ++next;
    enter_argument(memory.arrays[next++], argument);
  };
  std::apply([&](auto... cells) { (enter(cells), ...); }, arguments.views(column_major));
  detail::admission door;
  door.prepare(view_of(g));
  door.admit(view_of(g), memory.arrays.begin());
  detail::graph_interpreter(g, memory, nullptr).run(threads);
  return arguments;
}
