// Two 3 x 3 box filters, one after the other, over a square image of doubles.
#include <cstdint>
#include <functional>
#include <sdfgxx/sdfgxx.hpp>

#include "comparison.hpp"
#include "fields.hpp"
#include "halide/pipelines.hpp"
#include "scaling.hpp"

namespace {

constexpr void box_mean(sx::graph& g, sx::array<double, 2> to, sx::array<double, 2> from) {
  g.map({1, from.extent(0) - 1}, {1, from.extent(1) - 1}, [&](sx::index y, sx::index x) {
    auto across = [&](sx::index row) { return from(row, x - 1) + from(row, x) + from(row, x + 1); };
    to(y - 1, x - 1) = (across(y - 1) + across(y) + across(y + 1)) / 9;
  });
}

constexpr void blur_twice(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto image = g.input<double>("image", H + 4, W + 4);
  auto out = g.output<double>("out", H, W);
  auto once = g.transient<double>("once", H + 2, W + 2);
  box_mean(g, once, image);
  box_mean(g, out, once);
}

template <std::int64_t N>
class box_problem {
 public:
  static constexpr double cells = N * N;
  static constexpr double bytes = 2 * cells * sizeof(double), operations = 18 * cells;

  box_problem() { fill_with_noise(image_, 1); }

  void run_sdfgxx() { run_(image_, out_); }

  void run_plain() {
    plain_box_mean<N + 2>(once_.data(), image_.data());
    plain_box_mean<N>(peer_out_.data(), once_.data());
  }

  bool results_agree() const { return fields_agree(out_, peer_out_); }

 protected:
  sx::buffer<double, 2> image_{N + 4, N + 4}, peer_out_{N, N};

 private:
  template <std::int64_t Side>
  static void plain_box_mean(double* to, const double* from) {
#pragma omp parallel for
    for (std::int64_t y = 0; y < Side; ++y) {
      const double *above = from + y * (Side + 2), *middle = above + Side + 2, *below = middle + Side + 2;
#pragma omp simd
      for (std::int64_t x = 0; x < Side; ++x) {
        auto across = [x](const double* row) { return row[x] + row[x + 1] + row[x + 2]; };
        to[y * Side + x] = (across(above) + across(middle) + across(below)) / 9;
      }
    }
  }

  sx::buffer<double, 2> once_{N + 2, N + 2}, out_{N, N};
  sx::executable<blur_twice> run_;
};

const bool registered = compare<box_problem<4096>>("box_filters", {.must = 1}) &&
                        scale<box_problem<4096>, box_problem<12953>>("box_filters");

#ifdef WITH_HALIDE
struct halide_problem : box_problem<4096> {
  std::function<void()> pipeline = box_filters_in_halide(image_.view(), peer_out_.view());
  void run_halide() { pipeline(); }
};

const bool registered_halide =
    compare<halide_problem, &halide_problem::run_halide>("box_filters", {.peer = "Halide", .must = 1, .aim = 1.3});
#endif

}  // namespace
