// A value made of plain numbers only has met no graph yet. It is kept as a recipe until it does.
#pragma once

#include "sdfgxx/frontend/tracer.hpp"

namespace sdfgxx::detail {

struct recipe {
  op kind = op::constant;
  scalar type = scalar::i64;
  scalar written_as = scalar::i64;
  bool must_fit = false;  // The number is converted only because a value stands beside it.
  bool picks = false;
  number literal{};
  foreign_code code{};
  recipe* operands[3]{};
  int owners = 1;
  bool reassigned = false;
  tracer* used_by = nullptr;
};

constexpr recipe* retain(recipe* r) {
  if (r != nullptr) ++r->owners;
  return r;
}

constexpr void release(recipe* r) {
  if (r == nullptr || --r->owners > 0) return;
  for (recipe* operand : r->operands) release(operand);
  delete r;
}

// nvcc's constant evaluation forgets to destroy some temporaries of a long statement. So there the tracer keeps each
// recipe that it meets, and frees it in the end whoever else may seem to own it.
constexpr void note_meeting(tracer& t, recipe* r) {
#ifdef __NVCC__
  if (std::is_constant_evaluated() && r->used_by == nullptr) t.kept_recipes.push(retain(r));
#endif
  r->used_by = &t;
}

constexpr void free_kept_recipes(tracer& t) {
  for (const recipe* r : t.kept_recipes) delete r;
  t.kept_recipes.truncate(0);
}

constexpr bool real_fits(scalar type, double x) {
  const double rounded = rounded_to(part_of(type), x);
  return is_finite(rounded) == is_finite(x) && is_zero(rounded) == is_zero(x);
}

constexpr bool fits(const recipe& r) {
  if (!is_integer(r.written_as)) return real_fits(r.type, r.literal.real) && real_fits(r.type, r.literal.imag);
  const int64_t x = r.literal.integer;
  if (!is_integer(r.type)) return true;
  return wrap_to(r.type, x) == x && (x >= 0 || is_signed_integer(r.type) == is_signed_integer(r.written_as));
}

// One step of a computation. A tasklet gives its first output, and a step that `picks` turns that into another.
constexpr id perform(tracer& t, const recipe& r, id a, id b, id c) {
  if (r.kind == op::tuple) return t.g.prepend(a, b);
  if (r.kind != op::tasklet) return t.apply(r.kind, r.type, a, b, c);
  if (r.picks) {
    const node first = t.g[a];
    return t.g.intern({op::tasklet, r.type, first.a, first.b, 0, first.immediate + r.literal.integer, 0, 0, true});
  }
  const int64_t which = tasklet_output(t.g.foreign.push(r.code), 0);
  return t.g.intern({.kind = op::tasklet, .type = r.type, .a = a, .b = b, .immediate = which, .data = true});
}

constexpr id follow(tracer& t, recipe* r) {
  if (r == nullptr) return 0;
  if (r->reassigned) t.fail(fault::reassigned_number);
  note_meeting(t, r);
  if (r->kind == op::constant) {
    if (r->must_fit && !fits(*r)) t.fail(fault::number_does_not_fit);
    return cast_to(t.g, r->type, constant(t.g, r->written_as, r->literal));
  }
  const id a = follow(t, r->operands[0]);
  const id b = follow(t, r->operands[1]);
  return perform(t, *r, a, b, follow(t, r->operands[2]));
}

}  // namespace sdfgxx::detail
