// How the headers in interop teach a call about another library's types.
#pragma once

#include <type_traits>

#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail {

struct wanted_array {
  const char* name;
  scalar type;
  int rank;
  bool is_written, on_gpu;
};

// A specialisation has one of these:
//   static auto view_of(X&);                                         An sx::view or an sx::device_view.
//   static void enter(array_state&, const X&, const wanted_array&);  If only the call can tell the type and the rank.
//   static auto members_of(X&);                                      A tuple of named arguments.
template <class X>
struct adapter;

template <class X>
using adapter_for = adapter<std::remove_cvref_t<X>>;

template <class X>
concept adapted_array = requires(X& x) { adapter_for<X>::view_of(x); };

template <class X>
concept dynamic_array = requires { &adapter_for<X>::enter; };

template <class X>
concept argument_bundle = requires(X& x) { adapter_for<X>::members_of(x); };

}  // namespace sdfgxx::detail
