// Declares the arguments that a gradient adds to a program. The passes write its statements.
#pragma once

#include "sdfgxx/frontend/tracer.hpp"

namespace sdfgxx::detail {

constexpr id argument_named(const sdfg& g, const char* name) {
  for (id c = 1; c < g.containers.size(); ++c)
    if (g.containers[c].is_argument() && g.text_is(g.containers[c].name, name)) return c;
  return 0;
}

// "d_x", or "d_d_x" if that is taken.
constexpr id name_for_gradient(sdfg& g, id of, const char* prefix) {
  const id made = g.add_prefixed_text(prefix, of);
  return argument_named(g, g.text_of(made)) == 0 ? made : name_for_gradient(g, made, "d_");
}

constexpr void declare_gradient(sdfg& g, role kind, id of) {
  const container own = g.containers[of];
  const bool has_two = kind == role::output && own.kind >= role::output;
  const id name = name_for_gradient(g, own.name, has_two ? "d_initial_" : "d_");
  container made{kind, own.type, own.rank, own.extents, name, own.where};
  made.column_major = own.column_major;
  made.gradient_of = of;
  made.order = static_cast<std::int8_t>(g.gradients);
  g.containers.push(made);
}

// `wanted` has positions among the arguments.
constexpr void request_gradient(tracer& t, const list<int>& wanted) {
  sdfg& g = t.g;
  list<id> arguments;
  for (id c = 1; c < g.containers.size(); ++c)
    if (g.containers[c].is_argument()) arguments.push(c);
  ++g.gradients;
  for (const id c : arguments)
    if (g.containers[c].kind >= role::output && !is_integer(g.containers[c].type)) declare_gradient(g, role::input, c);
  for (const int position : wanted)
    if (position < arguments.size()) declare_gradient(g, role::output, arguments[position]);
  t.end_program();
}

}  // namespace sdfgxx::detail
