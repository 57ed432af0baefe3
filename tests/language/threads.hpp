#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

// Sets the number of threads while it lives.
class thread_count {
#ifdef _OPENMP
 public:
  explicit thread_count(int threads) { omp_set_num_threads(threads); }
  ~thread_count() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
#else
 public:
  explicit thread_count(int) {}
#endif
};
