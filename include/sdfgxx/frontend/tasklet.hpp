// Ordinary C++ on plain numbers, as one node of the graph.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "sdfgxx/frontend/tasklet_probe.hpp"
#include "sdfgxx/frontend/value.hpp"

namespace sdfgxx {
namespace detail {

template <class T>
inline constexpr bool is_number_tuple = false;
template <element_type... T>
inline constexpr bool is_number_tuple<std::tuple<T...>> = 0 < sizeof...(T) && sizeof...(T) <= max_tasklet_outputs;

template <class... T>
struct tasklet_outputs {
  static constexpr std::size_t count = sizeof...(T);
  static constexpr bool has_complex = (complex_number<T> || ...);
  static constexpr bool are_real = ((std::floating_point<T> || narrow_real<T>) && ...);
};
template <element_type... T>
struct tasklet_outputs<std::tuple<T...>> : tasklet_outputs<T...> {};

// The graph keeps a pointer to `run`. A launcher calls it as a constant, so it is inlined and the numbers vanish.
template <std::default_initializable F, class Positions, element_type... In>
struct tasklet_thunk;

template <std::default_initializable F, std::size_t... Position, element_type... In>
struct tasklet_thunk<F, std::index_sequence<Position...>, In...> {
  SDFGXX_HOST_DEVICE static constexpr void run([[maybe_unused]] const number* inputs, number* outputs) {
    const auto result = F{}(from_number<In>(inputs[Position])...);
    if constexpr (element_type<std::remove_const_t<decltype(result)>>) {
      *outputs = to_number(result);
    } else {
      std::apply([&](auto... part) { ((*outputs++ = to_number(part)), ...); }, result);
    }
  }

  static constexpr decltype(foreign_code::probe) probe() {
#ifdef __CUDACC__
    using outputs = tasklet_outputs<std::remove_cvref_t<std::invoke_result_t<F, In...>>>;
    if constexpr (!outputs::has_complex && !(complex_number<In> || ...))
      return &probe_tasklet<F, outputs::count, In...>;
#endif
    return nullptr;
  }
};

template <std::default_initializable F, std::default_initializable Derivative>
struct with_derivative {
  template <element_type... In>
  constexpr auto operator()(In... inputs) const {
    return F{}(inputs...);
  }
};

template <element_type... In>
constexpr void add_derivative(foreign_code& /*code*/, const void* /*function*/) {}

template <element_type... In, std::default_initializable F, std::default_initializable Derivative>
constexpr void add_derivative(foreign_code& code, const with_derivative<F, Derivative>* /*function*/) {
  using values = tasklet_outputs<std::remove_cvref_t<std::invoke_result_t<F, In...>>>;
  using slopes = tasklet_outputs<std::remove_cvref_t<std::invoke_result_t<Derivative, In...>>>;
  static_assert(
      slopes::count == values::count * sizeof...(In) && slopes::count <= max_tasklet_outputs && slopes::are_real &&
          !values::has_complex && !(complex_number<In> || ...),
      "sdfgxx: a tasklet's derivative returns one real floating number for each output and input, at most 64");
  using thunk = tasklet_thunk<Derivative, std::index_sequence_for<In...>, In...>;
  code.derivative = &thunk::run;
  code.probe_of_derivative = thunk::probe();
}

constexpr handle tuple_of() { return {}; }

template <operand First, operand... Rest>
constexpr handle tuple_of(const First& first, const Rest&... rest) {
  const handle& head = converted<type_in<First>>(first);
  return apply(op::tuple, scalar::i64, head, tuple_of(rest...));
}

template <element_type First, element_type... Rest>
constexpr handle first_output(const foreign_code& code, const handle& inputs) {
  return handle::step({.kind = op::tasklet, .type = type_of<First>, .code = code}, inputs, tuple_of(First{}, Rest{}...),
                      {});
}

template <element_type... Out, std::size_t... Position>
constexpr std::tuple<value<Out>...> all_outputs(const foreign_code& code, const handle& inputs, std::tuple<Out...>*,
                                                std::index_sequence<Position...>) {
  const handle first = first_output<Out...>(code, inputs);
  return {inside::make<value<Out>>(handle::step(
      {.kind = op::tasklet, .type = type_of<Out>, .picks = true, .literal = to_number(Position)}, first, {}, {}))...};
}

template <operand X>
struct number_in {
  using type = cpp_type<type_in<X>>;
};

template <traced X>
struct number_in<X> {
  using type = typename X::traced_type;
};

}  // namespace detail

// A function for sx::tasklet that a gradient can pass through. The derivative takes the same numbers, and returns that
// of the first output by each of them, then those of the second, and so on.
template <std::destructible F, std::destructible Derivative>
constexpr auto differentiable(const F& /*function*/, const Derivative& /*derivative*/) {
  static_assert(std::is_empty_v<F> && std::is_empty_v<Derivative>,
                "sdfgxx: a tasklet and its derivative are lambdas with [] or empty function objects");
  return detail::with_derivative<F, Derivative>{};
}

template <std::destructible F, detail::operand... X>
constexpr auto tasklet(const F&, const X&... values) {
  static_assert(std::is_empty_v<F> && std::is_default_constructible_v<F>,
                "sdfgxx: a tasklet is a lambda with [] or an empty function object; pass what it needs as values");
  using result = std::remove_cvref_t<std::invoke_result_t<F, typename detail::number_in<X>::type...>>;
  static_assert(detail::element_type<result> || detail::is_number_tuple<result>,
                "sdfgxx: a tasklet returns a number, or a std::tuple of 1 to 64 numbers");
  using thunk = detail::tasklet_thunk<F, std::index_sequence_for<X...>, typename detail::number_in<X>::type...>;
  detail::foreign_code code{.tasklet = &thunk::run, .probe = thunk::probe()};
  detail::add_derivative<typename detail::number_in<X>::type...>(code, static_cast<const F*>(nullptr));
  const detail::handle inputs = detail::tuple_of(values...);
  if constexpr (detail::element_type<result>) {
    return detail::inside::make<value<result>>(detail::first_output<result>(code, inputs));
  } else {
    return detail::all_outputs(code, inputs, static_cast<result*>(nullptr),
                               std::make_index_sequence<std::tuple_size_v<result>>{});
  }
}

}  // namespace sdfgxx
