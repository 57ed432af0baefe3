// Square matrix products written as maps, against OpenBLAS on the same threads.
#include <cblas.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <sdfgxx/sdfgxx.hpp>
#include <string>

#include "activation_loop.hpp"
#include "comparison.hpp"

namespace sx = sdfgxx;

namespace {

template <std::floating_point T>
constexpr void product_as_maps(sx::graph& g) {
  auto M = g.symbol("M"), N = g.symbol("N"), K = g.symbol("K");
  auto a = g.input<T>("a", M, K);
  auto b = g.input<T>("b", K, N);
  auto c = g.output<T>("c", M, N);
  g.map(M, N, [&](sx::index i, sx::index j) { c(i, j) = 0; });
  g.map(M, N, K, [&](sx::index i, sx::index j, sx::index k) { c(i, j) += a(i, k) * b(k, j); });
}

constexpr void dense_layer(sx::graph& g) {
  auto M = g.symbol("M"), N = g.symbol("N"), K = g.symbol("K");
  auto a = g.input<float>("a", M, K);
  auto b = g.input<float>("b", K, N);
  auto bias = g.input<float>("bias", N);
  auto c = g.output<float>("c", M, N);
  c = sx::gelu(sx::matmul(a, b) + bias);
}

template <std::floating_point T, int Size>
struct matrices {
  static constexpr std::int64_t cells = std::int64_t{Size} * Size;

  // The scale keeps the sums near 1, where GELU bends.
  matrices() {
    std::mt19937 engine;
    std::normal_distribution<T> normal(0, static_cast<T>(std::pow(Size, -0.25)));
    std::generate_n(a.data(), cells, [&] { return normal(engine); });
    std::generate_n(b.data(), cells, [&] { return normal(engine); });
    std::generate_n(bias.data(), Size, [&] { return normal(engine); });
    std::fill_n(c.data(), cells, std::numeric_limits<T>::quiet_NaN());
  }

  void multiply_with_openblas() {
    const auto call = [&](auto* gemm) {
      gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, Size, Size, Size, 1, a.data(), Size, b.data(), Size, 0,
           peer_c.data(), Size);
    };
    if constexpr (std::same_as<T, float>) {
      call(cblas_sgemm);
    } else {
      call(cblas_dgemm);
    }
  }

  bool results_agree() const {
    const auto are_close = [](T x, T y) { return std::abs(x - y) <= 256 * std::numeric_limits<T>::epsilon(); };
    return std::equal(c.data(), c.data() + cells, peer_c.data(), are_close);
  }

  sx::buffer<T, 2> a{Size, Size}, b{Size, Size}, c{Size, Size}, peer_c{Size, Size};
  sx::buffer<T, 1> bias{Size};
};

template <std::floating_point T, int Size>
class product_problem {
 public:
  static constexpr double bytes = 3.0 * Size * Size * sizeof(T);
  static constexpr double operations = 2.0 * Size * Size * Size * sizeof(T) / sizeof(double);

  void run_sdfgxx() { run_(m_.a, m_.b, m_.c); }
  void run_openblas() { m_.multiply_with_openblas(); }
  bool results_agree() const { return m_.results_agree(); }

 private:
  matrices<T, Size> m_;
  sx::executable<product_as_maps<T>> run_;
};

template <int Size>
class layer_problem {
 public:
  void run_sdfgxx() { run_(m_.a, m_.b, m_.bias, m_.c); }

  void run_openblas() {
    m_.multiply_with_openblas();
    add_bias_and_gelu(m_.peer_c.data(), m_.bias.data(), Size);
  }

  bool results_agree() const { return m_.results_agree(); }

 private:
  matrices<float, Size> m_;
  sx::executable<dense_layer> run_;
};

// On a processor that it does not know, OpenBLAS falls back on kernels that would be no match for anything.
bool has_fitting_kernels([[maybe_unused]] const std::string& core) {
#ifdef __AVX2__
  if (core == "SkylakeX" || core == "Cooperlake" || core == "SapphireRapids") return true;
  return SDFGXX_VECTOR_BYTES == 32 && (core == "Haswell" || core == "Zen");
#else
  return true;
#endif
}

template <class Problem>
void compare_with_openblas(const std::string& name, double target_speed_up) {
  compare<Problem, &Problem::run_openblas>(name, {.peer = "OpenBLAS", .must = target_speed_up});
}

const bool registered = [] {
  const std::string core = openblas_get_corename();
  if (!has_fitting_kernels(core)) {
    std::fprintf(stderr, "OpenBLAS chose its %s kernels; set OPENBLAS_CORETYPE to better ones\n", core.c_str());
    std::exit(1);
  }
  openblas_set_num_threads(omp_get_max_threads());
  std::printf("The peer is %s, on %d threads.\n", openblas_get_config(), openblas_get_num_threads());
  compare_with_openblas<product_problem<float, 1024>>("sgemm_1024", 0.9);
  compare_with_openblas<product_problem<float, 2048>>("sgemm_2048", 0.9);
  compare_with_openblas<product_problem<double, 1024>>("dgemm_1024", 0.9);
  compare_with_openblas<product_problem<double, 2048>>("dgemm_2048", 0.9);
  compare_with_openblas<layer_problem<1024>>("bias_gelu_1024", 1);
  compare_with_openblas<layer_problem<2048>>("bias_gelu_2048", 1);
  return true;
}();

}  // namespace
