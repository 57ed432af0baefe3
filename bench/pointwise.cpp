// Five pointwise maps and a sum over 64M floats.
#include <algorithm>
#include <cstdint>
#include <random>
#include <sdfgxx/sdfgxx.hpp>

#include "comparison.hpp"

namespace sx = sdfgxx;

namespace {

constexpr void five_maps_and_sum(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto y = g.input<float>("y", N);
  auto total = g.output<float>("total");
  auto sum = g.transient<float>("sum", N);
  auto difference = g.transient<float>("difference", N);
  auto product = g.transient<float>("product", N);
  auto scaled = g.transient<float>("scaled", N);
  auto term = g.transient<float>("term", N);
  g.map(N, [&](sx::index i) { sum(i) = x(i) + y(i); });
  g.map(N, [&](sx::index i) { difference(i) = x(i) - y(i); });
  g.map(N, [&](sx::index i) { product(i) = sum(i) * difference(i); });
  g.map(N, [&](sx::index i) { scaled(i) = 0.5f * product(i); });
  g.map(N, [&](sx::index i) { term(i) = scaled(i) + x(i); });
  total() = sx::sum(term);
}

class pointwise_problem {
 public:
  static constexpr std::int64_t N = 64 << 20;
  static constexpr double bytes = 2.0 * N * sizeof(float), operations = 6.0 * N / 2;

  // Small whole numbers make terms that cancel on average, so the sum is exact in any order.
  pointwise_problem() {
    std::mt19937 engine;
    auto draw = [&] { return static_cast<float>(engine() % 7) - 3; };
    std::generate_n(x_.data(), N, draw);
    std::generate_n(y_.data(), N, draw);
  }

  void run_sdfgxx() { run_(x_, y_, sx::view(&total_)); }

  void run_plain() {
    const float *x = x_.data(), *y = y_.data();
    float *sum = sum_.data(), *difference = difference_.data(), *product = product_.data();
    float *scaled = scaled_.data(), *term = term_.data();
    float total = 0;
#pragma omp parallel for simd
    for (std::int64_t i = 0; i < N; ++i) sum[i] = x[i] + y[i];
#pragma omp parallel for simd
    for (std::int64_t i = 0; i < N; ++i) difference[i] = x[i] - y[i];
#pragma omp parallel for simd
    for (std::int64_t i = 0; i < N; ++i) product[i] = sum[i] * difference[i];
#pragma omp parallel for simd
    for (std::int64_t i = 0; i < N; ++i) scaled[i] = 0.5f * product[i];
#pragma omp parallel for simd
    for (std::int64_t i = 0; i < N; ++i) term[i] = scaled[i] + x[i];
#pragma omp parallel for simd reduction(+ : total)
    for (std::int64_t i = 0; i < N; ++i) total += term[i];
    plain_total_ = total;
  }

  bool results_agree() const { return total_ == plain_total_; }

 private:
  sx::buffer<float, 1> x_{N}, y_{N}, sum_{N}, difference_{N}, product_{N}, scaled_{N}, term_{N};
  float total_ = -1, plain_total_ = 1;
  sx::executable<five_maps_and_sum, sx::cpu, sx::options{}> run_ = sx::compile<five_maps_and_sum>();
};

const bool registered = compare<pointwise_problem>("five_maps_and_sum", {.must = 6});

}  // namespace
