// The instructions that the threads of a team come to together.
#pragma once

#include <utility>

#include "sdfgxx/targets/gpu/memory_steps.hpp"
#include "sdfgxx/targets/gpu/product/team_product.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <std::copyable T>
struct pile_so_far {
  T total;
  std::uint32_t has_term;

  template <callable<T, T> Combine>
  SDFGXX_PORTABLE pile_so_far joined_with(pile_so_far other, const Combine& combine) const {
    if (has_term == 0 || other.has_term == 0) return has_term != 0 ? *this : other;
    return {combine(total, other.total), 1};
  }
};

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void reduce_piles(Frame& f, int width) {
  constexpr instruction i = instruction_in<Frame, Position>();
  using pile = pile_so_far<held_as<i.type>>;
  const auto join = [&](pile left, pile right) { return left.joined_with(right, combiner<Position, Frame>{f}); };
  const pile own{at<i.to>(f), at<i.mask>(f) ? 1U : 0U};
  const pile all = reduce_in_team(f.machine.thread, width, own, join, sites_per_instruction * Position);
  at<i.to>(f) = all.total;
  at<i.mask>(f) = all.has_term != 0;
}

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void execute_in_team(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  [[maybe_unused]] constexpr int site = sites_per_instruction * Position;
  [[maybe_unused]] const auto& t = f.machine.thread;
  const auto width = static_cast<int>(at<i.a>(f));
  if constexpr (i.kind == code::barrier) {
    wait_for_team(t, width);
  } else if constexpr (i.kind == code::broadcast) {
    at<i.to>(f) = broadcast_in_team(t, width, at<i.to>(f), static_cast<int>(at<i.b>(f)), site);
  } else if constexpr (i.kind == code::team_scan) {
    at<i.to>(f) = scan_in_team(t, width, at<i.to>(f), combiner<Position, Frame>{f}, site);
  } else if constexpr (i.mask == 0) {
    at<i.to>(f) = reduce_in_team(t, width, at<i.to>(f), combiner<Position, Frame>{f}, site);
  } else {
    reduce_piles<Position>(f, width);
  }
}

template <int Operand, any_frame Frame>
SDFGXX_PORTABLE auto operand_at(Frame& f) {
  return at<operand_of<typename Frame::program, Operand>()>(f);
}

template <scalar Type, int First, any_frame Frame, int... Axis>
SDFGXX_PORTABLE product_operand<cpp_type<Type>, sizeof...(Axis)> product_operand_at(
    Frame& f, std::integer_sequence<int, Axis...>) {
  return {cell_at<Type>(operand_at<First>(f), operand_at<First + 1>(f)), {operand_at<First + 2 + Axis>(f)...}};
}

constexpr product_shape shape_of_product(const instruction& product) {
  return __builtin_bit_cast(product_shape, static_cast<int32_t>(product.immediate));
}

template <int Position, any_frame Frame, int... Axis>
SDFGXX_PORTABLE void multiply_in_block(Frame& f, std::integer_sequence<int, Axis...> axes) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr product_shape shape = shape_of_product(i);
  constexpr auto factor = static_cast<scalar>(i.entry);
  constexpr int left = i.first + int{sizeof...(Axis)}, each = 2 + int{sizeof...(Axis)};
  const block_product<cpp_type<i.type>, cpp_type<factor>, shape.rows, shape.columns, shape.depth> product{
      {operand_at<i.first + Axis>(f)...},
      product_operand_at<factor, left>(f, axes),
      product_operand_at<factor, left + each>(f, axes),
      product_operand_at<i.type, left + 2 * each>(f, axes),
      shape.overwrites != 0};
  team_product(f.machine.thread, product, f.machine.thread.shared() + exchange_bytes, sites_per_instruction * Position);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
