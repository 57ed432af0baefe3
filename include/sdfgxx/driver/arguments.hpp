// Matches a call's arguments with the declarations, by position or by name, and enters them in the call's table.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "sdfgxx/driver/stages.hpp"
#include "sdfgxx/runtime/as_view.hpp"
#include "sdfgxx/support/device_view.hpp"
#include "sdfgxx/support/error.hpp"

namespace sdfgxx {
namespace detail {

template <std::size_t Size>
struct argument_name {
  char letters[Size]{};

  constexpr argument_name(const char (&text)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) letters[i] = text[i];
  }
};

// X is a reference for an lvalue; a temporary is kept.
template <argument_name Name, std::destructible X>
struct named_argument {
  static constexpr const char* name = Name.letters;
  static constexpr bool is_named_argument = true;
  X passed;
};

// nvcc would not match a partial specialisation.
template <class X>
concept named = std::remove_cvref_t<X>::is_named_argument;

constexpr bool same_text(const char* a, const char* b) { return *a == *b && (*a == '\0' || same_text(a + 1, b + 1)); }

template <stage Stage>
constexpr int count_arguments() {
  int count = 0;
  for (id c = 1; c < outcome<Stage>().containers.size; ++c)
    count += outcome<Stage>().containers[c].is_argument() ? 1 : 0;
  return count;
}

// The container that an argument is for, or none.
template <stage Stage, std::destructible X>
constexpr id declaration_for(int position) {
  const auto& g = outcome<Stage>();
  for (id c = 1; c < g.containers.size; ++c) {
    if (!g.containers[c].is_argument()) continue;
    if constexpr (named<X>) {
      if (same_text(std::remove_cvref_t<X>::name, g.text.items + g.containers[c].name)) return c;
    } else if (position-- == 0) {
      return c;
    }
  }
  return 0;
}

constexpr bool are_distinct(std::initializer_list<id> containers) {
  id_map seen;
  for (const id c : containers)
    if (c != 0 && !seen.visit(c)) return false;
  return true;
}

template <class Cell, scalar Type>
concept holds = element_type<Cell> && type_of<Cell> == Type;

// The line is that of the declaration. It is here to be shown in errors.
template <int Line, element_type T, std::destructible X>
void enter_scalar(array_state& state, const X& x, const char* name) {
  constexpr bool is_number = element_type<X> && (!complex_number<X> || complex_number<T>);
  static_assert(is_number, "sdfgxx: g.scalar declares a number; pass one, and check the order of the arguments");
  static_assert(!is_number || !std::integral<T> || std::integral<X>,
                "sdfgxx: this scalar is an integer; pass one, or declare it with a floating type");
  if constexpr (std::integral<T> && std::integral<X>) {
    const auto converted = static_cast<T>(x);
    if (std::cmp_not_equal(+converted, +x)) refuse({std::to_string(+x), " does not fit the type of '", name, "'"});
    state.set_number(converted);
  } else if constexpr (std::integral<X>) {
    state.set_number(from_number<T>({0, rounded_to(part_of(type_of<T>), +x), 0}));
  } else if constexpr (is_number) {
    state.set_number(from_number<T>(to_number(x)));
  }
}

template <int Line, scalar Type, int Rank, bool IsWritten, std::destructible X>
void enter_array(array_state& state, X&& x) {
  static_assert(viewable<X>,
                "sdfgxx: this argument is an array; pass an sx::view, an sx::buffer or a contiguous range, "
                "or include the header in sdfgxx/interop for its type");
  if constexpr (viewable<X>) {
    const auto cells = as_view(x);
    using held = typename decltype(cells)::element_type;
    static_assert(cells.rank() == Rank,
                  "sdfgxx: an argument has another rank than declared; pass sx::view(pointer, extents...)");
    static_assert(holds<std::remove_const_t<held>, Type>,
                  "sdfgxx: an argument has another element type than declared; convert it");
    static_assert(!IsWritten || !std::is_const_v<held>,
                  "sdfgxx: an output or inout has const cells; pass writable ones");
    state.data = const_cast<std::remove_const_t<held>*>(cells.data());
    for (int axis = 0; axis < cells.rank(); ++axis) {
      state.extent[axis] = cells.extent(axis);
      state.stride[axis] = cells.stride(axis);
    }
  }
}

template <stage Stage, id Container, std::destructible X>
void enter_argument(array_state* arrays, X&& x) {
  static_assert(Container != 0, "sdfgxx: the program has no argument of this name; spell it as declared");
  constexpr container declared = outcome<Stage>().containers[Container];
  if constexpr (named<X>) {
    if constexpr (Container != 0) enter_argument<Stage, Container>(arrays, x.passed);
  } else if constexpr (declared.communicator != 0) {
    return;  // It was joined before the others, so that their refusal can reach all ranks.
  } else if constexpr (declared.kind == role::scalar) {
    enter_scalar<declared.where.line, cpp_type<declared.type>>(arrays[Container], x,
                                                               outcome<Stage>().text.items + declared.name);
  } else if constexpr (dynamic_array<X>) {
    adapter_for<X>::enter(arrays[Container], x,
                          {outcome<Stage>().text.items + declared.name, declared.type, declared.rank,
                           declared.kind != role::input, outcome<Stage>().for_gpu});
  } else if constexpr (device_array<X>) {
    static_assert(outcome<Stage>().for_gpu,
                  "sdfgxx: this argument is on a GPU, but the target is none; pass a host array");
    enter_argument<Stage, Container>(arrays, addresses_in(x));
    arrays[Container].lies_on = side::device;
  } else {
    enter_array<declared.where.line, declared.type, declared.rank, declared.kind != role::input>(arrays[Container], x);
    arrays[Container].lies_on = side::host;
  }
}

template <stage Stage, int... Position, std::destructible... X>
void enter_arguments([[maybe_unused]] array_state* arrays, std::integer_sequence<int, Position...>, X&&... x) {
  constexpr bool is_complete = sizeof...(X) == count_arguments<Stage>();
  static_assert(is_complete, "sdfgxx: wrong number of arguments; pass one for each input, output, inout and scalar");
  if constexpr (is_complete) {
    static_assert(are_distinct({declaration_for<Stage, X>(Position)...}),
                  "sdfgxx: an argument is passed twice; name each once");
    (enter_argument<Stage, declaration_for<Stage, X>(Position)>(arrays, x), ...);
  }
}

// A tuple of the argument, or of those members of a bundle that the program has a name for.
template <stage Stage, std::destructible X>
auto unbundled(X& x) {
  if constexpr (argument_bundle<X>) {
    const auto if_declared = []<named Member>(const Member& member) {
      if constexpr (declaration_for<Stage, Member>(0) != 0)
        return std::tuple(member);
      else
        return std::tuple();
    };
    return std::apply([&](const auto&... all) { return std::tuple_cat(if_declared(all)...); },
                      adapter_for<X>::members_of(x));
  } else {
    return std::tie(x);
  }
}

}  // namespace detail

template <detail::argument_name Name, std::destructible X>
constexpr detail::named_argument<Name, X> arg(X&& x) {
  return {static_cast<X&&>(x)};
}

}  // namespace sdfgxx
