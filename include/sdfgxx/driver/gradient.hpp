// sx::gradient: a program that runs another, and then its adjoint.
#pragma once

#include <array>
#include <utility>

#include "sdfgxx/driver/arguments.hpp"
#include "sdfgxx/frontend/gradient.hpp"

namespace sdfgxx {
namespace detail {

// nvcc cannot name a kernel that has a string among its template arguments. So these are the letters of the names, each
// of which ends in a zero. Finding their positions instead would trace the program early, and lose the lines of errors.
template <program auto Program, char... Letter>
constexpr void gradient_of(graph& g) {
  tracer& t = inside::target(g);
  if (t.g.containers.size() > 1 || t.scopes.size() > 1) t.fail(fault::gradient_as_subprogram);
  constexpr auto write = Program;
  write(g);
  const char names[] = {Letter..., '\0'};
  const list<id> wanted = arguments_named(inside::target(g), names, int{sizeof...(Letter)});
  request_gradient(t, wanted);
}

template <argument_name... Names>
inline constexpr auto letters_of = [] {
  std::array<char, (sizeof Names.letters + ... + 0)> all{};
  [[maybe_unused]] std::size_t next = 0;
  (
      [&](const auto& name) {
        for (const char letter : name.letters) all[next++] = letter;
      }(Names),
      ...);
  return all;
}();

template <program auto Program, auto Letters, std::size_t... Position>
constexpr auto spelled_gradient(std::index_sequence<Position...> /*positions*/) {
  return &gradient_of<Program, Letters[Position]...>;
}

}  // namespace detail

// Its arguments are those of the program, then an input for each floating-point output or inout, with the gradient of
// its final value, and then an output for each name, for the gradient of its initial value.
template <detail::program auto Program, detail::argument_name... Names>
inline constexpr auto gradient = detail::spelled_gradient<Program, detail::letters_of<Names...>>(
    std::make_index_sequence<detail::letters_of<Names...>.size()>{});

}  // namespace sdfgxx
