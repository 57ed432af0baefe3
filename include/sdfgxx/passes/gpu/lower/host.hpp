// Lowers what the host of a GPU does: the CPU's routine, between the copies of the arguments.
#pragma once

#include "sdfgxx/analysis/gpu/transfers.hpp"
#include "sdfgxx/passes/lower/statements.hpp"

namespace sdfgxx::detail {

class gpu_host_lowering : public routine_lowering {
 public:
  constexpr explicit gpu_host_lowering(planning& shared) : routine_lowering(shared, -1) {}

  constexpr int lower_all() {
    const int first = p.made.instructions.size();
    const list<argument_transfer> transfers = transfers_of(g);
    for (const argument_transfer& own : transfers) {
      const int flags = (own.in ? copies_in : 0) | (own.out ? copies_out : 0);
      emit_at_start({.kind = code::upload, .entry = own.container, .immediate = flags});
    }
    lower_host();
    for (const argument_transfer& own : transfers)
      if (own.out) emit({.kind = code::download, .entry = own.container});
    const int position = finish();
    for (int at = first; at < p.made.instructions.size(); ++at) {
      instruction& next = p.made.instructions[at];
      if (next.kind == code::load && lies_on_device(g.containers[next.entry])) next.kind = code::fetch;
    }
    batch_loops(p.made.routines[position].first, p.made.routines[position].count);
    return position;
  }

 private:
  static constexpr bool has_body(const instruction& own) { return own.kind == code::when || own.kind == code::loop; }

  constexpr bool has(const instruction& own, code kind) const {
    if (own.kind == kind) return true;
    for (int at = own.first; has_body(own) && at < own.first + own.count; ++at)
      if (has(p.made.instructions[at], kind)) return true;
    return false;
  }

  // The outermost loops in which the host only launches kernels.
  constexpr void batch_loops(int first, int count) {
    for (int at = first; at < first + count; ++at) {
      instruction& own = p.made.instructions[at];
      if (!has_body(own)) continue;
      if (own.kind == code::loop && has(own, code::launch) && !has(own, code::fetch) && !has(own, code::call) &&
          !has(own, code::message) && !g.is_profiled) {
        own.kind = code::batched_loop;
        own.entry = p.made.batched_loops++;
      } else {
        batch_loops(own.first, own.count);
      }
    }
  }
};

}  // namespace sdfgxx::detail
