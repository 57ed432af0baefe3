// Every operation on every element type, as device code. Nothing launches these kernels: compiled.sh reads them.
#include <sdfgxx/targets/gpu/vendor/runtime.hpp>
#include <sdfgxx/targets/kernel/operations.hpp>

using namespace sdfgxx::detail;

template <op Op, scalar From, scalar To>
__device__ void operate(void* cells) {
  constexpr bool is_unary =
      Op == op::cast || Op == op::negate || (Op >= op::abs && Op <= op::tan && Op != op::copysign);
  const auto* const in = static_cast<const cpp_type<From>*>(cells);
  const held_as<From> a = in[0], b = in[1];
  auto& out = static_cast<cpp_type<To>*>(cells)[32 + 64 * int{Op == op::cast} + int(Op) + int(To)];
  if constexpr (is_unary) {
    out = scalar_operation<Op, To>(a, false, false, 0);
  } else {
    out = scalar_operation<Op, To>(a, b, false, 0);
  }
}

template <scalar From, scalar To, op... Op>
__device__ void operate_each(void* cells) {
  (operate<Op, From, To>(cells), ...);
}

template <scalar Type>
__device__ void on_integers(void* cells) {
  operate_each<Type, Type, op::negate, op::add, op::subtract, op::multiply, op::divide, op::remainder, op::floor_div,
               op::mod, op::min, op::max, op::bit_and, op::bit_or, op::bit_xor, op::shift_left, op::shift_right>(cells);
}

template <scalar Type>
__device__ void on_floating(void* cells) {
  operate_each<Type, Type, op::negate, op::add, op::subtract, op::multiply, op::divide, op::sqrt, op::exp, op::log,
               op::sin, op::cos, op::tan, op::tanh, op::pow>(cells);
  operate<op::equal, Type, scalar::boolean>(cells);
  operate<op::abs, Type, part_of(Type)>(cells);
}

template <scalar Real, scalar Complex>
__device__ void on_reals_and_complex(void* cells) {
  on_floating<Real>(cells);
  on_floating<Complex>(cells);
  operate_each<Real, Real, op::mod, op::min, op::max, op::copysign, op::floor, op::ceil, op::round, op::erf, op::expm1,
               op::log1p, op::atan2>(cells);
  operate_each<Real, scalar::boolean, op::less, op::less_equal>(cells);
  operate<op::complex, Real, Complex>(cells);
  operate_each<Complex, Real, op::real, op::imag>(cells);
}

template <scalar... Type>
struct casts_among {
  template <scalar From>
  __device__ static void from(void* cells) {
    (operate<op::cast, From, Type>(cells), ...);
  }
  __device__ static void all(void* cells) { (from<Type>(cells), ...); }
};

extern "C" {

__global__ void every_operation(void* cells) {
  on_integers<scalar::i32>(cells);
  on_integers<scalar::u64>(cells);
  on_reals_and_complex<scalar::f32, scalar::c32>(cells);
  on_reals_and_complex<scalar::f64, scalar::c64>(cells);
  casts_among<scalar::boolean, scalar::i8, scalar::u32, scalar::i64, scalar::f16, scalar::bf16, scalar::f32,
              scalar::f64>::all(cells);
}

__global__ void rounded_first(float* x, double* y) {
  x[0] = scalar_operation<op::subtract, scalar::f32>(x[1] * x[2], x[3], false, rounds_first);
  y[0] = scalar_operation<op::subtract, scalar::f64>(y[1] * y[2], y[3], false, rounds_first);
}

__global__ void through_half(sdfgxx::half* x) { x[0] = x[1] / 3; }
}
