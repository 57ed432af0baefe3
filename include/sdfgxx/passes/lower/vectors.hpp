// Lowers expressions and conditions inside a vector loop. What has no vector form runs once for each lane that is on.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/passes/lower/jumps.hpp"

namespace sdfgxx::detail {

class vector_lowering : public jump_lowering {
 public:
  using jump_lowering::jump_lowering;

 protected:
  // All the lanes of `n`, or its one value.
  constexpr slot value(id n) {
    if (!in_vector() || !differs_by_lane(n)) return one_value(n);
    if (const slot holder = known(n, flavour::all_lanes)) return holder;
    if (g[n].weight >= heavy) lower_from_below(n, [&](id operand) { value(operand); });
    const slot to = works_lane_by_lane(g, g[n]) ? lower_by_lanes(n) : lower_vector(n);
    remember(n, flavour::all_lanes, to);
    return to;
  }

  constexpr instruction masked(instruction plain) const {
    plain.mask = mask_;
    plain.guarded = guarded_;
    return plain;
  }

  // Runs scalar code for each lane that is on. Data is computed in vectors beforehand, indices afresh in each lane.
  template <callable Body>
  constexpr void for_each_lane(const list<id>& operands, const Body& body) {
    for (const id n : operands)
      if (g[n].data) value(n);
    instruction head = masked({.kind = code::each_lane, .to = fresh(scalar::i64)});
    lane_ = head.to;
    nest(head, body);
    lane_ = 0;
  }

  // Runs `body` where `condition` is `truth`.
  template <callable Body>
  constexpr void guard(id condition, bool truth, const Body& body) {
    if (!in_vector() || !differs_by_lane(condition)) return when(one_value(condition), truth ? 1 : 0, body);
    const slot holds = value(truth ? condition : negation(g, condition));
    const slot outer_mask = mask_;
    const bool was_guarded = guarded_;
    mask_ = emit({code::compute, op::bit_and, scalar::boolean, fresh(scalar::boolean, true), outer_mask, holds});
    guarded_ = true;
    instruction head{.kind = code::when_any, .a = mask_};
    nest(head, [&] {
      const int start = emitted().size();
      body();
      head.immediate = is_brief_and_masked(start) ? 1 : 0;
    });
    mask_ = outer_mask;
    guarded_ = was_guarded;
  }

  slot mask_ = 0;
  bool guarded_ = false;

 private:
  static constexpr int64_t max_slope = 1024;

  // Whether the instructions from `first` on cost little, and have no effect if all lanes are off.
  constexpr bool is_brief_and_masked(int first) const {
    constexpr int longest = 24;
    if (emitted().size() - first > longest) return false;
    for (int position = first; position < emitted().size(); ++position) {
      const instruction& i = emitted()[position];
      const bool is_cheap = i.kind == code::compute && cost_of(i.operation) <= 1 && i.operation != op::cast;
      const bool is_masked =
          i.guarded && (i.kind == code::assign || i.kind == code::reserve || i.kind == code::compress ||
                        (i.kind == code::load_lanes && i.immediate == 1));
      if (!is_cheap && !is_masked) return false;
    }
    return true;
  }

  // How much an index grows from lane to lane, if that is a small constant other than zero.
  constexpr int64_t small_slope(id n) {
    if (g[n].type != scalar::i64) return 0;
    const id slope = slope_of(g, n, lane_counter_);
    const int64_t step = g.is_constant(slope) ? g[slope].immediate : 0;
    return -max_slope <= step && step <= max_slope ? step : 0;
  }

  constexpr bool is_linear(id n) { return !differs_by_lane(n) || small_slope(n) != 0; }

  // The least or greatest of linear indices, as a distance is.
  constexpr bool is_bent(id n) {
    const node own = g[n];
    return (own.kind == op::min || own.kind == op::max) && !own.data && differs_by_lane(n) &&
           (is_linear(own.a) || is_bent(own.a)) && (is_linear(own.b) || is_bent(own.b));
  }

  // Comparisons and conversions to real numbers keep the order, so they can take the sides of a bent index one by one.
  constexpr id straightened(const node& own) {
    const auto formula = [&](op kind, id a, id b) { return g.intern({kind, own.type, a, b}); };
    const node a = g[own.a], b = g[own.b];
    if (own.kind == op::cast && is_real(own.type) && is_bent(own.a)) {
      const bool is_distance = a.kind == op::max && g.is_constant(sum_of(g, a.a, a.b), 0);
      const id first = formula(op::cast, a.a, 0);
      return is_distance ? formula(op::abs, first, 0) : formula(a.kind, first, formula(op::cast, a.b, 0));
    }
    if (own.kind != op::less && own.kind != op::less_equal) return 0;
    if (is_bent(own.a) && is_linear(own.b))
      return formula(a.kind == op::max ? op::bit_and : op::bit_or, formula(own.kind, a.a, own.b),
                     formula(own.kind, a.b, own.b));
    if (is_bent(own.b) && is_linear(own.a))
      return formula(b.kind == op::min ? op::bit_and : op::bit_or, formula(own.kind, own.a, b.a),
                     formula(own.kind, own.a, b.b));
    return 0;
  }

  // A vector of 64-bit indices would halve the lanes of a loop over floats, so linear ones are kept as their first
  // lane.
  constexpr slot lower_vector(id n) {
    const node own = g[n];
    if (g[own.a].type == scalar::i64)
      if (const id simpler = straightened(own)) return value(simpler);
    const bool converts = own.kind == op::cast && own.type != scalar::boolean;
    if (const int64_t slope = small_slope(converts ? own.a : n)) {
      const slot first = one_value(is_real(own.type) ? own.a : n);
      return emit(
          {.kind = code::spread, .type = own.type, .to = fresh(own.type, true), .a = first, .immediate = slope});
    }
    if (op::less <= own.kind && own.kind <= op::equal) {
      const int64_t left = small_slope(own.a), right = small_slope(own.b);
      if ((left != 0 || !differs_by_lane(own.a)) && (right != 0 || !differs_by_lane(own.b))) {
        const slot a = one_value(own.a);
        const slot b = one_value(own.b);
        return emit({code::compare_lanes, own.kind, own.type, fresh(own.type, true), a, b, 0, 0, 0, left - right});
      }
    }
    const slot a = value(own.a);
    const slot b = value(own.b);
    const slot c = value(own.c);
    const bool divides_by_constant = op::divide <= own.kind && own.kind <= op::mod && g.is_constant(own.b);
    return emit({code::compute, own.kind, own.type, fresh(own.type, true), a, b, c, 0, 0,
                 divides_by_constant ? g[own.b].immediate : immediate_of(own)});
  }

  constexpr slot lower_by_lanes(id n) {
    list<id> operands, outputs;
    if (g[n].kind == op::tasklet) {
      operands = g.items(g[n].a);
      outputs = outputs_of(n);
    } else {
      operands.push(g[n].a);
      operands.push(g[n].b);
      outputs.push(n);
    }
    list<slot> holders;
    for (const id output : outputs) holders.push(fresh(g[output].type, true));
    for_each_lane(operands, [&] {
      for (int i = 0; i < outputs.size(); ++i)
        emit({.kind = code::insert, .to = holders[i], .a = one_value(outputs[i]), .b = lane_});
    });
    for (int i = 0; i < outputs.size(); ++i) remember(outputs[i], flavour::all_lanes, holders[i]);
    return known(n, flavour::all_lanes);
  }
};

}  // namespace sdfgxx::detail
