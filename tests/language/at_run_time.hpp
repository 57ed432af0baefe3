// Traces and interprets programs at run time, where many small ones cost no constant evaluation.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "compiled_passes.hpp"
#include "language/harness.hpp"

using doubles = std::vector<double>;
using any_program = std::function<void(sx::graph&)>;

inline sx::detail::sdfg validated(const any_program& program) {
  sx::detail::sdfg g = sx::detail::trace(program);
  validate(g);
  return g;
}

inline sx::detail::fault fault_of(const any_program& program) { return validated(program).problem.kind; }

// The program's arguments are vectors of doubles. Returns the last.
inline doubles interpreted(const any_program& program, std::vector<doubles> arguments, bool optimise = false) {
  namespace detail = sx::detail;
  detail::sdfg g = validated(program);
  if (g.problem.kind != detail::fault::none) throw sx::error(sentence_for(g.problem.kind));
  prepare(g, true);
  if (optimise) compiled::run_steps(g);
  detail::workspace memory;
  detail::grow_to(memory.arrays, g.containers.size());
  detail::id next = 0;
  for (doubles& cells : arguments) {
    while (!g.containers[next].is_argument()) ++next;
    detail::enter_array<0, detail::scalar::f64, 1, true>(memory.arrays[next++], cells);
  }
  detail::admission door;
  door.prepare(view_of(g));
  door.admit(view_of(g), memory.arrays.begin());
  detail::graph_interpreter(g, memory, nullptr).run();
  return arguments.back();
}

// `write` is given an output of the size of `expected`, and must fill it so, as written and after the passes.
inline bool gives(const doubles& expected, const std::function<void(sx::graph&, sx::array<double, 1>)>& write) {
  const any_program program = [&](sx::graph& g) { write(g, g.output<double>("out", g.symbol("cells"))); };
  const auto is_close = [](double got, double want) {
    return got == want || (std::isnan(got) && std::isnan(want)) || std::abs(got / want - 1) < 1e-6;
  };
  for (const bool optimise : {false, true}) {
    const doubles got = interpreted(program, {doubles(expected.size(), -777)}, optimise);
    if (std::equal(got.begin(), got.end(), expected.begin(), is_close)) continue;
    MESSAGE(std::string(optimise ? "optimised, " : "as written, ") << "it gives " << got);
    return false;
  }
  return true;
}

template <sx::detail::element_type T, int Rank>
void store_flat(const sx::array<double, 1>& out, const sx::array<T, Rank>& cells) {
  out = sx::reshape(cells, out.extent(0));
}

void store_flat(const sx::array<double, 1>& out, const sx::detail::traced auto& number) { out = number; }

// The array or value, which may use the graph `g`, has these cells in row-major order.
#define CHECK_CELLS(cells, ...) \
  CHECK(gives({__VA_ARGS__}, [&]([[maybe_unused]] sx::graph& g, sx::array<double, 1> out) { store_flat(out, cells); }))

template <sx::detail::element_type T = int>
auto array_of(sx::graph& g, std::initializer_list<T> cells, std::integral auto... extents) {
  const auto flat = g.constant<T>("cells", cells);
  if constexpr (sizeof...(extents) == 0) {
    return flat;
  } else {
    return sx::reshape(flat, extents...);
  }
}
