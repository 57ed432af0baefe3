// g.call: the application's own code, run between kernels on views of the arrays.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "sdfgxx/frontend/reference.hpp"
#include "sdfgxx/support/targets.hpp"
#include "sdfgxx/support/view.hpp"

namespace sdfgxx {
namespace detail {

// The arrays of a call, and the types of the views that it gets.
template <std::semiregular... Views>
struct call_arrays {
  list<window> windows;
};

template <std::semiregular View>
View view_of_state(const array_state& state) {
  std::array<int64_t, std::size_t{View::rank()}> extents{}, strides{};
  int axis = 0;
  for (int64_t& extent : extents) extent = state.extent[axis++];
  axis = 0;
  for (int64_t& stride : strides) stride = state.stride[axis++];
  return {static_cast<typename View::element_type*>(state.data), extents, strides};
}

template <class F>
concept stateless = std::is_empty_v<F> && std::default_initializable<F>;

template <std::destructible F>
constexpr bool is_made_from_bytes() {
  [[maybe_unused]] const F made = __builtin_bit_cast(F, std::array<char, sizeof(F)>{});
  return true;
}

// Constant evaluation makes no pointer or reference out of bytes, which shows whether F holds any.
template <class F>
concept holds_only_numbers =
    std::is_trivially_copyable_v<F> && requires { typename std::bool_constant<is_made_from_bytes<F>()>; };

template <std::copy_constructible F, std::semiregular... Views>
struct call_thunk {
  static constexpr bool takes_stream = !std::is_invocable_v<const F&, Views...>;

  template <std::size_t... Position>
  static void run_on(const F& f, [[maybe_unused]] const array_state* const* arrays, std::index_sequence<Position...>) {
    if constexpr (takes_stream) {
      const array_state* const last = arrays[sizeof...(Views)];
      f(view_of_state<Views>(*arrays[Position])..., gpu_stream(last != nullptr ? last->data : nullptr));
    } else {
      f(view_of_state<Views>(*arrays[Position])...);
    }
  }

  static void run([[maybe_unused]] const void* state, const array_state* const* arrays) {
    if constexpr (stateless<F>) {
      run_on(F{}, arrays, std::index_sequence_for<Views...>{});
    } else {
      run_on(*static_cast<const F*>(state), arrays, std::index_sequence_for<Views...>{});
    }
  }
};

// Each array is bound to a reference of its own, which gives the launcher a pointer and strides for any view.
constexpr void emit_call(tracer& t, const foreign_code& code, const list<window>& windows, const bool* written) {
  sdfg& g = t.g;
  if (t.outermost_map() != 0) t.fail(fault::call_in_map);
  list<id> references;
  for (const window& w : windows) {
    if (w.is_reference()) check_binding(t, w.container, binding::read_only);
    if (written[references.size()]) check_writable(t, w.is_expression ? 0 : w.container);
    const container source = g.containers[w.container];
    const window bound = declare_reference(t, source.type, size_of_tuple(g, w.extents()), source.name);
    g.containers[bound.container].is_for_call = true;
    bind_reference(bound, w);
    references.push(g.integer(2 * int64_t{bound.container} + (written[references.size()] ? 1 : 0)));
  }
  const id function = g.foreign.push(code);
  t.emit({.kind = act::call, .value = g.tuple(references), .other = function});
}

template <std::copy_constructible F, std::semiregular... First, std::semiregular... Second>
constexpr void trace_call(tracer& t, const F& f, call_arrays<First...> first, const call_arrays<Second...>& second) {
  using thunk = call_thunk<F, First..., Second...>;
  static_assert(std::disjunction_v<std::is_invocable<const F&, First..., Second...>,
                                   std::is_invocable<const F&, First..., Second..., gpu_stream>>,
                "sdfgxx: g.call's function takes an sx::view of each array, with const cells for those that it reads");
  static_assert(std::is_empty_v<F> || std::is_pointer_v<F> || holds_only_numbers<F>,
                "sdfgxx: g.call's function runs after the program's locals are gone; capture only numbers, by value");
  if (!std::is_constant_evaluated() && t.host_states != nullptr) {
    while (t.host_states->size() < t.g.foreign.size()) t.host_states->push(nullptr);
    t.host_states->push(new F(f));
  }
  first.windows.append(second.windows);
  const bool written[] = {!std::is_const_v<typename First::element_type>...,
                          !std::is_const_v<typename Second::element_type>..., false};
  emit_call(t, {.host_call = &thunk::run, .has_state = !stateless<F>, .takes_stream = thunk::takes_stream},
            first.windows, written);
}

}  // namespace detail

template <detail::element_type... T, int... Rank>
constexpr auto reads(const array<T, Rank>&... arrays) {
  detail::call_arrays<view<const T, Rank>...> all_read;
  (all_read.windows.push(detail::inside::target(arrays)), ...);
  return all_read;
}

template <detail::element_type... T, int... Rank>
constexpr auto writes(const array<T, Rank>&... arrays) {
  return detail::call_arrays<view<T, Rank>...>{reads(arrays...).windows};
}

}  // namespace sdfgxx
