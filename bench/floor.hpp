// The time that no program can beat: the larger of its bytes over the bandwidth and its operations over the peak.
#pragma once

#include <algorithm>

struct compulsory_work {
  double bytes = 0;
  double operations = 0;  // On doubles. A multiply-add is two, and one on floats is a half.
};

struct machine_limits {
  double bytes_per_second = 0;
  double operations_per_second = 0;

  // Keeps the best rates seen, since noise only ever lowers them.
  void measure();

  double floor_in_seconds(const compulsory_work& work) const {
    return std::max(work.bytes / bytes_per_second, work.operations / operations_per_second);
  }
};
