// All that the CPU target asks of OpenMP.
#pragma once

#include <concepts>
#include <exception>

#include "sdfgxx/support/callable.hpp"
#include "sdfgxx/support/config.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// With options::reproducible, sums are cut up as if for this many threads.
inline constexpr int reproducible_threads = 64;

// In a parallel region the caller has already spread the work over the cores.
inline int available_threads() {
#ifdef _OPENMP
  return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
#else
  return 1;
#endif
}

// Calls `work` once for each worker, however many threads turn up. Throws what the first worker to fail by number
// threw.
template <callable<int> Work>
SDFGXX_COMPACT void for_each_worker(int workers, const Work& work) {
#ifdef _OPENMP
  std::exception_ptr failure;
  int failed = workers;
  // The team is always whole, since libgomp ends the threads that a smaller one leaves out.
#pragma omp parallel for schedule(static, 1) if (omp_in_parallel() == 0)
  for (int worker = 0; worker < workers; ++worker) {
    try {
      work(worker);
    } catch (...) {
#pragma omp critical(sdfgxx_failure)
      if (worker < failed) {
        failed = worker;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
#else
  for (int worker = 0; worker < workers; ++worker) work(worker);
#endif
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
