// Adds up the time and the work of each kernel over all calls, and prints them as a table.
#pragma once

#include <cstdio>
#include <ctime>
#include <string>
#include <utility>

#include "sdfgxx/runtime/kernel_names.hpp"
#include "sdfgxx/runtime/profile/stopwatch.hpp"
#include "sdfgxx/runtime/profile/work_counter.hpp"

#if defined(__NVCC__) && __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define SDFGXX_NVTX(call) call
#else
#define SDFGXX_NVTX(call)
#endif

namespace sdfgxx::detail::inline SDFGXX_BUILD {

class profile final : public stopwatch {
 public:
  // Of one call. A call that throws counts too.
  class timing {
   public:
    explicit timing(profile& whole) : whole_(whole), start_(now() - whole.counting_) {}
    timing(const timing&) = delete;
    timing& operator=(const timing&) = delete;
    ~timing() {
      whole_.close_range();
      whole_.seconds_ += now() - whole_.counting_ - start_;
      ++whole_.calls_;
    }

   private:
    profile& whole_;
    double start_;
  };

  sdfg graph;

  SDFGXX_COLD void start(id timed) override {
    if (site_of_[timed] == 0) add_site(timed);
    running_ = site_of_[timed];
    SDFGXX_NVTX(nvtxRangePushA(rows_[sites_[running_].row].name.c_str()));
    started_ = now();
  }

  SDFGXX_COLD void stop(const array_state* arrays, const int64_t* integers) override {
    const double stopped = now();
    site& own = sites_[running_];
    close_range();
    const work_done done = own.work.count(arrays, integers);
    row& sums = rows_[own.row];
    ++sums.runs;
    sums.seconds += stopped - started_;
    sums.done = {sums.done.operations + done.operations, sums.done.bytes + done.bytes,
                 sums.done.is_known && done.is_known};
    counting_ += now() - stopped;
  }

  SDFGXX_COLD std::string report() const {
    std::string table = "    runs          ms      %      GB/s   GFLOP/s  kernel\n";
    row outside{.name = "outside kernels", .runs = calls_, .seconds = seconds_, .done = {.is_known = false}};
    row all = outside;
    all.name = "all calls";
    for (const row& own : rows_) {
      table += line_for(own);
      outside.seconds -= own.seconds;
    }
    return table + line_for(outside) + line_for(all);
  }

 private:
  struct row {
    std::string name;
    int64_t runs = 0;
    double seconds = 0;
    work_done done{};
  };

  struct site {
    work_counter work;
    int row = 0;
  };

  static double now() {
    std::timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  void close_range() {
    if (std::exchange(running_, 0) == 0) return;
    SDFGXX_NVTX(nvtxRangePop());
  }

  // Copies of one statement share a row.
  SDFGXX_COLD void add_site(id timed) {
    const double begun = now();
    const std::string name = describe_kernel(graph, timed);
    int position = 0;
    while (position < rows_.size() && rows_[position].name != name) ++position;
    if (position == rows_.size()) rows_.push({.name = name});
    site_of_.set(timed, sites_.push({{graph, timed}, position}));
    counting_ += now() - begun;
  }

  SDFGXX_COLD static std::string column(int width, int decimals, double x, bool is_known = true) {
    char digits[32]{};
    const int length = is_known ? std::snprintf(digits, sizeof digits, " %*.*f", width - 1, decimals, x)
                                : std::snprintf(digits, sizeof digits, "%*s", width, "-");
    return length > 0 ? digits : "";
  }

  SDFGXX_COLD std::string line_for(const row& own) const {
    const bool has_rates = own.done.is_known && own.seconds > 0;
    const double per_nanosecond = has_rates ? 1e-9 / own.seconds : 0;
    return join({column(8, 0, static_cast<double>(own.runs)), column(12, 3, 1e3 * own.seconds),
                 column(7, 1, seconds_ > 0 ? 100 * own.seconds / seconds_ : 0),
                 column(10, 2, own.done.bytes * per_nanosecond, has_rates),
                 column(10, 2, own.done.operations * per_nanosecond, has_rates), "  ", own.name, "\n"});
  }

  list<row> rows_;
  list<site> sites_{1};
  id_map site_of_;
  int running_ = 0;
  int64_t calls_ = 0;
  double started_ = 0, seconds_ = 0;
  double counting_ = 0;  // The profile's own time, which it leaves out.
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
