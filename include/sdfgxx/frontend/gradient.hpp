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

// Each name ends in a zero.
constexpr list<id> arguments_named(tracer& t, const char* names, int length) {
  list<id> found;
  for (int at = 0; at < length; ++at) {
    if (at > 0 && names[at - 1] != '\0') continue;
    const id c = argument_named(t.g, names + at);
    if (c != 0) t.last_place = t.g.containers[c].where;
    if (c == 0 || is_integer(t.g.containers[c].type) || found.contains(c))
      t.fail(fault::bad_gradient_name, t.g.add_text(names + at));
    else
      found.push(c);
  }
  return found;
}

constexpr void request_gradient(tracer& t, const list<id>& wanted) {
  sdfg& g = t.g;
  ++g.gradients;
  for (id c = 1, declared = g.containers.size(); c < declared; ++c) {
    const container own = g.containers[c];
    if (own.is_array_argument() && !own.is_read_only() && !is_integer(own.type)) declare_gradient(g, role::input, c);
  }
  for (const id c : wanted) declare_gradient(g, role::output, c);
  t.end_program();
}

}  // namespace sdfgxx::detail
