// Tasklets that nvcc's probe must accept, and others that it must refuse. sample.sh counts the labels in each.
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <sdfgxx/frontend/tasklet_probe.hpp>

double on_host(double);
int on_host(int);
inline double inline_on_host(double x) { return 3 * x; }
__host__ __device__ inline double anywhere(double x) { return 3 * x; }

template <class T>
constexpr T by_way_of_constexpr(T x) {
  return on_host(x);
}

struct function_object {
  constexpr double operator()(double x) const { return on_host(x); }
};

#define PROBE(name, outputs, Input, ...)                                         \
  constexpr auto name##_code = __VA_ARGS__;                                      \
  extern "C" __global__ void name(const std::uint64_t* cells) {                  \
    sdfgxx::detail::probe_tasklet<decltype(name##_code), outputs, Input>(cells); \
  }

PROBE(accepted_library, 1, double, [](double x) { return std::cbrt(x); })
PROBE(accepted_helper, 1, double, [](double x) { return anywhere(x); })
PROBE(accepted_constant, 1, float, [](float) { return 3; })
PROBE(accepted_truth, 1, sdfgxx::half, [](sdfgxx::half x) { return x > 0; })
PROBE(accepted_tuple, 2, int, [](int x) { return std::tuple{x / 3, 0.5F * float(x)}; })
PROBE(accepted_with_precondition, 1, double, [](double x) {
  assert(x > 0);
  while (x < 1) x *= 2;
  return std::sqrt(x);
})

PROBE(refused_call, 1, double, [](double x) { return on_host(x); })
PROBE(refused_inline, 1, double, [](double x) { return inline_on_host(x) + 1; })
PROBE(refused_library, 1, double, [](double x) { return x + std::rand(); })
PROBE(refused_nested, 1, double, [](double x) { return x + by_way_of_constexpr(x); })
PROBE(refused_integer, 1, int, [](int x) { return unsigned(by_way_of_constexpr(x)); })
PROBE(refused_in_branch, 1, double, [](double x) { return x > 7 ? on_host(x) : x; })
PROBE(refused_object, 1, double, function_object{})
