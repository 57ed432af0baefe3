// Describes a sum of products of two arrays' cells, for a gemm.
#pragma once

#include "sdfgxx/passes/gpu/libraries/outcome.hpp"

namespace sdfgxx::detail {

// Whether neighbouring values of the two counters plainly reach the same positions, as no matrix's do.
constexpr bool overlap_in(sdfg& g, id position, id first, id second) {
  const id first_step = slope_of(g, position, first), second_step = slope_of(g, position, second);
  const auto clears = [&](id step, id inner_step, id inner) {
    const id count = g.count_of(inner);
    return g[inner_step].immediate == 0 || g.is_constant(count, 1) ||
           (g.is_constant(count) && g[step].immediate / g[inner_step].immediate >= g[count].immediate);
  };
  return g.is_constant(first_step) && g.is_constant(second_step) && !clears(first_step, second_step, second) &&
         !clears(second_step, first_step, first);
}

constexpr bool slides(sdfg& g, array_cell factor, const contraction& found) {
  for (const id position : g.items(factor.index))
    for (const id output : found.outputs)
      for (const id sum : found.sums)
        if (overlap_in(g, position, g.at(output).value, g.at(sum).value)) return true;
  return false;
}

// None unless a gemm can do it, given the right strides. A ReLU is left to the caller.
constexpr id describe_product(sdfg& g, const contraction& found, linear_outcome outcome) {
  list<array_cell> factors;
  for (const id factor : ids(found.left, found.right)) {
    const bool is_negated = g[factor].kind == op::negate;
    outcome.negates = outcome.negates != is_negated;
    factors.push(cell_read(g, is_negated ? g[factor].a : factor));
    if (factors.back().container == 0 || slides(g, factors.back(), found)) return 0;
  }
  const scalar type = g.containers[factors[0].container].type, result = g.containers[outcome.target.container].type;
  if (is_integer(type) || g.containers[factors[1].container].type != type) return 0;
  if (result != type && result != promoted(type)) return 0;
  // cuBLASLt adds a bias along the result's memory.
  const array_cell bias = outcome.bias;
  const level_mask nest = ~levels_below(g.level_of(g.at(found.anchor).value));
  if (bias.container != 0 && (g.containers[bias.container].type != result || !is_real(result) ||
                              (g[bias.index].varies & nest) != found.columns))
    return 0;

  list<id> counters = counters_of(g, found.outputs);
  counters.append(counters_of(g, found.sums));
  if (counters.size() > max_tensor_rank) return 0;
  description_writer call(g, found);
  for (const int number : {found.sums.size(), int{outcome.overwrites}, int{outcome.negates}})
    call.add_number(g.integer(number));
  for (const array_cell cell : {factors[0], factors[1], outcome.target}) call.add_tensor(cell, along(counters));
  if (bias.container != 0) call.add_tensor(bias, along(counters));
  return call.finish(library_job::product);
}

}  // namespace sdfgxx::detail
