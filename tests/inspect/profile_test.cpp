// What a profile counts and how it names kernels. Times are not checked.
#include <sdfgxx/simt.hpp>
#include <sstream>

#include "compiled_passes.hpp"
#include "language/harness.hpp"
#include "random/interpret.hpp"

namespace {

namespace detail = sx::detail;
constexpr sx::options profiled{.profile = true};

constexpr void three_phases(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto x = g.inout<float>("x", N);
  const auto steps = g.input<int>("steps");
  const auto t = g.transient<float>("t", N);
  g.map(N, [&](sx::index i) { t(i) = 2 * x(i); }).named("double");
  g.map(N, [&](sx::index i) { x(i) = t(i) + 1; }).named("shift");
  g.loop(steps(), [&](sx::index step) {
    g.region("grow", [&] { g.map(step + 1, [&](sx::index i) { x(i) *= 2; }); });
    g.call(
        [](sx::view<const float, 1> cells) {
          if (cells(0) > 100) throw sx::error("too large");
        },
        sx::reads(x));
  });
}

// The words of the row that has `name`: runs, milliseconds, percent, GB/s and GFLOP/s.
std::vector<std::string> row_of(const std::string& report, const std::string& name) {
  const std::size_t at = report.find("  " + name);
  REQUIRE_MESSAGE(at != std::string::npos, report);
  std::istringstream row(report.substr(report.rfind('\n', at) + 1));
  std::vector<std::string> words(5);
  for (std::string& word : words) row >> word;
  return words;
}

// Of all the timed statements, where every symbol is `size`.
detail::work_done work_of(const detail::program auto& write, std::int64_t size) {
  detail::sdfg g = prepared_graph(write);
  compiled::run_steps(g);
  std::vector<detail::array_state> arrays(g.containers.size());
  for (detail::id c = 1; c < g.containers.size(); ++c) {
    std::fill_n(arrays[c].extent, detail::max_rank, size);
    if (c == g.threads || c == g.near_cache || c == g.far_cache) arrays[c].set_number(c == g.threads ? 2 : 1 << 20);
  }
  detail::work_done total;
  for (const detail::id s : g.members(g.body)) {
    if (!is_timed(g, s)) continue;
    const detail::work_done own = detail::work_counter(g, s).count(arrays.data(), nullptr);
    total = {total.operations + own.operations, total.bytes + own.bytes, total.is_known && own.is_known};
  }
  return total;
}

}  // namespace

TYPE_TO_STRING(sx::simt);

TEST_CASE_TEMPLATE("a report has a row for each kernel, under the names that were fused into it", Target, sx::cpu,
                   sx::simt) {
  auto run = sx::compile<three_phases, Target, profiled>();
  CHECK(row_of(run.report(), "all calls")[0] == "0");
  floats x{1, 1, 1, 1};
  const int steps = 3;
  run(x, sx::view(&steps));
  CHECK(x == floats{24, 12, 6, 3});
  CHECK(row_of(run.report(), "double + shift, writing x (profile_test.cpp:")[0] == "1");
  CHECK(row_of(run.report(), "grow, writing x")[0] == "3");
  CHECK(row_of(run.report(), "grow, writing x")[4] != "-");
  CHECK(row_of(run.report(), "call (")[4] == "-");

  CHECK_REFUSED("too large", run(x, sx::view(&steps)));
  CHECK(row_of(run.report(), "grow")[0] == "5");
  CHECK(row_of(run.report(), "all calls")[0] == "2");
  CHECK(row_of(decltype(run)(run).report(), "all calls")[0] == "0");
  run.clear_report();
  CHECK(run.report().find("grow") == std::string::npos);
}

TEST_CASE("without the option, a plan reads no clock") {
  for (const bool is_profiled : {false, true}) {
    detail::sdfg g = prepared_graph(three_phases);
    compiled::run_steps(g);
    g.is_profiled = is_profiled;
    const detail::plan made = compiled::plan_for_cpu(g);
    CHECK(std::ranges::count(made.instructions, detail::code::start_clock, &detail::instruction::kind) ==
          (is_profiled ? 3 : 0));
  }
}

TEST_CASE("a tiled product counts two operations for each term, and each array once") {
  const detail::work_done done = work_of(
      [](sx::graph& g) {
        const auto N = g.symbol("N");
        const auto a = g.input<float>("a", N, N), b = g.input<float>("b", N, N);
        g.output<float>("c", N, N) = sx::matmul(a, b);
      },
      500);
  CHECK(done.operations == doctest::Approx(2 * 500.0 * 500 * 500).epsilon(0.01));
  CHECK(done.bytes == 3 * 4 * 500 * 500);
}

TEST_CASE("causal attention counts only the tiles that it does not skip") {
  const auto operations = [](bool causal) {
    const detail::work_done done = work_of(
        [=](sx::graph& g) {
          const auto N = g.symbol("N");
          const auto x = g.input<float>("x", N, 64);
          g.output<float>("out", N, 64) = sx::attention(x, x, x, {.causal = causal});
        },
        4096);
    REQUIRE(done.is_known);
    return done.operations / (4 * 4096.0 * 4096 * 64);
  };
  CHECK(operations(false) == doctest::Approx(1).epsilon(0.05));
  CHECK(2 * operations(true) == doctest::Approx(1).epsilon(0.08));
}

TEST_CASE("a triangle counts half a square, and a loop that data bounds counts nothing") {
  const auto rows_up_to = [](const auto& end) {
    return work_of(
        [&](sx::graph& g) {
          const auto N = g.symbol("N");
          const auto ends = g.input<int>("ends", N);
          const auto a = g.inout<double>("a", N, N);
          g.map(N, [&](sx::index i) { g.map(end(ends, i), [&](sx::index j) { a(i, j) = a(i, j) / 3; }); });
        },
        1000);
  };
  const detail::work_done triangle = rows_up_to([](const auto&, sx::index i) { return i; });
  CHECK(triangle.operations == doctest::Approx(500'000).epsilon(0.02));
  CHECK(triangle.bytes == doctest::Approx(16 * 500'000).epsilon(0.02));
  CHECK_FALSE(rows_up_to([](const auto& ends, sx::index i) { return ends(i); }).is_known);
}
