// Expressions: pure, typed, and stored once each, so that equal ids mean equal values.
#pragma once

#include <cstdint>

#include "sdfgxx/support/callable.hpp"
#include "sdfgxx/support/id_map.hpp"
#include "sdfgxx/support/list.hpp"
#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail {

// clang-format off
enum class op : std::uint8_t {
  none,
  constant,     // `immediate` is the integer, or the bits of a double.
  parameter,    // The symbol or scalar argument `immediate`.
  counter,      // Runs from 0 to below `a`, in the loop at level `immediate`.
  result,       // What the statement `immediate` read.
  placeholder,  // Operand number `immediate` of an operator, or that axis of a view.
  tuple,        // `a`, followed by the tuple `b`.
  term,         // immediate * a + b
  offset,       // a + immediate
  cast, select, logical_not, negate,
  add, subtract, multiply, divide, remainder, floor_div, mod, min, max,
  bit_and, bit_or, bit_xor, shift_left, shift_right,
  less, less_equal, equal,
  abs, copysign, floor, ceil, round, sqrt,
  exp, log, sin, cos, tanh, erf,
  expm1, log1p, tan, pow, atan2,
  complex, real, imag,
  tasklet,      // Calls C++ with the tuple `a`. `b` has a zero per output, and `immediate` is a tasklet_output.
  base, stride, // Of an array in memory. These two and the next appear only while a plan is made.
  address,      // a * b + c, left unexpanded.
  cell,         // Of the container `immediate` at the tuple `a`, not read yet. Only the front end's formulas hold one.
  recalled,     // A cell as some statement saw it. Only what analysis/recall.hpp makes holds this or the next.
  guarded,      // A select that evaluates only the side it takes.
};
// clang-format on

// One bit per enclosing loop, outermost first. The upper half names the same loops in another iteration.
using level_mask = uint64_t;
inline constexpr int max_levels = 31;
inline constexpr int other_iteration = 32;
inline constexpr level_mask placeholder_bit = level_mask{1} << 63;
constexpr level_mask level_bit(int level) { return level_mask{1} << level; }
constexpr level_mask levels_below(int depth) { return level_bit(depth) - 1; }

inline constexpr int max_tasklet_outputs = 64;
constexpr int64_t tasklet_output(int tasklet, int output) { return int64_t{tasklet} * max_tasklet_outputs + output; }

// As the `immediate` of a min or max: it is a size or a bound of a tile, which weighs as a leaf does, since many
// indices hold it.
inline constexpr int64_t sealed = 1;

struct node {
  op kind = op::none;
  scalar type = scalar::i64;
  id a = 0, b = 0, c = 0;
  int64_t immediate = 0;
  level_mask levels = 0;     // The loops that it cannot leave.
  level_mask varies = 0;     // The loops whose counters can change it.
  bool data = false;         // It is not a small integer formula of sizes and counters.
  bool nonnegative = false;  // Plainly so, with no proof needed.
  int weight = 0;            // Its size as a tree, which bounds the cost of walking it without a memo.
  id next_in_bucket = 0;
};

constexpr bool is_sealed(const node& n) { return (n.kind == op::min || n.kind == op::max) && n.immediate == sealed; }

class expressions {
 public:
  list<node> nodes{1};
  list<id> buckets{256};

  constexpr const node& operator[](id n) const { return nodes.begin()[n]; }

  // The id of exactly this node. make() is the way to get a folded, canonical one.
  constexpr id intern(node fresh) {
    const uint64_t hash = hash_of(fresh);
    const node* const known = nodes.begin();
    for (id n = buckets[bucket(hash)]; n != 0; n = known[n].next_in_bucket) {
      const node& old = known[n];
      if (old.a == fresh.a && old.immediate == fresh.immediate && old.kind == fresh.kind && old.b == fresh.b &&
          old.c == fresh.c && old.type == fresh.type &&
          ((old.a | old.b) != 0 || (old.levels == fresh.levels && old.varies == fresh.varies)))
        return n;
    }
    inherit(fresh);
    if (nodes.size() > 2 * buckets.size()) rehash();
    fresh.next_in_bucket = buckets[bucket(hash)];
    return buckets[bucket(hash)] = nodes.push(fresh);
  }

  constexpr id integer(int64_t value, scalar type = scalar::i64) {
    return intern({.kind = op::constant, .type = type, .immediate = value, .nonnegative = value >= 0});
  }
  constexpr id truth(bool value) { return integer(value ? 1 : 0, scalar::boolean); }
  constexpr id real(double value, scalar type) {
    return intern({.kind = op::constant, .type = type, .immediate = __builtin_bit_cast(int64_t, value)});
  }
  constexpr id counter(int level, id count) {
    const level_mask own = level_bit(level);
    return intern(
        {.kind = op::counter, .a = count, .immediate = level, .levels = own, .varies = own, .nonnegative = true});
  }
  constexpr id placeholder(int position, scalar type = scalar::i64) {
    return intern({.kind = op::placeholder, .type = type, .immediate = position, .levels = placeholder_bit});
  }
  constexpr id unread_cell(scalar type, int64_t container, id indices) {
    return intern({op::cell, type, indices, 0, 0, container, placeholder_bit, 0, true});
  }

  constexpr bool is_constant(id n) const { return (*this)[n].kind == op::constant; }
  constexpr bool is_constant(id n, int64_t value) const { return is_constant(n) && (*this)[n].immediate == value; }
  constexpr int level_of(id counter) const { return static_cast<int>((*this)[counter].immediate); }
  constexpr id count_of(id counter) const { return (*this)[counter].a; }

  constexpr id prepend(id item, id rest) { return intern({.kind = op::tuple, .a = item, .b = rest}); }
  constexpr id tuple(const id* items, int size) {
    id rest = 0;
    while (size > 0) rest = prepend(items[--size], rest);
    return rest;
  }
  constexpr id tuple(const list<id>& items) { return tuple(items.begin(), items.size()); }
  constexpr id item(id tuple, int position) const {
    for (; position > 0; --position) tuple = (*this)[tuple].b;
    return (*this)[tuple].a;
  }
  constexpr list<id> items(id tuple) const {
    list<id> all;
    for (; tuple != 0; tuple = (*this)[tuple].b) all.push((*this)[tuple].a);
    return all;
  }

 private:
  static constexpr int max_formula_weight = 400;
  static constexpr int64_t max_plain_coefficient = int64_t{1} << 31;  // Larger ones are there to wrap around.

  static constexpr uint64_t hash_of(const node& n) {
    return (uint64_t(n.immediate) + uint64_t(n.a) * 1'000'003 + uint64_t(n.b) * 7'919 + uint64_t(n.kind) * 131) *
           0x9E37'79B9'7F4A'7C15;
  }
  constexpr int bucket(uint64_t hash) const { return static_cast<int>(hash >> 44) & (buckets.size() - 1); }

  constexpr void rehash() {
    buckets = list<id>(8 * buckets.size());
    for (id n = 1; n < nodes.size(); ++n) {
      id& head = buckets[bucket(hash_of(nodes[n]))];
      nodes[n].next_in_bucket = head;
      head = n;
    }
  }

  constexpr void inherit(node& n) const {
    const node *const all = nodes.begin(), &a = all[n.a], &b = all[n.b], &c = all[n.c];
    n.levels |= a.levels | b.levels | c.levels;
    n.weight = 1;
    if (n.kind == op::counter) return;
    n.varies |= a.varies | b.varies | c.varies;
    if (!is_sealed(n)) n.weight += a.weight + b.weight + c.weight;
    if (n.weight > max_formula_weight) n.weight = max_formula_weight;
    n.data = n.data || a.data || b.data || c.data || !is_integer(n.type) || n.weight == max_formula_weight;
    if (n.a != 0 && n.type == scalar::i64 && !n.data)
      n.nonnegative = stays_nonnegative(n, a.nonnegative, b.nonnegative);
  }

  static constexpr bool stays_nonnegative(const node& n, bool a, bool b) {
    if (n.kind == op::term || n.kind == op::offset)
      return a && (b || n.b == 0) && n.immediate >= 0 && n.immediate < max_plain_coefficient;
    if (n.kind == op::max) return a || b;
    if (n.kind == op::mod) return b;
    return a && b && op::multiply <= n.kind && n.kind <= op::min;
  }
};

}  // namespace sdfgxx::detail
