// Attention in half precision, by the built-in kernel and through the library node, against cuDNN's fused kernel.
#include <sdfgxx/targets/gpu/libraries/nvidia.hpp>

#include "harness.hpp"

template <bool Causal, int Features>
constexpr void attend(sx::graph& g) {
  auto B = g.symbol("B");
  auto H = g.symbol("H");
  auto L = g.symbol("L");
  auto q = g.input<sx::half>("q", B, H, L, Features);
  auto k = g.input<sx::half>("k", B, H, L, Features);
  auto v = g.input<sx::half>("v", B, H, L, Features);
  auto out = g.output<sx::half>("out", B, H, L, Features);
  out = sx::attention(q, k, v, {.causal = Causal});
}

constexpr std::int64_t batches = 4, heads = 16, length = 4096;

struct problem {
  using array = mirrored<sx::half, 4>;

  bool is_causal;
  std::int64_t features;
  array q{1, batches, heads, length, features}, k{2, batches, heads, length, features};
  array v{3, batches, heads, length, features}, out{4, batches, heads, length, features};

  // Rows count through all batches and heads.
  std::vector<double> expected_row(std::int64_t row) const {
    const std::int64_t first = row / length * length, end = is_causal ? row + 1 : first + length;
    std::vector<double> sums(static_cast<std::size_t>(features));
    double total = 0;
    for (std::int64_t key = first; key < end; ++key) {
      double score = 0;
      for (std::int64_t f = 0; f < features; ++f) score += q[row * features + f] * k[key * features + f];
      const double weight = std::exp(score / std::sqrt(double(features)));
      total += weight;
      std::int64_t cell = key * features;
      for (double& sum : sums) sum += weight * v[cell++];
    }
    for (double& sum : sums) sum /= total;
    return sums;
  }

  // Some 260 rows, at all positions in a tile. Cells are about 0.01, and weights may be rounded to half.
  bool is_right(array& result) const {
    result.fetch();
    for (std::int64_t row = 0; row < batches * heads * length; row += 1009) {
      std::int64_t cell = row * features;
      for (const double want : expected_row(row))
        if (!is_near(result[cell++], want, 5e-4 + 2e-3 * std::abs(want))) return false;
    }
    return true;
  }
};

#ifdef SDFGXX_CUDNN
// The library's own description of attention to cuDNN, called with no program around it. 0 if cuDNN declines.
double seconds_of_cudnn(problem& p) {
  const auto tensor_of = [](problem::array& a) {
    sx::detail::tensor t{.cells = a.on_device.data(), .type = sx::detail::scalar::f16};
    for (int axis = 0; axis < 4; ++axis) t.append_axis(a.on_host.extent(axis), a.on_host.view().strides()[axis]);
    return t;
  };
  problem::array out(5, batches, heads, length, p.features);
  const sx::detail::attention_call call{.queries = tensor_of(p.q),
                                        .keys = tensor_of(p.k),
                                        .values = tensor_of(p.v),
                                        .result = tensor_of(out),
                                        .lookahead = p.is_causal ? 0 : length,
                                        .scale = 1 / std::sqrt(float(p.features))};
  sx::detail::nvidia_libraries libraries(sx::detail::backend<sx::cuda>::open(), false);
  if (!libraries.attend(call, timed_stream())) return 0;
  if (!p.is_right(out)) throw std::runtime_error("cuDNN's result is wrong");
  return seconds_on_device([&] {
    if (!libraries.attend(call, timed_stream())) throw std::runtime_error("cuDNN declined what it took before");
  });
}
#endif

template <bool Causal, int Features, bool Libraries>
measurement measure() {
  problem p{Causal, Features};
  auto run = sx::compile<attend<Causal, Features>, sx::cuda, sx::options{.libraries = Libraries, .tf32 = Libraries}>();
  const double seconds = checked_seconds(
      run, [&] { return p.is_right(p.out); }, p.q.on_device, p.k.on_device, p.v.on_device, p.out.on_device);
  const double work = (Causal ? 2e-12 : 4e-12) * batches * heads * length * length * Features;
#ifdef SDFGXX_CUDNN
  const double peer_seconds = seconds_of_cudnn(p);
  if (peer_seconds == 0) return {seconds, work, "TFLOP/s", "cuDNN declined", 0};
  return {seconds, work, "TFLOP/s", "cuDNN", work / peer_seconds};
#else
  return {seconds, work, "TFLOP/s", "skipped: no cuDNN", 0};
#endif
}

template <bool Causal, int Features>
void print_rows() {
  const std::string name = "Attention 4×16×4096×" + std::to_string(Features) + (Causal ? ", causal" : "") + ", half";
  print_row(name + ", built in", [] { return measure<Causal, Features, false>(); });
#ifdef SDFGXX_CUDNN
  print_row(name + ", library node", [] { return measure<Causal, Features, true>(); });
#endif
}

int main() {
  print_rows<false, 64>();
  print_rows<true, 128>();
  return failed_rows == 0 ? 0 : 1;
}
