// How far each stage of a time step must lag behind the first, so that all it depends on has run.
#pragma once

#include "sdfgxx/analysis/stencil/footprints.hpp"

namespace sdfgxx::detail {

// In step t, the edge of a tile has drawn back by t * per_step + of_stage[s] cells for stage s.
struct skew {
  int64_t per_step = 0;
  int64_t of_stage[max_stencil_stages]{};
};

// The stages of a window run together, on the same cells.
constexpr bool run_together(const stencil_stage& a, const stencil_stage& b) {
  return a.window != 0 && a.window == b.window;
}

class skew_finder {
 public:
  // For the upper edge of a tile on the axis, or for the lower.
  constexpr skew_finder(const stencil& found, int axis, bool upper) : found_(found), axis_(axis), upper_(upper) {}

  constexpr skew find() const {
    const list<stencil_stage>& stages = found_.stages;
    skew lags;
    for (int first = 0, end = 0; first < stages.size(); first = end) {
      int64_t lag = first > 0 ? lags.of_stage[first - 1] : 0;
      for (; end == first || (end < stages.size() && run_together(stages[first], stages[end])); ++end)
        for (int earlier = 0; earlier < first; ++earlier)
          lag = larger(lag, lags.of_stage[earlier] + distance(stages[earlier], stages[end]));
      for (int own = first; own < end; ++own) lags.of_stage[own] = lag;
    }
    lags.per_step = lags.of_stage[stages.size() - 1];
    for (int a = 0; a < stages.size(); ++a)
      for (int b = 0; b < stages.size(); ++b)
        if (b <= a || run_together(stages[a], stages[b]))
          lags.per_step = larger(lags.per_step, lags.of_stage[a] + distance(stages[a], stages[b]) - lags.of_stage[b]);
    return lags;
  }

 private:
  // How far beyond an iteration of `later` one of `earlier` may lie, if the two must keep their order.
  constexpr int64_t distance(const stencil_stage& earlier, const stencil_stage& later) const {
    int64_t farthest = INT32_MIN;
    for (const footprint& a : earlier.footprints)
      for (const footprint& b : later.footprints) {
        if (a.owner != b.owner || !(a.writes || b.writes) || found_.buffers.contains(a.owner)) continue;
        const interval first = stencil::margin_of(earlier, a, axis_), second = stencil::margin_of(later, b, axis_);
        farthest = larger(farthest, upper_ ? second.high - first.low : first.high - second.low);
      }
    return farthest;
  }

  const stencil& found_;
  int axis_;
  bool upper_;
};

}  // namespace sdfgxx::detail
