// Runs the passes at run time, so that a test of what they decide costs no constant evaluation.
#pragma once

#include <doctest/doctest.h>

#include <sdfgxx/inspect.hpp>
#include <string>

#include "compiled_passes.hpp"

namespace sx = sdfgxx;

struct inspection {
  sx::detail::sdfg graph;
  sx::statistics stats;
  std::string explanation;

  // With `optimize` off, these are the states of the program as written.
  explicit inspection(const sx::detail::program auto& program, bool optimize = true)
      : graph(sx::detail::trace(program)) {
    validate(graph);
    REQUIRE(graph.problem.kind == sx::detail::fault::none);
    prepare(graph, false);
    compiled::run_steps(graph, optimize);
    stats = statistics_of(graph);
    explanation = compiled::explanation_of(graph);
  }

  bool says(const std::string& words) const {
    if (explanation.find(words) != std::string::npos) return true;
    MESSAGE("'" << words << "' is not in:\n" << explanation);
    return false;
  }

  bool is_silent_on(const std::string& words) const { return explanation.find(words) == std::string::npos; }

  int count(sx::detail::act kind) const {
    int found = 0;
    for (const sx::detail::id s : graph.everything(graph.body)) found += graph.at(s).kind == kind ? 1 : 0;
    return found;
  }

  int count(sx::detail::verdict kind) const {
    int found = 0;
    for (const sx::detail::note& made : graph.notes) found += made.kind == kind ? 1 : 0;
    return found;
  }

  sx::detail::plan plan() const {
    sx::detail::sdfg copy = graph;
    return compiled::plan_for_cpu(copy);
  }

  // In all routines of the plan.
  int count(sx::detail::code kind, sx::detail::op operation = sx::detail::op::none) const {
    int found = 0;
    const sx::detail::plan made = plan();
    for (const sx::detail::instruction& i : made.instructions)
      found += i.kind == kind && i.operation == operation ? 1 : 0;
    return found;
  }
};

// Three vectors of one length, and a scratch one.
struct vectors {
  sx::graph& g;
  sx::index N = g.symbol("N");
  sx::array<float, 1> a = g.inout<float>("a", N), b = g.inout<float>("b", N), c = g.inout<float>("c", N);
  sx::array<float, 1> t = g.transient<float>("t", N);
};

// Inspects a body that is given `vectors`.
inline inspection inspect(const std::invocable<sx::graph&, vectors&> auto& body, bool optimize = true) {
  const auto program = [&](sx::graph& g) {
    vectors v{g};
    body(g, v);
  };
  return inspection(program, optimize);
}
