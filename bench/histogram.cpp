// 64M integers into 256 bins, against loops that keep a private histogram per thread.
#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <sdfgxx/sdfgxx.hpp>

#include "comparison.hpp"

namespace sx = sdfgxx;

namespace {

constexpr void histogram(sx::graph& g) {
  auto N = g.symbol("N"), bins = g.symbol("bins");
  auto bin = g.input<int>("bin", N);
  auto counts = g.output<int>("counts", bins);
  g.map(bins, [&](sx::index b) { counts(b) = 0; });
  g.map(N, [&](sx::index i) { counts(bin(i)) += 1; });
}

class histogram_problem {
 public:
  static constexpr std::int64_t N = 64 << 20;
  static constexpr double bytes = N * sizeof(int), operations = 0;

  histogram_problem() {
    std::mt19937 engine;
    std::generate_n(bin_.data(), N, [&] { return static_cast<int>(engine() % bins); });
  }

  void run_sdfgxx() { run_(bin_, counts_); }

  void run_plain() {
    const int* bin = bin_.data();
    plain_counts_.fill(0);
#pragma omp parallel
    {
      int own[bins] = {};
#pragma omp for nowait
      for (std::int64_t i = 0; i < N; ++i) ++own[bin[i]];
#pragma omp critical
      for (std::size_t b = 0; b < bins; ++b) plain_counts_[b] += own[b];
    }
  }

  bool results_agree() const { return counts_ == plain_counts_; }

 private:
  static constexpr std::size_t bins = 256;

  sx::buffer<int, 1> bin_{N};
  std::array<int, bins> counts_{}, plain_counts_{};
  sx::executable<histogram, sx::cpu, sx::options{}> run_ = sx::compile<histogram>();
};

const bool registered = compare<histogram_problem>("histogram", {.must = 1});

}  // namespace
