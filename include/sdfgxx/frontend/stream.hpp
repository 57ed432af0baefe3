// A concurrent queue of numbers, or of tuples of them.
#pragma once

#include <tuple>

#include "sdfgxx/frontend/array.hpp"
#include "sdfgxx/frontend/queue.hpp"

namespace sdfgxx {
namespace detail {

inline constexpr int max_fields = 16;

template <element_type... Field>
class stream_of_fields {
  static_assert(0 < sizeof...(Field) && sizeof...(Field) <= max_fields, "sdfgxx: a stream's tuple has 1 to 16 fields");

 public:
  constexpr stream_of_fields(const stream_of_fields&) = default;
  stream_of_fields& operator=(const stream_of_fields&) = delete;  // In a loop, it would happen only once.
  constexpr ~stream_of_fields() = default;

  constexpr void push(const value<Field>&... fields, place where = place::here()) const {
    tracer& t = queue_.used_at(where);
    const id all[] = {inside::current(fields).in(t)...};
    queue_.push(all, sizeof...(Field));
  }

  constexpr index size(place where = place::here()) const {
    tracer& t = queue_.used_at(where);
    return index_for(t, queue_.size());
  }

 protected:
  constexpr stream_of_fields(tracer& t, id name, id capacity) : queue_(declare(t, name, capacity)) {}

  template <element_type... To, int... Rank>
  constexpr index drain_into(place where, const array<To, Rank>&... arrays) const {
    static_assert(sizeof...(To) == sizeof...(Field) && ((Rank == 1) && ...),
                  "sdfgxx: a stream drains into one array of rank 1 for each field; sx::reshape gives such a view");
    if constexpr (sizeof...(To) == sizeof...(Field))
      static_assert(((complex_number<To> || !complex_number<Field>) && ...),
                    "sdfgxx: a complex number does not convert to a real one; drain into a complex array");
    tracer& t = queue_.emptied_at(where);
    const window* const all[] = {&inside::target(arrays)...};
    return index_for(t, queue_.drain(all, sizeof...(To)));
  }

  constexpr const queue& target() const { return queue_; }

 private:
  static constexpr queue declare(tracer& t, id name, id capacity) {
    const scalar types[] = {type_of<Field>...};
    return declare_queue(t, name, capacity, types, sizeof...(Field));
  }

  queue queue_;
};

template <class T>
inline constexpr bool is_tuple_of_numbers = false;

template <element_type... Field>
inline constexpr bool is_tuple_of_numbers<std::tuple<Field...>> = true;

template <class T>
concept stream_element = element_type<T> || is_tuple_of_numbers<T>;

}  // namespace detail

// Copies of the handle name the same stream.
template <detail::stream_element T>
class stream : public detail::stream_of_fields<T> {
 public:
  using value_type = T;

  template <detail::element_type To, int Rank>
  constexpr index drain(const array<To, Rank>& to, detail::place where = detail::place::here()) const {
    return this->drain_into(where, to);
  }

 private:
  friend detail::inside;

  constexpr stream(detail::tracer* t, detail::id name, detail::id capacity)
      : detail::stream_of_fields<T>(*t, name, capacity) {}
};

template <detail::element_type... Field>
class stream<std::tuple<Field...>> : public detail::stream_of_fields<Field...> {
 public:
  using value_type = std::tuple<Field...>;
  using detail::stream_of_fields<Field...>::push;

  constexpr void push(const std::tuple<value<Field>...>& element, detail::place where = detail::place::here()) const {
    std::apply([&](const value<Field>&... fields) { this->push(fields..., where); }, element);
  }

  // No default argument can follow a deduced pack, so errors name the nearest line before.
  template <detail::element_type... To, int... Rank>
  constexpr index drain(const array<To, Rank>&... to) const {
    return this->drain_into(this->target().owner->last_place, to...);
  }

 private:
  friend detail::inside;

  constexpr stream(detail::tracer* t, detail::id name, detail::id capacity)
      : detail::stream_of_fields<Field...>(*t, name, capacity) {}
};

}  // namespace sdfgxx
