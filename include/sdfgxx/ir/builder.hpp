// Writes new statements for a pass, as the front end does for a program.
#pragma once

#include <concepts>

#include "sdfgxx/ir/operators.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

constexpr id lesser_of(expressions& e, id a, id b) { return make(e, op::min, e[a].type, a, b); }
constexpr id greater_of(expressions& e, id a, id b) { return make(e, op::max, e[a].type, a, b); }
constexpr id at_least(expressions& e, id a, int64_t least) { return greater_of(e, a, e.integer(least)); }
constexpr id quotient_of(expressions& e, id a, id b) { return make(e, op::floor_div, scalar::i64, a, b); }
constexpr id parts_of(expressions& e, id count, id size) {
  return quotient_of(e, shifted(e, sum_of(e, count, size), -1), size);
}

constexpr id tile_size(expressions& e, id size) {
  const id one = e.integer(1);
  return is_sealed(e[size]) && e[size].kind == op::max && e[size].b == one ? size
                                                                           : sealed_extreme(e, op::max, size, one);
}

constexpr id container_of(const expressions& e, id recalled) { return static_cast<id>(e[recalled].immediate >> 32); }

class builder {
 public:
  // The statements are for a place inside `depth` loops.
  constexpr builder(sdfg& graph, int depth, place where) : g(graph), depth_(depth), where_(where) {}

  constexpr int depth() const { return depth_; }
  constexpr void move_to(place where) { where_ = where; }

  constexpr id add(statement s) {
    s.where = where_;
    return open_[open_.push(g.add(s))];
  }

  constexpr void adopt(id first) { open_.append(g.members(first)); }

  // Puts the statements after `s`, in its list.
  constexpr void insert_after(id s) {
    adopt(g.at(s).next);
    g.at(s).next = g.chain(open_);
  }

  // Puts the statements where `s` is, which gives its id to the first.
  constexpr void replace(id s) {
    adopt(g.at(s).next);
    g.at(s) = g.at(g.chain(open_));
  }

  // Returns the first of the statements, as a list of their own.
  constexpr id close() { return close(0); }

  constexpr id declare(scalar type, id name = 0, id extents = 0) {
    const id c = g.containers.push({role::transient, type, g.items(extents).size(), extents, name, where_, depth_});
    add({.kind = act::declare, .container = c});
    return c;
  }

  constexpr id variable(id start) {
    const id c = declare(g[start].type);
    store(c, 0, start);
    return c;
  }

  constexpr id read(id c, id index = 0) {
    const id s = add({.kind = act::read, .container = c, .index = index});
    const id result = g.result_of(s, depth_);
    return g.at(s).result = result;
  }

  constexpr void store(id c, id index, id value) {
    add({.kind = act::store, .container = c, .index = index, .value = value});
  }

  constexpr void accumulate(id c, id index, id value, op kind = op::add) {
    const id combine = operator_for(g, kind, g.containers[c].type);
    add({.kind = act::accumulate, .container = c, .index = index, .value = value, .combine = combine});
  }

  // Adds to an index variable, and returns its old value.
  constexpr id fetch(id c, int64_t step) {
    accumulate(c, 0, g.integer(step));
    const id result = g.result_of(open_.back(), depth_);
    return g.at(open_.back()).result = result;
  }

  // One loop for each count, outermost first. Returns the outermost, if any. The body gets their counters.
  template <callable<const list<id>&> Body>
  constexpr id nest(act kind, const list<id>& counts, const Body& body) {
    list<id> counters;
    for (const id count : counts) counters.push(g.counter(depth_++, count));
    const int start = open_.size();
    body(counters);
    for (int i = counters.size() - 1; i >= 0; --i, --depth_)
      add({.kind = kind, .value = counters[i], .body = close(start)});
    return counts.empty() ? 0 : open_.back();
  }

  template <callable<id> Body>
  constexpr id loop(act kind, id count, const Body& body) {
    return nest(kind, {&count, 1}, [&](const list<id>& counters) { body(counters[0]); });
  }

  template <callable Body>
  constexpr void when(id condition, const Body& body) {
    const int start = open_.size();
    body();
    if (!g.is_constant(condition, 1)) add({.kind = act::branch, .value = condition, .body = close(start)});
  }

  template <callable Then, callable Otherwise>
  constexpr void branch(id condition, const Then& then, const Otherwise& otherwise) {
    const int start = open_.size();
    then();
    const id body = close(start);
    otherwise();
    const id other = close(start);
    if (body != 0 || other != 0) add({.kind = act::branch, .value = condition, .body = body, .otherwise = other});
  }

  // The value of a formula, after reads of the cells that it recalls.
  constexpr id evaluate(id formula) {
    id_map known;
    return evaluate(formula, known);
  }

 private:
  constexpr id close(int start) {
    const id first = g.chain({open_.begin() + start, open_.size() - start});
    open_.truncate(start);
    return first;
  }

  constexpr id evaluate(id n, id_map& known) {
    const node own = g[n];
    if (!own.data || own.kind <= op::placeholder) return n;
    if (known[n] != 0) return known[n];
    const id a = evaluate(own.a, known);
    id value = 0;
    if (own.kind == op::recalled) {
      value = read(container_of(g, n), a);
    } else if (own.kind == op::guarded) {
      value = choose(a, own, known);
    } else {
      const id b = evaluate(own.b, known);
      value = remake(g, own, a, b, evaluate(own.c, known));
    }
    known.set(n, value);
    return value;
  }

  // A side that reads a cell, or might trap, needs a branch around it.
  constexpr id choose(id condition, const node& guarded, const id_map& known) {
    if (is_harmless(guarded.b, known) && is_harmless(guarded.c, known)) {
      id_map same = known;
      const id taken = evaluate(guarded.b, same);
      return make(g, op::select, guarded.type, condition, taken, evaluate(guarded.c, same));
    }
    const id chosen = declare(guarded.type);
    id sides[] = {guarded.b, guarded.c};
    for (id& side : sides) {
      const int start = open_.size();
      id_map inside = known;
      store(chosen, 0, evaluate(side, inside));
      side = close(start);
    }
    add({.kind = act::branch, .value = condition, .body = sides[0], .otherwise = sides[1]});
    return read(chosen);
  }

  constexpr bool is_harmless(id n, const id_map& known) const {
    const node& own = g[n];
    if (!own.data || own.kind <= op::placeholder || known[n] != 0) return true;
    if (own.kind == op::recalled || own.kind == op::tasklet) return false;
    return is_harmless(own.a, known) && is_harmless(own.b, known) && is_harmless(own.c, known);
  }

  sdfg& g;
  int depth_;
  place where_;
  list<id> open_;
};

}  // namespace sdfgxx::detail
