// Recursive Fibonacci with an element for each call, against an OpenMP task for each. Neither has a cut-off.
#include <omp.h>

#include <sdfgxx/sdfgxx.hpp>

#include "comparison.hpp"

namespace sx = sdfgxx;

namespace {

constexpr void fibonacci(sx::graph& g) {
  auto n = g.scalar<int>("n"), workers = g.scalar<int>("workers");
  auto result = g.output<int>("result");
  auto calls = g.stream<int>("calls", 1 << 16);
  result() = 0;
  calls.push(n);
  g.consume(calls, workers, [&](sx::value<int> k, sx::index) {
    auto split = [&] {
      calls.push(k - 1);
      calls.push(k - 2);
    };
    g.if_(k < 2, [&] { result() += k; }, split);
  });
}

int fibonacci_in_tasks(int n) {
  if (n < 2) return n;
  int first = 0, second = 0;
#pragma omp task shared(first)
  first = fibonacci_in_tasks(n - 1);
#pragma omp task shared(second)
  second = fibonacci_in_tasks(n - 2);
#pragma omp taskwait
  return first + second;
}

class fibonacci_problem {
 public:
  void run_sdfgxx() { run_(n, omp_get_max_threads(), sx::view(&result_)); }

  void run_plain() {
#pragma omp parallel
#pragma omp single
    plain_result_ = fibonacci_in_tasks(n);
  }

  bool results_agree() const { return result_ == plain_result_ && result_ > 0; }

 private:
  static constexpr int n = 30;

  int result_ = 0, plain_result_ = 0;
  sx::executable<fibonacci> run_;
};

const bool registered = compare<fibonacci_problem>("fibonacci", {.peer = "tasks", .must = 3});

}  // namespace
