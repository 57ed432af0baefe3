// Lowers one version of a kernel: which iterations a thread's team takes, and what the launcher must pass it.
#pragma once

#include "sdfgxx/passes/gpu/lower/teams.hpp"

namespace sdfgxx::detail {

constexpr operand_span add_operands(plan& made, const list<int>& operands, int per_item = 1) {
  const operand_span span{made.operands.size(), operands.size() / per_item};
  made.operands.append(operands);
  return span;
}

class kernel_lowering : public team_lowering {
 public:
  using team_lowering::team_lowering;

  constexpr gpu_version lower(const list<id>& band, const contention& found) {
    look_for_jumps(g.at(band[0]).body);
    checks_jump_ = described().checks;
    if (checks_jump_ && pending_ == 0) pending_ = fresh(scalar::i32);
    if (teams_.size != team_size::thread)
      team_ = team_of(teams_.size == team_size::block ? index(block_threads) : word(width_word));
    const list<pile> piles = open_piles(found.piled);
    contended_ = found.contended;
    lower_iterations(band);
    for (const pile& own : piles) close_for_block(own);
    described().arrays = add_operands(p.made, own_arrays_, 2);
    return take_arguments(finish());
  }

 private:
  // Once a check has failed, no later kernel does anything.
  constexpr slot first_iteration() {
    const slot first = copy_of(position(whereabouts::team));
    if (!p.made.kernels_check) return first;
    const slot has_failed = copy_of(position(whereabouts::failure));
    if (checks_jump_ && team_.width != 0) broadcast(has_failed);
    when(has_failed, 1, [&] { set(first, g.integer(INT64_MAX)); });
    return first;
  }

  constexpr void lower_iterations(const list<id>& band) {
    cell_groups groups;
    if (is_fast_ && team_.width == 0) groups = cell_groups_of(g, band.back());
    if (is_fast_) described().cells_at_once = groups.size;
    const slot first = first_iteration();
    const id body = g.at(band.back()).body;
    spread(band, {first, word(teams_word), groups.size}, [&](slot last) {
      if (groups.size > 1) return lower_group(band.back(), groups, last);
      if (team_.width == 0) return lower_list_alone(body);
      lower_list_together(body);
      make_way_for(memory_use_of(band[0], level_));  // The next iteration has the same memory for its arrays.
    });
  }

  constexpr void close_for_block(const pile& own) {
    const bool is_alone = described().spread >= breadth::one_block;
    const list<id> contended = contended_;
    if (is_alone && is_complex(g[g.at(own.statements[0]).combine].type)) contended_.truncate(0);
    join_pile(own, index(block_threads));
    when(position(whereabouts::in_block), 0, [&] { close_pile(own); });
    contended_ = contended;
  }

  // What the routine would take from the call's table at its start, it takes from its arguments.
  constexpr gpu_version take_arguments(int position) {
    const routine own = p.made.routines[position];
    const int first_word = first_array_word + words_per_array * described().arrays.count;
    list<int> sources;
    for (int at = own.first; at < own.first + own.count; ++at) {
      instruction& next = p.made.instructions[at];
      if (next.kind != code::get && (next.kind < code::base || next.kind > code::extent)) continue;
      const int word = first_word + sources.push(next.entry) / 2;
      sources.push(part_taken_by(next));
      if (next.kind == code::get && next.type == scalar::c64) {
        sources.push(next.entry);
        sources.push(its_second_half);
      }
      next.kind = code::argument;
      next.immediate = word;
    }
    return {position, first_word + sources.size() / 2, add_operands(p.made, sources, 2), local_bytes_};
  }

  static constexpr int part_taken_by(const instruction& use) {
    const int axis = static_cast<int>(use.immediate);
    if (use.kind == code::extent) return axis < 0 ? its_binding : max_rank + axis;
    return use.kind == code::get ? its_number : use.kind == code::base ? its_base : axis;
  }
};

}  // namespace sdfgxx::detail
