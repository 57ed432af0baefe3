// Star stencils whose indices are clamped, wrapped or guarded, against the same stencil on a padded array. The arrays
// fit the caches, so that memory hides nothing.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <sdfgxx/sdfgxx.hpp>
#include <string>

#include "comparison.hpp"
#include "fields.hpp"

namespace {

enum class edge { padded, clamped, wrapped, guarded };

template <std::size_t>
using index_along = sx::index;

template <edge Edge>
constexpr sx::index moved(sx::index position, int step, sx::index extent) {
  if (Edge == edge::padded) return position + step + 1;
  if (Edge == edge::guarded || step == 0) return position + step;
  return Edge == edge::clamped ? sx::clamp(position + step, 0, extent - 1) : (position + step + extent) % extent;
}

template <edge Edge, std::size_t... Axis>
constexpr void star(sx::graph& g) {
  constexpr const char* names[] = {"A", "B", "C"};
  const std::array extents{g.symbol(names[Axis])...};
  auto in = g.input<double>("in", extents[Axis] + (Edge == edge::padded ? 2 : 0)...);
  auto out = g.output<double>("out", extents[Axis]...);
  g.map(extents[Axis]..., [&](index_along<Axis>... position) {
    auto sum = g.local<double>(in(moved<Edge>(position, 0, extents[Axis])...));
    for (const std::size_t axis : {Axis...})
      for (const int step : {-1, 1}) {
        const sx::index next = std::array{position...}[axis] + step;
        const sx::value<bool> exists = Edge != edge::guarded || (step < 0 ? 0 <= next : next < extents[axis]);
        g.if_(exists, [&] { sum += in(moved<Edge>(position, Axis == axis ? step : 0, extents[Axis])...); });
      }
    out(position...) = 0.125 * sum;
  });
}

template <edge Edge, std::int64_t Side, std::size_t... Axis>
class boundary_problem {
 public:
  boundary_problem() {
    fill_with_noise(in_, 1);
    for (std::int64_t cell = 0; cell < static_cast<std::int64_t>(padded_.size()); ++cell)
      padded_.data()[cell] = padded_cell(cell);
  }

  void run_sdfgxx() {
    for (int call = 0; call < calls; ++call) run_(in_, out_);
  }
  void run_plain() {
    for (int call = 0; call < calls; ++call) run_padded_(padded_, peer_out_);
  }
  bool results_agree() const { return fields_agree(out_, peer_out_); }

 private:
  using field = sx::buffer<double, sizeof...(Axis)>;
  template <std::size_t>
  static constexpr std::int64_t side = Side;
  static constexpr int calls = 50;

  double padded_cell(std::int64_t cell) const {
    std::int64_t source = 0, stride = 1;
    for (std::size_t axis = 0; axis < sizeof...(Axis); ++axis, cell /= Side + 2, stride *= Side) {
      const std::int64_t position = cell % (Side + 2) - 1, clamped = std::clamp<std::int64_t>(position, 0, Side - 1);
      if (Edge == edge::guarded && position != clamped) return 0;
      source += stride * (Edge == edge::wrapped ? (position + Side) % Side : clamped);
    }
    return in_.data()[source];
  }

  field in_{side<Axis>...}, padded_{side<Axis> + 2 ...}, out_{in_}, peer_out_{in_};
  sx::executable<star<Edge, Axis...>> run_;
  sx::executable<star<edge::padded, Axis...>> run_padded_;
};

template <edge Edge>
bool compare_each_rank(const std::string& name) {
  constexpr targets as_fast{.peer = "padded", .must = 0.7, .aim = 1};
  return compare<boundary_problem<Edge, 250'000, 0>>(name + "_1d", as_fast) &&
         compare<boundary_problem<Edge, 500, 0, 1>>(name + "_2d", as_fast) &&
         compare<boundary_problem<Edge, 100, 0, 1, 2>>(name + "_3d", as_fast);
}

const bool registered = compare_each_rank<edge::clamped>("clamped") && compare_each_rank<edge::wrapped>("wrapped") &&
                        compare_each_rank<edge::guarded>("guarded");

}  // namespace
