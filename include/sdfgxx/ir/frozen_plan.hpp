// A plan in fixed arrays, which templates can read.
#pragma once

#include "sdfgxx/ir/frozen.hpp"
#include "sdfgxx/ir/plan.hpp"

namespace sdfgxx::detail {

struct plan_sizes {
  int instructions, operands, routines, reductions, kernels;
};

// What a launcher needs at run time.
struct plan_view : plan_roots {
  const int* operands;
  const reduction* reductions;
  const kernel* kernels;
};

template <plan_sizes Room>
struct frozen_plan : plan_roots {
  frozen_list<instruction, Room.instructions> instructions;
  frozen_list<int, Room.operands> operands;
  frozen_list<routine, Room.routines> routines;
  frozen_list<reduction, Room.reductions> reductions;
  frozen_list<kernel, Room.kernels> kernels;

  constexpr explicit frozen_plan(const plan& p)
      : plan_roots(p),
        instructions(p.instructions),
        operands(p.operands),
        routines(p.routines),
        reductions(p.reductions),
        kernels(p.kernels) {}

  constexpr plan_sizes sizes() const {
    return {instructions.size, operands.size, routines.size, reductions.size, kernels.size};
  }

  constexpr bool fits() const {
    return instructions.fits() && operands.fits() && routines.fits() && reductions.fits() && kernels.fits();
  }

  constexpr plan_view view() const { return {*this, operands.items, reductions.items, kernels.items}; }
};

}  // namespace sdfgxx::detail
