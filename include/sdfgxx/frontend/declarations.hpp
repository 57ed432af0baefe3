// The part of sx::graph that declares sizes, arguments and storage.
#pragma once

#include <initializer_list>

#include "sdfgxx/frontend/array.hpp"
#include "sdfgxx/frontend/communication/cartesian.hpp"
#include "sdfgxx/frontend/reference.hpp"
#include "sdfgxx/frontend/stream.hpp"

namespace sdfgxx::detail {

class declarations {
 public:
  constexpr explicit declarations(tracer& owner) : t(owner) {}
  declarations(const declarations&) = delete;
  declarations& operator=(const declarations&) = delete;
  constexpr ~declarations() = default;

  // The same name gives the same symbol.
  constexpr index symbol(const title& name) {
    for (id c = 1; c < t.g.containers.size(); ++c)
      if (t.g.containers[c].kind == role::symbol && t.g.containers[c].communicator == 0 &&
          t.g.text_is(t.g.containers[c].name, name.text))
        return index_for(t, t.g.parameter(c));
    return index_for(t, parameter(role::symbol, detail::scalar::i64, name));
  }

  template <element_type T>
  constexpr value<T> scalar(const title& name) {
    return inside::make<value<T>>(handle(t, parameter(role::scalar, type_of<T>, name)));
  }

  template <element_type T, std::convertible_to<subscript>... Extents>
  constexpr auto input(const title& name, const Extents&... extents) {
    return declare<T>(role::input, name, extents...);
  }

  template <element_type T, std::convertible_to<subscript>... Extents>
  constexpr auto output(const title& name, const Extents&... extents) {
    return declare<T>(role::output, name, extents...);
  }

  template <element_type T, std::convertible_to<subscript>... Extents>
  constexpr auto inout(const title& name, const Extents&... extents) {
    return declare<T>(role::inout, name, extents...);
  }

  template <element_type T, std::convertible_to<subscript>... Extents>
  constexpr auto transient(const title& name, const Extents&... extents) {
    return declare<T>(role::transient, name, extents...);
  }

  template <element_type T, operand X>
  constexpr variable<T> local(const X& initial, place where = place::here()) {
    t.last_place = where;
    return inside::make<variable<T>>(&t, converted<type_of<T>>(initial).in(t));
  }

  template <element_type T>
  constexpr array<T, 1> constant(const title& name, std::initializer_list<T> cells) {
    return constant<T, std::initializer_list<T>>(name, cells);
  }

  // For a table that C++ computed, such as a std::array.
  template <element_type T, class Cells>
    requires requires(const Cells& cells) { static_cast<T>(*std::begin(cells)); }
  constexpr array<T, 1> constant(const title& name, const Cells& cells) {
    const int first = t.g.numbers.size();
    for (const auto& cell : cells) t.g.numbers.push(to_number(static_cast<T>(cell)));
    const auto table = declare<T>(role::table, name, t.g.numbers.size() - first);
    t.g.containers.back().first_number = first;
    return table;
  }

  template <stream_element T>
  constexpr sdfgxx::stream<T> stream(const title& name, const subscript& capacity) {
    const id text = named(name);
    return inside::make<sdfgxx::stream<T>>(&t, text, capacity.position.in(t));
  }

  template <element_type T, int Rank>
  constexpr sdfgxx::reference<T, Rank> reference(const title& name) {
    return inside::make<sdfgxx::reference<T, Rank>>(declare_reference(t, type_of<T>, Rank, named(name)));
  }

  template <element_type T, int Rank>
  constexpr void swap(const sdfgxx::reference<T, Rank>& first, const sdfgxx::reference<T, Rank>& second,
                      place where = place::here()) {
    t.last_place = where;
    swap_references(inside::target(first), inside::target(second));
  }

  constexpr sdfgxx::communicator communicator(const title& name) {
    return inside::make<sdfgxx::communicator>(&t, declare_communicator(name, 0));
  }

  template <int Axes>
  constexpr sdfgxx::cartesian<Axes> cartesian(const title& name) {
    return inside::make<sdfgxx::cartesian<Axes>>(&t, declare_communicator(name, Axes));
  }

 protected:
  constexpr id named(const title& name) {
    t.last_place = name.where;
    return t.g.add_text(name.text);
  }

  tracer& t;

 private:
  constexpr id parameter(role kind, detail::scalar type, const title& name) {
    const id text = named(name);
    return t.g.parameter(t.g.containers.push({.kind = kind, .type = type, .name = text, .where = name.where}));
  }

  constexpr id declare_communicator(const title& name, int axes) {
    const id own = t.g.containers.size();
    container made{.kind = role::scalar, .name = named(name), .where = name.where, .communicator = own};
    made.grid_axes = static_cast<std::int8_t>(axes);
    for (id c = own; c < coord_symbol(own, axes); ++c, made.kind = role::symbol) t.g.containers.push(made);
    t.g.requests += 1;  // Even with no message, its ranks agree on each call.
    return own;
  }

  template <element_type T, std::convertible_to<subscript>... Extents>
  constexpr auto declare(role kind, const title& name, const Extents&... extents) {
    const id text = named(name);
    const id shape[] = {subscript(extents).position.in(t)..., 0};
    const window made = declare_array(t, kind, type_of<T>, text, t.g.tuple(shape, sizeof...(Extents)));
    return inside::make<array<T, int{sizeof...(Extents)}>>(made);
  }
};

}  // namespace sdfgxx::detail
