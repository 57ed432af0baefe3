// Runs the benchmarks in random turns, then prints their medians beside the floors and the targets. A wrong result
// fails the run; a missed target is only marked, since timings vary with the machine.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "comparison.hpp"
#include "floor.hpp"
#include "scaling.hpp"
#include "stopwatch.hpp"

namespace {

class target_table : public benchmark::ConsoleReporter {
 public:
  target_table() : ConsoleReporter(OO_None) { machine_.measure(); }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      if (run.error_occurred) {
        errors_[name] = run.error_message;
      } else if (run.run_type == Run::RT_Iteration) {
        times_[name].push_back(run.GetAdjustedRealTime());
      } else if (run.aggregate_name == "median" || run.aggregate_name == "cv") {
        ConsoleReporter::ReportRuns({run});
      }
    }
  }

  void Finalize() override {
    machine_.measure();
    print_comparisons();
    if (timed("small_call")) {
      const double nanoseconds = time_of("small_call");
      std::printf("A call on 16 cells takes %.0f ns and allocates nothing; the target is 1000 ns: %s\n", nanoseconds,
                  verdict(nanoseconds < 1000));
    }
    for (const auto& [name, message] : errors_) std::printf("FAILED %s: %s\n", name.c_str(), message.c_str());
  }

  bool failed() const { return !errors_.empty(); }

 private:
  static const char* verdict(bool met) { return met ? "met" : "MISSED"; }

  bool timed(const std::string& name) const { return times_.contains(name) && !errors_.contains(name); }

  double time_of(const std::string& name) const { return median(times_.at(name)); }

  void print_comparisons() const {
    std::vector<comparison> rows = comparisons;
    std::erase_if(rows, [&](const comparison& row) { return !timed(row.ours()) || !timed(row.theirs()); });
    std::ranges::sort(rows, {}, [&](const comparison& row) { return std::pair(row.kernel, -time_of(row.theirs())); });

    std::printf("\nThe floors are at %.1f GB/s and %.1f GFLOP/s on doubles, the best measured in this run.\n",
                machine_.bytes_per_second / 1e9, machine_.operations_per_second / 1e9);
    std::printf("%-26s %-8s %8s %9s %8s %8s %8s %5s %6s %5s\n", "median", "peer", "peer ms", "sdfgxx ms", "floor ms",
                "of floor", "speed-up", "must", "", "aim");
    for (const comparison& row : rows) print_row(row);
    for (std::size_t row = 1; row < rows.size(); ++row) {
      const comparison &slower = rows[row - 1], &faster = rows[row];
      if (faster.kernel != slower.kernel) continue;
      std::printf("On %s, %s is %.2fx as fast as %s.\n", faster.kernel.c_str(), faster.target.peer,
                  time_of(slower.theirs()) / time_of(faster.theirs()), slower.target.peer);
    }
  }

  void print_row(const comparison& row) const {
    const auto& [peer, must, aim] = row.target;
    const double theirs = time_of(row.theirs()), ours = time_of(row.ours()), speed_up = theirs / ours;
    std::printf("%-26s %-8s %8.1f %9.1f", row.kernel.c_str(), peer, theirs, ours);
    if (row.work) {
      const double floor = 1000 * machine_.floor_in_seconds(*row.work);
      std::printf(" %8.1f %7.0f%%", floor, 100 * floor / ours);
    } else {
      std::printf(" %8s %8s", "-", "-");
    }
    std::printf(" %7.2fx %4.2gx %-6s", speed_up, must, verdict(speed_up >= must));
    if (aim) std::printf(" %4.1fx %s", *aim, speed_up >= *aim ? "met" : "not met");
    std::puts("");
  }

  machine_limits machine_;  // Measured before the benchmarks and after them.
  std::map<std::string, std::vector<double>> times_;
  std::map<std::string, std::string> errors_;
};

int run_scaling(std::string_view filter) {
  std::erase_if(scalings, [&](const scaling& row) { return row.kernel.find(filter) == std::string::npos; });
  if (scalings.empty()) {
    std::fprintf(stderr, "No kernel has '%s' in its name.\n", std::string(filter).c_str());
    return 1;
  }
  std::printf("%-26s %8s %8s %8s %8s %8s\n", "sdfgxx, median of 5", "M cells", "ns/cell", "M cells", "ns/cell",
              "ratio");
  bool all_right = true;
  for (const auto& [kernel, print_row] : scalings) all_right &= print_row(kernel);
  return all_right ? 0 : 1;
}

}  // namespace

int main(int count, char** words) {
  if (count > 1 && words[1] == std::string_view("scaling")) return run_scaling(count > 2 ? words[2] : "");

  // Before the caller's flags, which therefore win.
  std::string defaults[] = {"--benchmark_repetitions=11", "--benchmark_enable_random_interleaving=true",
                            "--benchmark_min_time=0.2"};
  std::vector<char*> arguments{words[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), words + 1, words + count);

  count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  target_table table;
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks(&table);
  benchmark::Shutdown();
  return matched == 0 || table.failed() ? 1 : 0;
}
