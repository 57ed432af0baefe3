// Cuts a kernel's box into tasks, and deals them to workers. It depends on sizes alone, so every run adds alike.
#pragma once

#include <concepts>

#include "sdfgxx/targets/cpu/task.hpp"

namespace sdfgxx::detail {

inline int64_t pieces_along(const kernel& own, const box& whole, int axis) {
  return axis == own.vector_axis ? (whole.end[axis] - 1) / own.vector_grain + 1 : whole.end[axis];
}

// How many workers the chosen axes can keep busy.
inline double capacity_of(const kernel& own, const box& whole, unsigned axes) {
  double pieces = 1;
  for (int axis = 0; axis < own.axes; ++axis)
    if ((axes >> axis & 1) != 0) pieces *= static_cast<double>(pieces_along(own, whole, axis));
  return pieces;
}

// Where part number `part` begins, when `count` things are dealt as evenly as can be.
inline int64_t start_of_part(int64_t count, int64_t parts, int64_t part) {
  return count / parts * part + count % parts * part / parts;
}

// Cuts a share along its outermost long axis, as finely as if the whole box were to make `slices`.
template <callable<const box&> Run>
void for_each_slice(const kernel& own, const box& whole, const box& share, double slices, const Run& run) {
  int cut = own.axes - 1;
  for (int axis = own.axes - 1; axis >= 0; --axis) {
    const int64_t length = share.end[axis] - share.begin[axis];
    slices *= static_cast<double>(length) / static_cast<double>(whole.end[axis]);
    if (length >= 8) cut = axis;
  }
  const int64_t grain = cut == own.vector_axis ? own.vector_grain : 1;
  const int64_t pieces = (share.end[cut] - share.begin[cut]) / grain;
  const int64_t step = grain * (1 + static_cast<int64_t>(static_cast<double>(pieces) / (slices < 1 ? 1 : slices)));
  for (box slice = share; slice.begin[cut] < share.end[cut]; slice.begin[cut] = slice.end[cut]) {
    slice.end[cut] = share.end[cut] - slice.begin[cut] > step ? slice.begin[cut] + step : share.end[cut];
    run(slice);
  }
}

class partition {
 public:
  // It cuts the outermost of `axes`, and the next only while there are too few pieces to share out evenly.
  partition(const kernel& own, const box& whole, unsigned axes, int workers)
      : kernel_(own), whole_(whole), workers_(workers) {
    const int64_t enough_per_worker = is_dealt_on_demand() ? 64 : 8;
    const int64_t plenty = enough_per_worker * workers, wanted = own.is_uneven || own.has_tasks ? plenty : workers;
    bool is_settled = false;
    for (int axis = 0; axis < own.axes; ++axis) {
      const int64_t pieces = is_settled || (axes >> axis & 1) == 0 ? 1 : pieces_along(own, whole, axis);
      is_settled = is_settled || pieces >= plenty || tasks_ * pieces >= plenty || pieces % wanted == 0;
      parts_[axis] = is_settled && pieces > wanted ? wanted : pieces;
      tasks_ *= parts_[axis];
    }
  }

  // Where nothing is accumulated, it cannot matter who does what.
  bool is_dealt_on_demand() const { return kernel_.has_tasks && kernel_.reductions == 0; }

  // Uneven work is dealt back and forth, which evens out a triangle.
  template <callable<const box&> Run>
  void for_each_share(int worker, const Run& run) {
    if (is_dealt_on_demand()) {
      for (int64_t task = worker; task < tasks_; task = workers_ + __atomic_fetch_add(&taken_, 1, __ATOMIC_RELAXED))
        run(share_of(task));
      return;
    }
    if (kernel_.is_uneven) {
      for (int64_t round = 0; round * workers_ < tasks_; ++round) {
        const int64_t task = round * workers_ + (round % 2 == 0 ? worker : workers_ - 1 - worker);
        if (task < tasks_) run(share_of(task));
      }
      return;
    }
    const int64_t end = start_of_part(tasks_, workers_, worker + 1);
    for (int64_t task = start_of_part(tasks_, workers_, worker); task < end; ++task) run(share_of(task));
  }

 private:
  SDFGXX_COMPACT box share_of(int64_t task) const {
    box share = whole_;
    for (int axis = kernel_.axes - 1; axis >= 0; --axis) {
      const int64_t parts = parts_[axis], part = task % parts, pieces = pieces_along(kernel_, whole_, axis);
      const int64_t grain = axis == kernel_.vector_axis ? kernel_.vector_grain : 1;
      share.begin[axis] = grain * start_of_part(pieces, parts, part);
      if (part + 1 < parts) share.end[axis] = grain * start_of_part(pieces, parts, part + 1);
      task /= parts;
    }
    return share;
  }

  const kernel& kernel_;
  const box& whole_;
  int64_t workers_;
  int64_t tasks_ = 1;
  int64_t parts_[max_band]{};
  int64_t taken_ = 0;
};

}  // namespace sdfgxx::detail
