// Runs the benchmarks in random turns, then prints their medians beside the targets. A wrong result fails the run; a
// missed target is only marked, since timings vary with the machine.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "comparison.hpp"

namespace {

class target_table : public benchmark::ConsoleReporter {
 public:
  target_table() : ConsoleReporter(OO_None) {}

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
    std::printf("\n%-20s %10s %10s %9s %7s\n", "median", "peer ms", "sdfgxx ms", "speed-up", "target");
    for (const auto& [name, target] : comparisons) {
      if (!timed(name + "/peer") || !timed(name + "/sdfgxx")) continue;
      const double peer = median(name + "/peer"), ours = median(name + "/sdfgxx");
      std::printf("%-20s %10.1f %10.1f %8.2fx %6.1fx  %s\n", name.c_str(), peer, ours, peer / ours, target,
                  verdict(peer / ours >= target));
    }
    if (timed("small_call")) {
      const double nanoseconds = median("small_call");
      std::printf("A call on 16 cells takes %.0f ns and allocates nothing; the target is 1000 ns: %s\n", nanoseconds,
                  verdict(nanoseconds < 1000));
    }
    for (const auto& [name, message] : errors_) std::printf("FAILED %s: %s\n", name.c_str(), message.c_str());
  }

  bool failed() const { return !errors_.empty(); }

 private:
  static const char* verdict(bool met) { return met ? "met" : "MISSED"; }

  bool timed(const std::string& name) const { return times_.contains(name) && !errors_.contains(name); }

  double median(const std::string& name) const {
    std::vector<double> times = times_.at(name);
    std::sort(times.begin(), times.end());
    return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  }

  std::map<std::string, std::vector<double>> times_;
  std::map<std::string, std::string> errors_;
};

}  // namespace

int main(int count, char** words) {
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
