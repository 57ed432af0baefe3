// Decides, from the sizes of one launch, how many workers run a kernel and how each reduction is kept safe from them.
#pragma once

#include <span>

#include "sdfgxx/targets/cpu/partition.hpp"

namespace sdfgxx::detail {

// Costs, in the scalar operations that a kernel's work is counted in.
inline constexpr double least_work_per_worker = 30'000, cost_of_partial_cell = 32, cost_of_atomic = 40;

// <algorithm> would add a twentieth to the time of including the library.
inline double lesser(double a, double b) { return b < a ? b : a; }

inline double cell_count(const array_state& array, int rank) {
  double cells = 1;
  for (int axis = 0; axis < rank; ++axis) cells *= static_cast<double>(array.extent[axis]);
  return cells;
}

// A reduction is owned if the workers share out only axes that keep them apart. Otherwise it is atomic if its entry
// says so, and failing that, each worker but the first has a partial result.
class team {
 public:
  int workers = 1;
  unsigned axes = 0;

  SDFGXX_COMPACT team(const cpu_call& call, const kernel& own, const box& whole, double work, int threads)
      : axes((1U << own.axes) - 1), call_(call), kernel_(own), whole_(whole), work_(work) {
    limit_ = is_forced() ? threads : lesser(threads, work / least_work_per_worker);
    for (int axis = 0; axis < own.axes; ++axis)
      if (pieces_along(own, whole, axis) == 1) axes &= ~(1U << axis);
    limit_ = lesser(limit_, capacity_of(own, whole, axes));
    for (const reduction& shared : reductions()) protect(shared);
    workers = limit_ < 1 ? 1 : static_cast<int>(limit_);
    for (const reduction& shared : reductions())
      if (is_owned(shared)) entry_of(shared).atomic = false;
  }

  team(const team&) = delete;
  team& operator=(const team&) = delete;
  ~team() {
    for (const reduction& shared : reductions()) entry_of(shared).atomic = false;
  }

  bool is_owned(const reduction& shared) const { return workers == 1 || (axes & ~shared.owned_axes) == 0; }
  bool has_partials(const reduction& shared) const { return !is_owned(shared) && !entry_of(shared).atomic; }

  bool uses_atomics() const {
    for (const reduction& shared : reductions())
      if (entry_of(shared).atomic) return true;
    return false;
  }

  std::span<const reduction> reductions() const {
    return {call_.plan.reductions + kernel_.first_reduction, static_cast<std::size_t>(kernel_.reductions)};
  }

 private:
  bool is_forced() const { return kernel_.schedule == schedule::multicore; }
  array_state& entry_of(const reduction& shared) const { return call_.memory.arrays[shared.container]; }

  // Takes the way that keeps most workers busy.
  SDFGXX_COMPACT void protect(const reduction& shared) {
    const unsigned owned = axes & shared.owned_axes;
    const double owners = lesser(limit_, capacity_of(kernel_, whole_, owned));
    const double cells = cell_count(entry_of(shared), call_.graph.containers[shared.container].rank);
    const double copies =
        shared.merge < 0 ? 0 : lesser(limit_, work_ / (cost_of_partial_cell * (cells < 1 ? 1 : cells)));
    const double atomics = shared.may_be_atomic ? limit_ * work_ / (work_ + cost_of_atomic * iterations()) : 0;
    const bool owns_outermost = (owned & axes & -axes) != 0;  // Otherwise each owner reads a little of every row.
    if (copies >= 2 && copies >= atomics && (copies > owners || (copies == owners && !owns_outermost))) {
      limit_ = copies;
    } else if (atomics > owners || (is_forced() && owners < 2 && shared.may_be_atomic)) {
      entry_of(shared).atomic = true;
    } else if (!is_forced() || owners >= 2 || shared.merge < 0) {
      axes = owned;
      limit_ = owners;
    }
  }

  double iterations() const {
    double count = 1;
    for (int axis = 0; axis < kernel_.axes; ++axis) count *= static_cast<double>(whole_.end[axis]);
    return count;
  }

  const cpu_call& call_;
  const kernel& kernel_;
  const box& whole_;
  double work_;
  double limit_ = 1;  // On the workers.
};

}  // namespace sdfgxx::detail
