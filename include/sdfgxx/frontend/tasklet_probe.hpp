// nvcc compiles a lambda's call to host-only code without a word: the result becomes undefined, or the code after it
// unreachable. A probe, which never runs, turns either into an error of the assembler.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail {

#ifdef __CUDA_ARCH__

// Any integer is unknown to the optimiser. So is a floating number in case 0; the others lead it down some branches.
template <element_type T, int Case>
__device__ __forceinline__ T probe_input(const uint64_t* cell) {
  if constexpr (Case == 0 || std::integral<T>) {
    return *reinterpret_cast<const T*>(cell);
  } else {
    return T((Case % 2 == 0 ? 1.0F : -1.0F) * (Case <= 2 ? 0.375F : 1000.5F));
  }
}

// The way in names both branches. An undefined result lets the optimiser drop one, and unreachable code both.
#define SDFGXX_PROBE_LABEL(side) "sdfgxx__a_tasklet_calls_code_that_is_only_for_the_host__" #side "%0_%1"
#define SDFGXX_PROBE_JUMP(side) "{ .reg .pred p; setp.eq.u32 p, 1, 0; @p bra " SDFGXX_PROBE_LABEL(side) "; }"

template <int Case, int Output>
__device__ __forceinline__ void name_branches() {
  asm volatile(SDFGXX_PROBE_JUMP(a) SDFGXX_PROBE_JUMP(b)::"n"(Case), "n"(Output));
}

template <int Case, int Output, element_type T>
__device__ __forceinline__ void branch_on(T result, const uint64_t* unknown) {
  if constexpr (narrow_real<T>) {
    branch_on<Case, Output>(result.bits(), unknown);
  } else if constexpr (std::floating_point<T>) {
    if (Case == 0 && result != result) return;  // Arithmetic on an undefined number gives a constant NaN.
    branch_on<Case, Output>(__builtin_bit_cast(cpp_type < sizeof(T) == 4 ? scalar::u32 : scalar::u64 >, result),
                            unknown);
  } else if (result == static_cast<T>(*unknown)) {
    asm volatile(SDFGXX_PROBE_LABEL(a) ":" ::"n"(Case), "n"(Output));
  } else {
    asm volatile(SDFGXX_PROBE_LABEL(b) ":" ::"n"(Case), "n"(Output));
  }
}

#undef SDFGXX_PROBE_JUMP
#undef SDFGXX_PROBE_LABEL

template <int Case, std::default_initializable F, element_type... In, std::size_t... Input, std::size_t... Output>
__device__ __forceinline__ void probe_case(const uint64_t* cells, std::index_sequence<Input...>,
                                           std::index_sequence<Output...>) {
  (name_branches<Case, Output>(), ...);
  const auto result = F{}(probe_input<In, Case>(cells + Input)...);
  if constexpr (element_type<std::remove_const_t<decltype(result)>>) {
    branch_on<Case, 0>(result, cells - 1);
  } else {
    (branch_on<Case, Output>(std::get<Output>(result), cells - 1 - Output), ...);
  }
}

template <std::default_initializable F, std::size_t Outputs, element_type... In, int... Case>
__device__ __forceinline__ void probe_cases(const uint64_t* cells, std::integer_sequence<int, Case...>) {
  (probe_case<Case, F, In...>(cells, std::index_sequence_for<In...>{}, std::make_index_sequence<Outputs>{}), ...);
}

#endif

template <std::default_initializable F, std::size_t Outputs, element_type... In>
SDFGXX_PORTABLE void probe_tasklet([[maybe_unused]] const uint64_t* cells) {
#ifdef __CUDA_ARCH__
  probe_cases<F, Outputs, In...>(cells, std::make_integer_sequence<int, (std::integral<In> && ...) ? 1 : 5>{});
#endif
}

}  // namespace sdfgxx::detail
