// What a program is given. Its declarations and control flow come from the base classes; maps and reductions are here.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "sdfgxx/frontend/consume.hpp"
#include "sdfgxx/frontend/map_hints.hpp"

namespace sdfgxx {
namespace detail {

// nvcc would see through an alias, and then find no pack to expand.
template <int>
struct index_for_range {
  using type = index;
};

template <class F>
concept gives_term = std::invocable<F&, index> && operand<std::remove_cvref_t<std::invoke_result_t<F&, index>>>;

template <gives_term F>
using term_of = value_of<type_in<std::remove_cvref_t<std::invoke_result_t<F&, index>>>>;

}  // namespace detail

class graph : public detail::consume_scopes {
  using here = detail::place;

 public:
  using consume_scopes::consume_scopes;

  // A braced range has no type to deduce, hence one overload for each count.
  template <std::destructible Body>
  constexpr map_hints map(const range& a, Body&& body, here where = here::here()) {
    return map_over<0>(body, where, {&a});
  }

  template <std::destructible Body>
  constexpr map_hints map(const range& a, const range& b, Body&& body, here where = here::here()) {
    return map_over<0, 1>(body, where, {&a, &b});
  }

  template <std::destructible Body>
  constexpr map_hints map(const range& a, const range& b, const range& c, Body&& body, here where = here::here()) {
    return map_over<0, 1, 2>(body, where, {&a, &b, &c});
  }

  template <std::destructible Body>
  constexpr map_hints map(const range& a, const range& b, const range& c, const range& d, Body&& body,
                          here where = here::here()) {
    return map_over<0, 1, 2, 3>(body, where, {&a, &b, &c, &d});
  }

  template <std::destructible Body>
  constexpr map_hints map(const range& a, const range& b, const range& c, const range& d, const range& e, Body&& body,
                          here where = here::here()) {
    return map_over<0, 1, 2, 3, 4>(body, where, {&a, &b, &c, &d, &e});
  }

  template <std::destructible Body>
  constexpr map_hints map(const range& a, const range& b, const range& c, const range& d, const range& e,
                          const range& f, Body&& body, here where = here::here()) {
    return map_over<0, 1, 2, 3, 4, 5>(body, where, {&a, &b, &c, &d, &e, &f});
  }

  template <detail::gives_term F>
  constexpr auto sum(const range& terms, F&& term, here where = here::here()) {
    using total = decltype(+std::declval<detail::term_of<F>>());
    return fold<typename total::value_type>(terms, 0, plus, term, where);
  }

  template <detail::operand Identity, std::destructible Op, detail::gives_term F>
  constexpr auto reduce(const range& terms, const Identity& identity, const Op& combine, F&& term,
                        here where = here::here()) {
    using total = decltype(select(true, identity, std::declval<detail::term_of<F>>()));
    using widened =
        std::conditional_t<detail::narrow_real<typename total::value_type>, float, typename total::value_type>;
    t.last_place = where;
    const auto start =
        detail::inside::make<value<widened>>(detail::converted<detail::type_of<widened>, true>(identity));
    return fold<widened>(terms, start, combine, term, where);
  }

 private:
  friend detail::inside;

  constexpr detail::tracer& target() {
    check_labels();
    return t;
  }

  template <int... Position, std::destructible Body>
  constexpr map_hints map_over(Body& body, here where, const range* const (&ranges)[sizeof...(Position)]) {
    static_assert(std::is_invocable_v<Body&, typename detail::index_for_range<Position>::type...>,
                  "sdfgxx: a map's body takes one sx::index for each range");
    t.last_place = where;
    const detail::progression counted[] = {progression_of(t, *ranges[Position])...};
    detail::loop_nest nest(t, detail::act::map, counted, sizeof...(Position));
    body(nest[Position]...);
    return detail::inside::make<map_hints>(&t, nest.close(), int{sizeof...(Position)});
  }

  template <detail::element_type T, detail::operand Start, detail::operator_on<T> Op, detail::gives_term F>
  constexpr value<T> fold(const range& terms, const Start& start, const Op& combine, F& term, here where) {
    variable<T> total = local<T>(start, where);
    map(terms, [&](const index& k) { total.accumulate(term(index(k)), combine); }, where);
    return total;
  }
};

namespace detail {

template <class Program>
concept program = std::invocable<const Program&, graph&>;

// The graph of a program, as written.
template <program Program>
constexpr sdfg trace(const Program& write, tracer& t) {
  graph g(t);
  write(g);
  free_kept_recipes(t);
  return inside::target(g).finish();
}

template <program Program>
constexpr sdfg trace(const Program& write) {
  tracer t;
  return trace(write, t);
}

}  // namespace detail
}  // namespace sdfgxx
