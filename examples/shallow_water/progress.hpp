// One line that updates on a terminal; elsewhere, a line for each quarter of the work.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

class progress {
 public:
  explicit progress(int steps) : steps_(steps) {}

  void show(int done) {
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const double share = static_cast<double>(done) / steps_;
    if (on_terminal_) {
      const std::string bar(static_cast<std::size_t>(30 * share), '#');
      std::printf("\r[%-30s] step %d of %d, %.1f s%s", bar.c_str(), done, steps_, seconds, done == steps_ ? "\n" : "");
    } else if (const auto quarters = static_cast<int>(4 * share); quarters > quarters_shown_) {
      std::printf("step %d of %d, %.1f s\n", done, steps_, seconds);
      quarters_shown_ = quarters;
    }
    std::fflush(stdout);
  }

 private:
  int steps_, quarters_shown_ = 0;
  bool on_terminal_ = isatty(STDOUT_FILENO) != 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};
