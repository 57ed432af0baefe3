// Lowers expressions to scalar instructions, each node once, where it is first needed.
#pragma once

#include "sdfgxx/passes/lower/assembler.hpp"

namespace sdfgxx::detail {

class scalar_lowering : public assembler {
 public:
  // For the host, `kernel` is -1.
  constexpr scalar_lowering(planning& shared, int kernel)
      : assembler(shared),
        kernel_(kernel),
        level_(kernel < 0 ? -1 : g.level_of(g.at(shared.made.kernels[kernel].statement).value)) {}

 protected:
  constexpr bool differs_by_lane(id n) const { return (g[n].varies & lane_bit_) != 0; }
  constexpr bool in_vector() const { return lane_bit_ != 0 && lane_ == 0; }

  static constexpr int heavy = 32;

  // A chain of operations may be deeper than the compiler's limit on recursion, so its operands are lowered first.
  template <callable<id> Lower>
  constexpr void lower_from_below(id root, const Lower& lower) {
    list<id> path;
    id_map visited;
    for (path.push(root); !path.empty();) {
      const id n = path.back();
      id next = 0;
      for (const id operand : {g[n].c, g[n].b, g[n].a})
        if (g[operand].weight >= heavy && g[operand].data && visited[operand] == 0 && !is_lowered(operand))
          next = operand;
      if (next != 0) {
        visited.visit(path[path.push(next)]);
        continue;
      }
      path.pop();
      if (n != root && g[n].kind != op::tuple) lower(n);
    }
  }

  // In a vector loop this is the chosen lane, or if none is, the first lane of a formula of the counter.
  constexpr slot one_value(id n) {
    if (n == 0) return 0;
    const flavour kind = lane_ != 0 && differs_by_lane(n) ? flavour::one_lane : flavour::first_lane;
    if (const slot holder = known(n, kind)) return holder;
    if (g[n].weight >= heavy && (kind == flavour::first_lane || known(n, flavour::all_lanes) == 0))
      lower_from_below(n, [&](id operand) { one_value(operand); });
    return kind == flavour::one_lane ? lower_in_lane(n) : lower_scalar(n, kind);
  }

  // A leaf for what is in a slot, so that formulas can be built on it.
  constexpr id stand_in(scalar type, slot holder) {
    const level_mask varies = is_vector(holder) ? lane_bit_ : 0;
    const id leaf =
        g.intern({.kind = op::result, .type = type, .immediate = --stand_ins_, .varies = varies, .data = true});
    define(leaf, varies != 0 ? flavour::all_lanes : flavour::first_lane, holder);
    return leaf;
  }

  // Where the routine itself neither declares nor binds a container, its entry is the same throughout.
  constexpr bool is_outside(id c) const {
    const container& own = g.containers[c];
    return kernel_ >= 0 ? own.depth <= level_ : own.is_argument() || own.kind == role::table;
  }

  // The nodes for all the outputs of the same call.
  constexpr list<id> outputs_of(id tasklet) {
    node output = g[tasklet];
    output.immediate -= output.immediate % max_tasklet_outputs;
    list<id> outputs;
    for (const id zero : g.items(output.b)) {
      output.type = g[zero].type;
      outputs.push(g.intern(output));
      ++output.immediate;
    }
    return outputs;
  }

  // The largest of x * s, taken from x * s, must give zero. Contracted, it gives the product's rounding error, which
  // for a large product is enough to overflow a softmax.
  constexpr int64_t immediate_of(const node& own) {
    if (own.kind == op::mod || own.kind == op::remainder) return own.data || g.is_constant(own.b) ? 0 : wraps_index;
    if (own.kind != op::subtract || !is_real(own.type)) return own.immediate;
    return is_chosen_from_reads(own.b, 4) && takes_extremes() ? rounds_first : 0;
  }

  // A counter or a result that the routine has not defined is the host's.
  constexpr int input_entry(id leaf) {
    list<id>& inputs = p.inputs[kernel_];
    int position = 0;
    while (position < inputs.size() && inputs[position] != leaf) ++position;
    if (position == inputs.size()) inputs.push(leaf);
    return p.made.kernels[kernel_].first_input + position;
  }

  const int kernel_, level_;
  id lane_counter_ = 0;      // Of the vector loop that is open.
  level_mask lane_bit_ = 0;  // Its level.
  slot lane_ = 0;            // The number of the chosen lane.

 private:
  constexpr bool is_lowered(id n) const {
    return known(n, flavour::first_lane) != 0 || known(n, flavour::all_lanes) != 0 || known(n, flavour::one_lane) != 0;
  }

  constexpr bool is_chosen_from_reads(id n, int depth) const {
    const node& own = g[n];
    if (own.kind == op::result) return true;
    if (depth == 0 || (own.kind != op::select && own.kind != op::cast && own.kind != op::min && own.kind != op::max))
      return false;
    return is_chosen_from_reads(own.a, depth - 1) || is_chosen_from_reads(own.b, depth - 1) ||
           is_chosen_from_reads(own.c, depth - 1);
  }

  constexpr bool takes_extremes() {
    for (; !takes_extremes_ && searched_ < g.statements.size(); ++searched_) {
      const node& combine = g[g.at(searched_).combine];
      takes_extremes_ = (combine.kind == op::min || combine.kind == op::max) && is_real(combine.type);
    }
    return takes_extremes_;
  }

  constexpr slot lower_in_lane(id n) {
    const slot all = known(n, flavour::all_lanes);
    if (all == 0 && n != lane_counter_) return lower_scalar(n, flavour::one_lane);
    if (all != 0 && !is_vector(all)) return all;
    const slot to = fresh(g[n].type);
    if (n == lane_counter_) {
      emit({.kind = code::compute, .operation = op::add, .to = to, .a = known(n, flavour::first_lane), .b = lane_});
    } else {
      emit({.kind = code::extract, .type = g[n].type, .to = to, .a = all, .b = lane_});
    }
    remember(n, flavour::one_lane, to);
    return to;
  }

  // The size of a tile takes many divisions, so only the host works it out.
  constexpr bool is_hosts(const node& n) const { return kernel_ >= 0 && is_sealed(n) && (n.levels >> level_) == 0; }

  constexpr slot lower_scalar(id n, flavour kind) {
    const node own = g[n];
    if (own.kind <= op::result || own.kind == op::base || own.kind == op::stride || is_hosts(own)) return lower_leaf(n);
    if (own.kind == op::tasklet) return lower_tasklet(n, kind);
    const slot a = one_value(own.a);
    const slot b = one_value(own.b);
    const slot c = one_value(own.c);
    const slot to = emit({code::compute, own.kind, own.type, fresh(own.type), a, b, c, 0, 0, immediate_of(own)});
    remember(n, kind, to);
    return to;
  }

  constexpr slot lower_leaf(id n) {
    const node own = g[n];
    instruction load{.type = own.type, .to = own.kind == op::base ? fresh_in(pointer_bank) : fresh(own.type)};
    if (own.kind == op::constant) {
      load.immediate = own.immediate;
    } else if (own.kind < op::base) {
      load.kind = code::get;
      load.entry = own.kind == op::parameter ? static_cast<id>(own.immediate) : input_entry(n);
    } else {
      load.kind = own.kind == op::base ? code::base : code::stride;
      load.entry = static_cast<id>(own.immediate / max_rank);
      load.immediate = own.immediate % max_rank;
      if (!is_outside(load.entry)) {
        remember(n, flavour::first_lane, load.to);
        return emit(load);
      }
    }
    define(n, flavour::first_lane, load.to);
    return emit_at_start(load);
  }

  constexpr slot lower_tasklet(id n, flavour kind) {
    list<slot> operands;
    for (const id input : g.items(g[n].a)) operands.push(one_value(input));
    const int inputs = operands.size();
    for (const id output : outputs_of(n)) remember(output, kind, operands[operands.push(fresh(g[output].type))]);
    emit({.kind = code::tasklet,
          .entry = inputs,
          .immediate = g[n].immediate / max_tasklet_outputs,
          .first = p.made.operands.size(),
          .count = operands.size()});
    p.made.operands.append(operands);
    return known(n, kind);
  }

  int stand_ins_ = 0;
  id searched_ = 0;
  bool takes_extremes_ = false;
};

}  // namespace sdfgxx::detail
