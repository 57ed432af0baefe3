// Shows what the compiler made of the sweeps in vertical_advection_program.hpp, and times them against plain loops.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <sdfgxx/inspect.hpp>

#include "vertical_advection_problem.hpp"

namespace {

double milliseconds_of(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main() {
  constexpr int runs = 5;
  std::puts(sx::explain<advect<sx::layout::row_major>>().c_str());

  advection_problem<sx::layout::row_major, 256, 256, 160> problem;
  double plain = 1e9, swept = 1e9;
  for (int run = 0; run < runs; ++run) {  // In turns, so that both meet the same noise.
    plain = std::min(plain, milliseconds_of([&] { problem.run_plain(); }));
    swept = std::min(swept, milliseconds_of([&] { problem.run_sdfgxx(); }));
  }

  std::printf("Vertical advection of 256 x 256 x 160 doubles, best of %d runs\n", runs);
  std::printf("  plain OpenMP loops  %6.1f ms\n", plain);
  std::printf("  sdfgxx              %6.1f ms\n", swept);
  std::printf("  speed-up            %6.2fx\n", plain / swept);

  const bool agree = problem.results_agree();
  std::puts(agree ? "The results agree." : "FAILED: the results differ.");
  return agree ? 0 : 1;
}
