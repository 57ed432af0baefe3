// Lowers the statements that the threads of a team run together.
#pragma once

#include "sdfgxx/analysis/gpu/teams.hpp"
#include "sdfgxx/ir/product_staging.hpp"
#include "sdfgxx/passes/gpu/lower/barriers.hpp"
#include "sdfgxx/passes/lower/product_operands.hpp"

namespace sdfgxx::detail {

class team_lowering : public barrier_lowering {
 public:
  constexpr team_lowering(planning& shared, int kernel, bool is_fast, const team_plan& teams)
      : barrier_lowering(shared, kernel, is_fast), teams_(teams) {}

 protected:
  const team_plan& teams_;

  constexpr void lower_list_together(id first) {
    lower_in_order(first, [&](id s) { lower_together(s); });
  }

 private:
  // Every way to a label but the straight one comes from a barrier.
  constexpr void lower_together(id s) {
    const statement own = g.at(s);
    if (own.kind == act::declare) return declare(own.container, false);
    const teamwork kind = teams_.of(s);
    const memory_use does = memory_use_of(s);
    if (kind == teamwork::inside) return lower_around(s, does);
    make_way_for(does);
    unfenced_.add(does);
    if (kind == teamwork::none) {
      does.needs_leader ? lower_for_leader(s) : lower_alone(s);
      if (own.kind >= act::jump && !exits_of(g, s).empty()) fence();
    } else if (kind == teamwork::scan) {
      lower_scan(s);
    } else if (kind == teamwork::product) {
      lower_product(s);
    } else {
      lower_band(gpu_band_of(g, s), kind);
    }
  }

  constexpr void lower_around(id s, const memory_use& does) {
    if (g.at(s).is_loop()) make_way_for(does);
    const memory_use before = unfenced_;
    memory_use after = before;
    const auto inside = [&](id first) {
      unfenced_ = before;
      lower_list_together(first);
      if (g.at(s).is_loop()) make_way_for(does);
      after.add(unfenced_);
    };
    g.at(s).is_loop() ? lower_turns(s, 0, inside) : lower_branch(statement(g.at(s)), inside);
    unfenced_ = after;
  }

  constexpr void lower_band(const list<id>& band, teamwork kind) {
    const contention found = contention_in(g, band);
    const list<pile> piles = open_piles(found.piled);
    const int outer = contended_.size();
    contended_.append(found.contended);
    if (kind == teamwork::teams) {
      spread_over_teams(band);
    } else {
      spread(band, {team_.rank, team_.width}, [&](slot) { lower_list_alone(g.at(band.back()).body); });
    }
    contended_.truncate(outer);
    if (may_jump(band[0]))
      combine_in({.kind = code::team_reduce, .to = pending_, .a = team_.width}, operator_for(g, op::min, scalar::i32));
    for (const pile& own : piles) close_together(own);
  }

  constexpr void close_together(const pile& own) {
    const id c = g.at(own.statements[0]).container;
    join_pile(own, team_.width);
    if (is_in_slot(c)) return close_pile(own);
    fence();
    when(team_.rank, 0, [&] { close_pile(own); });
    unfenced_.add(memory_use_of(own.statements[0]));
  }

  constexpr void spread_over_teams(const list<id>& band) {
    const inner_work work = teams_.work_in(band);
    const team whole = team_;
    const memory_use before = unfenced_;
    instruction choice{.kind = code::team_width, .to = fresh(scalar::i64), .a = whole.width, .b = iterations_of(band)};
    choice.c = one_value(work.turns);
    choice.immediate = work.is_contiguous ? 1 : 0;
    team_ = team_of(emit(choice));
    unfenced_ = {};
    const slot first = compute(op::divide, whole.rank, team_.width);
    spread(band, {first, compute(op::divide, whole.width, team_.width)},
           [&](slot) { lower_list_together(g.at(band.back()).body); });
    team_ = whole;
    unfenced_ = before;
  }

  // The team takes as many turns at once as it has threads. What the threads past the end hold reaches no others.
  constexpr void lower_scan(id loop) {
    const statement own = g.at(loop);
    const scan_loop scan = as_scan(g, loop);
    const slot count = one_value(g.count_of(own.value)), carried = fresh(g[scan.term].type);
    const auto in_turn = [&](slot turn, const auto& body) {
      when(emit({code::compute, op::less, scalar::boolean, fresh(scalar::boolean), turn, count}), 1, [&] {
        remember(own.value, flavour::first_lane, turn);
        body();
      });
    };
    in_turn(index(0), [&] { assign(carried, read_cell(g.at(scan.carried))); });
    instruction head{.kind = code::stride_loop, .to = fresh(scalar::i64), .b = count, .d = team_.width};
    nest(head, [&] {
      const slot turn = compute(op::add, head.to, team_.rank), term = copy_of(carried);
      in_turn(turn, [&] {
        for (id s = own.body; s != scan.store; s = g.at(s).next)
          if (s != scan.carried) lower_alone(s);
        assign(term, one_value(scan.term));
      });
      combine_in({.kind = code::team_scan, .to = term, .a = team_.width}, own.combine);
      assign(carried, combination(own.combine, carried, term));
      in_turn(turn, [&] { store_cell(g.at(scan.store), carried); });
      broadcast(carried, compute(op::subtract, team_.width, index(1)));
    });
  }

  // It ends with a barrier of its own.
  constexpr void lower_product(id head) {
    const product_nest found = as_product_nest(g, head);
    instruction product = describe_product(
        g, found, p.made.operands, [&](id n) { return one_value(n); }, [&](id c, id at) { return located(c, at, {}); },
        [&](id c, id at) { return offset_of(c, at); });
    const scalar factor = g.containers[g.at(found.left).container].type;
    product.entry = static_cast<int>(factor);
    emit(product);
    const int bytes = product_staging_bytes(product.type, factor);
    if (bytes > described().staging_bytes) described().staging_bytes = bytes;
    unfenced_ = {};
  }
};

}  // namespace sdfgxx::detail
