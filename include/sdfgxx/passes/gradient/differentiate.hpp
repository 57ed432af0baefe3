// Reverse-mode differentiation, of a graph whose checks and exchanges are placed. Each step is one constant evaluation.
#pragma once

#include "sdfgxx/passes/communication/openings.hpp"
#include "sdfgxx/passes/find_sums.hpp"
#include "sdfgxx/passes/gradient/compact.hpp"
#include "sdfgxx/passes/gradient/normal_form/block_attention.hpp"
#include "sdfgxx/passes/gradient/normal_form/inline_references.hpp"
#include "sdfgxx/passes/gradient/normal_form/name_factors.hpp"
#include "sdfgxx/passes/gradient/normal_form/piles.hpp"
#include "sdfgxx/passes/gradient/normal_form/refusals.hpp"
#include "sdfgxx/passes/gradient/normal_form/stage_messages.hpp"
#include "sdfgxx/passes/gradient/normal_form/structure_jumps.hpp"
#include "sdfgxx/passes/gradient/reverser.hpp"
#include "sdfgxx/passes/gradient/separate_clearing.hpp"
#include "sdfgxx/passes/gradient/stencils/gather_scatters.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"
#include "sdfgxx/passes/simplify.hpp"

namespace sdfgxx::detail {

// A persistent array has a value before any list runs, so its home is the outermost.
constexpr void declare_persistent_first(sdfg& g) {
  builder code(g, 0, {});
  for (const id s : g.everything(g.body)) {
    const statement own = g.at(s);
    if (own.kind != act::declare || !g.containers[own.container].persistent) continue;
    code.move_to(own.where);
    code.add(own);
    g.at(s) = {.next = own.next};
  }
  code.adopt(g.body);
  g.body = code.close();
}

constexpr void remove_aliases(sdfg& g) {
  refuse_streams_and_gotos(g);
  if (g.problem.kind != fault::none) return;
  declare_persistent_first(g);
  if (g.requests != 0) stage_messages(g);
  inline_references(g);
  if (g.problem.kind != fault::none) return;
  simplify(g);
  find_sums(g);
  remove_dead_code(g);
}

constexpr void make_reversible(sdfg& g) {
  block_attention(g);
  const activity flow(g);
  refuse_host_writes(g, flow);
  name_factors(g, flow);
  pile_opener(g, flow).open_all();
  structure_jumps(g);  // Last, since no other pass knows the loops that it makes.
}

constexpr void add_adjoint(sdfg& g) {
  const activity flow(g);
  g.body = reverser(g, flow).write();
  for (const list<id>* arguments : {&flow.seeds, &flow.results})
    for (const id c : *arguments) g.containers[c].order = 0;
}

constexpr void tidy_adjoint(sdfg& g) {
  remove_dead_code(g);
  simplify(g);
  remove_dead_code(g);
}

constexpr void reshape_adjoint(sdfg& g) {
  gather_scatters(g);
  separate_clearing(g, g.body);
}

constexpr void finish_gradient(sdfg& g) {
  for (id c = 1; c < g.containers.size(); ++c) {
    if (g.containers[c].communicator != c) continue;
    doubt_finder finder(g, c);
    agree_on_collectives(g, c, finder);
  }
  compact(g);
  --g.gradients;
}

inline constexpr void (*gradient_steps[])(sdfg&) = {remove_aliases,  make_reversible, add_adjoint,    tidy_adjoint,
                                                    reshape_adjoint, tidy_adjoint,    finish_gradient};
inline constexpr int gradient_step_count = sizeof gradient_steps / sizeof *gradient_steps;

// All the steps at once.
constexpr void differentiate(sdfg& g) {
  for (int step = 0; g.gradients != 0 && g.problem.kind == fault::none; step = (step + 1) % gradient_step_count)
    gradient_steps[step](g);
}

}  // namespace sdfgxx::detail
