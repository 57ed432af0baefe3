// How much of a slow message the overlap passes hide behind work that takes longer than it does.
#include "jacobi_program.hpp"
#include "timing.hpp"

namespace {

constexpr sx::options in_order{.overlap = false};

// As written, the sum is asked for last and needed at once.
constexpr void work_then_add_up(sx::graph& g) {
  auto N = g.symbol("N"), M = g.symbol("M");
  auto world = g.communicator("world");
  auto x = g.inout<double>("x", N), terms = g.inout<double>("terms", M), sums = g.output<double>("sums", M);
  x = sx::tanh(sx::exp(x));
  terms = 1 - terms;
  world.allreduce(sums, terms, sx::plus);
  sums *= 0.5;
}

// Each of the `messages` is delayed by half the time that there is between two.
void compare(const char* name, int messages, const std::function<void()>& overlapping,
             const std::function<void()>& waiting) {
  const double delay = seconds_of(5, {waiting})[0] / messages / 2;
  const auto delayed = [&](const std::function<void()>& work) {
    return [&] {
      injected_delay = delay;
      work();
      injected_delay = 0;
    };
  };
  const std::vector<double> seconds = seconds_of(41, {waiting, delayed(waiting), delayed(overlapping)});
  const double each = 1e3 / messages, hidden = (seconds[1] - seconds[2]) / (seconds[1] - seconds[0]);
  if (own_rank() == 0)
    std::printf("| %s | %.2f | %.2f | %.2f | %.2f | %.0f%% |\n", name, 1e3 * delay, each * seconds[0],
                each * seconds[1], each * seconds[2], 100 * hidden);
}

}  // namespace

void time_overlap() {
  if (own_rank() == 0)
    std::puts(
        "\n| Message | Its delay, ms | No delay | Delayed, .overlap = false | Delayed | Hidden "
        "|\n|---|--:|--:|--:|--:|--:|");
  pair_of_blocks p(1024, 2048, 0);
  auto split = sx::compile<jacobi<1>>();
  auto whole = sx::compile<jacobi<1>, sx::cpu, in_order>();
  compare("Jacobi's halo", 8, [&] { split(p.grid, p.a, p.b, 4); }, [&] { whole(p.grid, p.a, p.b, 4); });

  sx::buffer<double, 1> x(1 << 21), terms(1 << 17), sums(1 << 17);
  auto early = sx::compile<work_then_add_up>();
  auto late = sx::compile<work_then_add_up, sx::cpu, in_order>();
  compare(
      "allreduce of 1 MB", 1, [&] { early(MPI_COMM_WORLD, x, terms, sums); },
      [&] { late(MPI_COMM_WORLD, x, terms, sums); });
}
