// Matrix products, by the built-in kernel and through the library node, against a direct call of cuBLAS.
#include <cublas_v2.h>

#include <limits>

#include "harness.hpp"

template <class T>
constexpr void multiply(sx::graph& g) {
  auto M = g.symbol("M");
  auto K = g.symbol("K");
  auto N = g.symbol("N");
  auto a = g.input<T>("a", M, K);
  auto b = g.input<T>("b", K, N);
  auto c = g.output<T>("c", M, N);
  c = sx::matmul(a, b);
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

// It lasts until the process ends. Like the library, it keeps sums in float or better, and uses no TF32.
cublasHandle_t peer_handle() {
  static const cublasHandle_t handle = [] {
    cublasHandle_t fresh = nullptr;
    check(cublasCreate(&fresh));
    check(cublasSetStream(fresh, timed_stream()));
    check(cublasSetMathMode(fresh, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    return fresh;
  }();
  return handle;
}

template <class T>
struct problem {
  using sum = std::conditional_t<std::same_as<T, double>, double, float>;

  int n;
  mirrored<T, 2> a{1, n, n}, b{2, n, n}, c{3, n, n}, peer_c{4, n, n};

  // In column-major terms, the transpose of c is that of b times that of a.
  void enqueue_peer() {
    constexpr cudaDataType_t type = std::same_as<T, double>     ? CUDA_R_64F
                                    : std::same_as<T, float>    ? CUDA_R_32F
                                    : std::same_as<T, sx::half> ? CUDA_R_16F
                                                                : CUDA_R_16BF;
    const sum one = 1, zero = 0;
    check(cublasGemmEx(peer_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.on_device.data(), type, n,
                       a.on_device.data(), type, n, &zero, peer_c.on_device.data(), type, n,
                       type == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }

  // A cell is about sqrt(n) / 3. The two differ by the order of their sums, and by the last rounding.
  bool agrees_with_peer() {
    enqueue_peer();
    peer_c.fetch();
    c.fetch();
    const double of_sums = 4.0 * n * std::numeric_limits<sum>::epsilon();
    const double of_cell = 2 * static_cast<double>(std::numeric_limits<T>::epsilon());
    for (std::int64_t cell = 0; cell < c.on_host.size(); ++cell)
      if (!is_near(c[cell], peer_c[cell], of_sums + of_cell * std::abs(peer_c[cell]))) return false;
    return true;
  }
};

template <class T, bool Libraries>
measurement measure(int n) {
  problem<T> p{n};
  auto run = sx::compile<multiply<T>, sx::cuda, sx::options{.libraries = Libraries}>();
  const double seconds =
      checked_seconds(run, [&] { return p.agrees_with_peer(); }, p.a.on_device, p.b.on_device, p.c.on_device);
  const double work = 2e-12 * n * n * n;
  return {seconds, work, "TFLOP/s", "cuBLAS", work / seconds_on_device([&] { p.enqueue_peer(); })};
}

template <class T>
void print_rows(const std::string& type) {
  for (const int n : {4096, 1001}) {
    const std::string name = "Product " + std::to_string(n) + "³, " + type;
    print_row(name + ", built in", [n] { return measure<T, false>(n); });
    print_row(name + ", library node", [n] { return measure<T, true>(n); });
  }
}

int main() {
  print_rows<double>("double");
  print_rows<float>("float");
  print_rows<sx::half>("half");
  print_rows<sx::bfloat16>("bfloat16");
  return failed_rows == 0 ? 0 : 1;
}
