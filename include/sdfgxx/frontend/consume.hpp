// The part of sx::graph that runs a body once for each element of a stream.
#pragma once

#include <tuple>

#include "sdfgxx/frontend/control_flow.hpp"

namespace sdfgxx::detail {

// What a body is given: a value, or a tuple of them.
template <stream_element T>
struct taken_element {
  using type = value<T>;

  static constexpr type at(const queue& from, id slot) { return field(from, slot, 0); }

  template <std::destructible Body>
  static constexpr bool spreads_into = false;

  static constexpr type field(const queue& from, id slot, int which) {
    return inside::make<type>(
        handle(*from.owner, from.owner->ask(from.access(act::read, which, slot, stream_use::take))));
  }
};

template <element_type... Field>
struct taken_element<std::tuple<Field...>> {
  using type = std::tuple<value<Field>...>;

  template <std::destructible Body>
  static constexpr bool spreads_into = std::is_invocable_v<Body&, value<Field>..., index>;

  static constexpr type at(const queue& from, id slot) {
    return fields(from, slot, std::make_integer_sequence<int, sizeof...(Field)>{});
  }

  template <int... Which>
  static constexpr type fields(const queue& from, id slot, std::integer_sequence<int, Which...>) {
    return type{taken_element<Field>::field(from, slot, Which)...};
  }
};

class consume_scopes : public control_flow {
  using place_type = detail::place;

 public:
  using control_flow::control_flow;

  template <stream_element T, std::destructible Body, gives_condition Condition = bool(*)()>
  constexpr void consume(const sdfgxx::stream<T>& elements, const subscript& workers, Body&& body,
                         Condition&& is_enough = &never) {
    using taken = taken_element<T>;
    constexpr bool takes_whole = std::is_invocable_v<Body&, typename taken::type, index>;
    static_assert(takes_whole || taken::template spreads_into<Body>,
                  "sdfgxx: a consume scope's body takes the element, and an sx::index for the worker");
    const queue& from = inside::target(elements);
    const id first = t.g.statements.size();
    loop_nest crew = open_crew(from, workers);
    loop_nest turns = open_repeat(workers.where);
    const id is_over = watch(is_enough);
    if (!t.g.is_constant(is_over, 0)) leave_if(is_over);
    t.last_place = workers.where;
    const id slot = from.claim(stream_use::take);
    leave_if(is_less(t.g, slot, t.g.integer(0)));
    t.open(scope_kind::map);
    const typename taken::type element = taken::at(from, slot);
    if constexpr (takes_whole) {
      body(typename taken::type(element), crew[0]);
    } else {
      std::apply([&](const auto&... fields) { body(fields..., crew[0]); }, element);
    }
    t.close_block();
    watch_reads(first, from.count);
    turns.close();
    const id map = crew.close();
    t.g.at(map).heads = purpose::workers;
  }

 private:
  static constexpr bool never() { return false; }

  constexpr loop_nest open_crew(const queue& from, const subscript& workers) {
    const progression each{.count = workers.position.in(from.emptied_at(workers.where))};
    t.check(demand::workers, is_less(t.g, t.g.integer(0), each.count), from.count, 0, each.count);
    return {t, act::map, &each, 1};
  }

  // Of one container, or of all.
  constexpr void watch_reads(id first, id c) {
    for (id s = first; s < t.g.statements.size(); ++s) {
      statement& own = t.g.at(s);
      if (own.kind == act::read && own.stream == stream_use::none && (c == 0 || own.container == c))
        own.stream = stream_use::watch;
    }
  }

  template <gives_condition Condition>
  constexpr id watch(Condition& is_enough) {
    const id first = t.g.statements.size();
    t.open(scope_kind::map);
    const id holds = condition(is_enough()).holds.in(t);
    t.close_block();
    watch_reads(first, 0);
    return holds;
  }
};

}  // namespace sdfgxx::detail
