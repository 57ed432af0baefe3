// The operations on vectors. All the vectors of a routine have as many lanes as the widest can; booleans are masks.
#pragma once

#include "sdfgxx/targets/cpu/simd/math.hpp"
#include "sdfgxx/targets/cpu/simd/vector.hpp"
#include "sdfgxx/targets/kernel/operations.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <scalar Type, int LaneBytes>
using lanes_for =
    simd::vec<std::conditional_t<Type == scalar::boolean, simd::signed_of_size<unsigned{LaneBytes}>, held_as<Type>>,
              SDFGXX_VECTOR_BYTES / LaneBytes>;

template <int LaneBytes>
using truth_lanes = lanes_for<scalar::boolean, LaneBytes>;

template <int LaneBytes, element_type T>
SDFGXX_INLINE auto as_lanes(T x) {
  using V = lanes_for<type_of<T>, LaneBytes>;
  if constexpr (std::same_as<T, bool>) {
    return simd::splat<V>(x ? -1 : 0);
  } else {
    return simd::splat<V>(x);
  }
}

template <int LaneBytes, simd::vector V>
SDFGXX_INLINE V as_lanes(V v) {
  return v;
}

// Each bound gives its first operand for a NaN or a tie, so the two differ only there, and their bits can settle it.
template <bool Largest, simd::real_vector V>
SDFGXX_INLINE V real_extreme(V a, V b) {
  const auto first = simd::representation(Largest ? simd::at_least(a, b) : simd::at_most(a, b));
  const auto second = simd::representation(Largest ? simd::at_least(b, a) : simd::at_most(b, a));
  if constexpr (Largest)
    return simd::reinterpret<V>((first | second) ^ simd::sign_bit(simd::reinterpret<V>(first ^ second)));
  return simd::reinterpret<V>(first | second);
}

// The divisor is a positive constant, which compilers turn into a multiplication.
template <op Op, int64_t Divisor, simd::integer_vector V>
SDFGXX_INLINE V divide_by_constant(V a) {
  constexpr auto divisor = static_cast<simd::lane_t<V>>(Divisor);
  const V quotient = a / divisor, rest = a - quotient * divisor;
  const auto is_negative = simd::reinterpret<V>(rest < V{});
  if constexpr (Op == op::floor_div) return quotient + is_negative;
  if constexpr (Op == op::mod) return rest + (is_negative & divisor);
  return Op == op::divide ? quotient : rest;
}

// clang-format off
template <op Op, simd::real_vector V>
SDFGXX_INLINE V real_lanes_operation(V a, [[maybe_unused]] V b) {
  if constexpr (Op <= op::divide) return field_operation<Op>(a, b);
  else if constexpr (Op == op::min || Op == op::max) return real_extreme<Op == op::max>(a, b);
  else if constexpr (Op == op::abs) return simd::abs(a);
  else if constexpr (Op == op::copysign) return simd::copysign(a, b);
  else if constexpr (Op == op::floor) return simd::floor(a);
  else if constexpr (Op == op::ceil) return simd::ceil(a);
  else if constexpr (Op == op::round) return simd::round(a);
  else if constexpr (Op == op::sqrt) return simd::sqrt(a);
  else if constexpr (Op == op::exp) return simd::exp(a);
  else if constexpr (Op == op::log) return simd::log(a);
  else if constexpr (Op == op::sin) return simd::sin(a);
  else if constexpr (Op == op::cos) return simd::cos(a);
  else if constexpr (Op == op::tanh) return simd::tanh(a);
  else return simd::erf(a);
}

template <op Op, int64_t Immediate, simd::integer_vector V>
SDFGXX_INLINE V integer_lanes_operation(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
  using simd::reinterpret;
  using U = simd::unsigned_for<V>;
  [[maybe_unused]] constexpr simd::lane_t<V> max_shift = 8 * sizeof(simd::lane_t<V>) - 1;
  if constexpr (op::divide <= Op && Op <= op::mod) return divide_by_constant<Op, Immediate>(a);
  else if constexpr (Op == op::min) return a < b ? a : b;
  else if constexpr (Op == op::max) return a < b ? b : a;
  else if constexpr (Op == op::shift_left) return reinterpret<V>(reinterpret<U>(a) << reinterpret<U>(b & max_shift));
  else if constexpr (Op == op::shift_right) return a >> (b & max_shift);
  else return reinterpret<V>(wrapping_operation<Op>(reinterpret<U>(a), reinterpret<U>(b), reinterpret<U>(c),
                                                    simd::splat<U>(static_cast<simd::lane_t<U>>(Immediate))));
}

template <scalar To, scalar From, int LaneBytes, simd::vector V>
SDFGXX_INLINE lanes_for<To, LaneBytes> cast_lanes(V a) {
  using R = lanes_for<To, LaneBytes>;
  if constexpr (To == scalar::boolean) return simd::fit_mask<R>(a != V{});
  else if constexpr (From == scalar::boolean) return simd::select(a, simd::splat<R>(1), R{});
  else return simd::convert<R>(a);
}

// `From` is the type of the first operand. One that the operation does not have comes as a mask that is off.
template <op Op, scalar Type, scalar From, int64_t Immediate, int LaneBytes,
          simd::vector A, simd::vector B, simd::vector C>
SDFGXX_INLINE lanes_for<Type, LaneBytes> lanes_operation(A a, [[maybe_unused]] B b, [[maybe_unused]] C c) {
  if constexpr (Op == op::cast) return cast_lanes<Type, From, LaneBytes>(a);
  else if constexpr (Op == op::select) return simd::select(a, b, c);
  else if constexpr (Op == op::logical_not) return ~a;
  else if constexpr (op::less <= Op && Op <= op::equal)
    return simd::fit_mask<truth_lanes<LaneBytes>>(comparison<Op>(a, b));
  else if constexpr (is_integer(From))
    return integer_lanes_operation<Op, Immediate>(a, simd::convert<A>(b), simd::convert<A>(c));
  else if constexpr (Op == op::subtract && Immediate == rounds_first) return simd::as_written(a) - b;
  else if constexpr (Op == op::divide && simd::is_small_odd(__builtin_bit_cast(double, Immediate)))
    return simd::divide_by<static_cast<int>(__builtin_bit_cast(double, Immediate))>(a);
  else if constexpr (std::same_as<A, B>) return real_lanes_operation<Op>(a, b);
  else return real_lanes_operation<Op>(a, a);
}
// clang-format on

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
