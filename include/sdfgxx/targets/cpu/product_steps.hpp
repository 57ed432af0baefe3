// The instruction that multiplies matrices.
#pragma once

#include <utility>

#include "sdfgxx/targets/cpu/product/blas.hpp"
#include "sdfgxx/targets/cpu/product/multiply.hpp"
#include "sdfgxx/targets/cpu/task.hpp"
#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Integers wrap around, so their sign makes no difference to a product.
template <scalar Type>
using multiplied_as = cpp_type<Type == scalar::i32   ? scalar::u32
                               : Type == scalar::i64 ? scalar::u64
                                                     : Type>;

// The operands of a product instruction, in the order that ir/plan.hpp gives.
class product_operands {
 public:
  product_operands(product_shape shape, const int64_t* numbers) : shape_(shape), numbers_(numbers) {}

  template <product_cell T>
  SDFGXX_COMPACT product<T> described() const {
    const int outputs = shape_.rows + shape_.columns;
    return {{cells<T>(0), group(0, 0, shape_.rows), group(0, outputs, shape_.depth)},
            {cells<T>(1), group(1, shape_.rows, shape_.columns), group(1, outputs, shape_.depth)},
            cells<T>(2),
            shape_.rows == 0 ? 0 : strides(2)[shape_.rows - 1],
            shape_.overwrites != 0};
  }

  int64_t column_stride() const { return strides(2)[shape_.rows]; }

  template <std::copyable Operand>
  SDFGXX_INLINE static int64_t as_number(Operand x) {
    if constexpr (std::is_pointer_v<Operand>) {
      return reinterpret_cast<std::intptr_t>(x);
    } else {
      return x;
    }
  }

 private:
  int axes() const { return shape_.rows + shape_.columns + shape_.depth; }
  const int64_t* strides(int access) const { return numbers_ + axes() + access * (axes() + 2) + 2; }

  template <product_cell T>
  T* cells(int access) const {
    void* const base = reinterpret_cast<void*>(strides(access)[-2]);  // NOLINT(performance-no-int-to-ptr)
    return static_cast<T*>(cell_address(base, strides(access)[-1], sizeof(T)));
  }

  SDFGXX_COMPACT axis_group group(int access, int first, int count) const {
    axis_group made{count, {}, {}};
    for (int axis = 0; axis < count; ++axis) {
      made.extent[axis] = numbers_[first + axis] < 0 ? 0 : numbers_[first + axis];
      made.stride[axis] = strides(access)[first + axis];
    }
    return made;
  }

  product_shape shape_;
  const int64_t* numbers_;
};

template <int Position, any_frame Frame, int... Operand>
SDFGXX_INLINE void run_product(Frame& f, std::integer_sequence<int, Operand...>) {
  using program = typename Frame::program;
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr auto shape = __builtin_bit_cast(product_shape, static_cast<int32_t>(i.immediate));
  const int64_t numbers[]{product_operands::as_number(at<operand_of<program, i.first + Operand>()>(f))...};
  const product_operands operands(shape, numbers);
  asm volatile("" ::: "memory");  // The kernel may read the cells as another type of the same size.
  if constexpr (i.kind == code::library_product) {
    at<i.to>(f) = multiply_by_blas(operands.described<multiplied_as<i.type>>(), operands.column_stride());
  } else {
    multiply(operands.described<multiplied_as<i.type>>(), f.machine.task.blocks[program::code.worker_blocks - 1]);
  }
  asm volatile("" ::: "memory");
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
