// sx::gradient: a program that runs another, and then its adjoint.
#pragma once

#include "sdfgxx/driver/arguments.hpp"
#include "sdfgxx/frontend/gradient.hpp"

namespace sdfgxx {
namespace detail {

inline constexpr int no_such_argument = -1, integer_argument = -2;

template <stage Traced>
constexpr int position_of_argument(const char* name) {
  const auto& g = outcome<Traced>();
  if (g.problem.kind != fault::none) return 0;  // That is reported in its place.
  int position = 0;
  for (id c = 1; c < g.containers.size; ++c) {
    if (!g.containers[c].is_argument()) continue;
    if (same_text(name, g.text.items + g.containers[c].name))
      return is_integer(g.containers[c].type) ? integer_argument : position;
    ++position;
  }
  return no_such_argument;
}

template <program auto Program, argument_name Name>
consteval int key_of_argument() {
  constexpr int position = position_of_argument<traced_stage<Program>>(Name.letters);
  static_assert(position != no_such_argument,
                "sdfgxx: sx::gradient names no argument of the program; spell it as declared");
  static_assert(position != integer_argument, "sdfgxx: an integer has no gradient; name only floating-point arguments");
  return position < 0 ? 0 : position;
}

// nvcc cannot name a kernel that has a string among its template arguments, so these are positions.
template <program auto Program, int... Wanted>
constexpr void gradient_of(graph& g) {
  tracer& t = inside::target(g);
  if (t.g.containers.size() > 1 || t.scopes.size() > 1) t.fail(fault::gradient_as_subprogram);
  constexpr auto write = Program;
  write(g);
  list<int> wanted;
  (wanted.push(Wanted), ...);
  request_gradient(inside::target(g), wanted);
}

}  // namespace detail

// Its arguments are those of the program, then an input for each floating-point output or inout, with the gradient of
// its final value, and then an output for each name, for the gradient of its initial value.
template <detail::program auto Program, detail::argument_name... Names>
inline constexpr auto gradient = &detail::gradient_of<Program, detail::key_of_argument<Program, Names>()...>;

}  // namespace sdfgxx
