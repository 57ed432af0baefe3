// Shows what the compiler made of the four maps in diffusion_program.hpp, and times them against plain loops.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <sdfgxx/inspect.hpp>

#include "diffusion_problem.hpp"

namespace {

constexpr int I = 256, J = 256, K = 160;
constexpr std::size_t runs = 9;

double milliseconds_of(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::array<double, runs> times) {
  std::sort(times.begin(), times.end());
  return times[runs / 2];
}

}  // namespace

int main() {
  std::puts(sx::explain<diffuse>().c_str());

  diffusion_problem<I, J, K> problem;
  std::array<double, runs> plain{}, fused{};
  for (std::size_t run = 0; run < runs; ++run) {  // In turns, so that both meet the same noise.
    plain[run] = milliseconds_of([&] { problem.run_plain(); });
    fused[run] = milliseconds_of([&] { problem.run_sdfgxx(); });
  }

  std::printf("Horizontal diffusion of %d x %d x %d doubles, median of %zu runs\n", I, J, K, runs);
  std::printf("  plain OpenMP loops  %6.1f ms\n", median(plain));
  std::printf("  sdfgxx              %6.1f ms\n", median(fused));
  std::printf("  speed-up            %6.2fx\n", median(plain) / median(fused));

  const bool agree = problem.results_agree();
  std::puts(agree ? "The results agree." : "FAILED: the results differ.");
  return agree ? 0 : 1;
}
