// Spells a consume scope out in ordinary statements. Each round moves some elements aside, and a map deals them to the
// workers. No worker ever waits for another, so a GPU cannot deadlock, however few of its blocks are resident.
#pragma once

#include <utility>

#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/ir/streams.hpp"

namespace sdfgxx::detail {

class round_maker {
 public:
  constexpr round_maker(sdfg& graph, id map) : g(graph), map_(map), scope_(graph.at(map)) {
    const list<id> all = g.everything(scope_.body);
    const id exit = g.members(scope_.body).back();
    for (const id s : all) {
      const statement& own = g.at(s);
      if (own.stream == stream_use::take && count_ == 0) count_ = own.container;
      if (own.kind == act::jump && own.other == exit && count_ == 0) may_stop_ = true;
      if (count_ == 0 || stream_of(g, own) != count_) continue;
      if (own.kind == act::read) columns_.push(own.container);
      if (own.kind == act::check) ++pushes_;
    }
  }

  constexpr void spell_out() {
    builder code(g, g.level_of(scope_.value), scope_.where);
    for (const id c : columns_) {
      const container column = g.containers[c];
      aside_.set(c, code.declare(column.type, column.name, column.extents));
      g.containers[aside_[c]].is_column = true;
    }
    if (may_stop_) stopped_ = code.variable(g.truth(false));
    const id end = g.add({.kind = act::label, .where = scope_.where});
    code.loop(act::repeat, g.integer(INT64_MAX), [&](id) {
      const id held = code.read(count_), is_empty = is_less(g, held, g.integer(1));
      const id is_over = may_stop_ ? either(g, is_empty, code.read(stopped_)) : is_empty;
      code.when(is_over, [&] { code.add({.kind = act::jump, .other = end}); });
      start_round(code, held);
      code.loop(act::map, busy_, [&](id worker) { work(code, worker); });
    });
    code.adopt(end);
    code.replace(map_);
  }

 private:
  constexpr id at(id position) { return g.prepend(position, 0); }

  // As many as seem to leave room for what they will push. The newest go first, so few make a depth-first search.
  constexpr id size_of_round(id held) {
    if (pushes_ == 0) return held;
    const id capacity = g.extent(columns_[0], 0), workers = lesser_of(g, g.count_of(scope_.value), capacity);
    const id reserve = lesser_of(g, quotient_of(g, capacity, g.integer(2)), scaled(g, workers, room_for_recursion));
    const id room = difference_of(g, difference_of(g, capacity, reserve), held);
    return lesser_of(g, held, greater_of(g, workers, quotient_of(g, room, g.integer(pushes_ > 2 ? pushes_ - 1 : 1))));
  }

  // The count goes on to include what is aside, so that the capacity means the same as on any other target.
  constexpr void start_round(builder& code, id held) {
    dealt_ = size_of_round(held);
    busy_ = lesser_of(g, g.count_of(scope_.value), dealt_);
    const id left = difference_of(g, held, dealt_);
    top_ = code.variable(left);
    code.loop(act::map, dealt_, [&](id i) {
      for (const id c : columns_) code.store(aside_[c], at(i), code.read(c, at(sum_of(g, left, i))));
    });
  }

  constexpr void work(builder& code, id worker) {
    rewriter moved(g);
    moved.replace(scope_.value, worker);
    moved.update_list(scope_.body, code.depth());
    next_ = code.variable(worker);
    if (may_stop_) ran_out_ = code.variable(g.truth(false));
    code.adopt(redirect(scope_.body, code.depth()));
    if (may_stop_) code.when(negation(g, code.read(ran_out_)), [&] { stop(code); });
  }

  // What the worker has not come to goes back.
  constexpr void stop(builder& code) {
    code.accumulate(stopped_, 0, g.truth(true), op::bit_or);
    const id next = code.read(next_);
    code.loop(act::loop, parts_of(g, difference_of(g, dealt_, next), busy_), [&](id turn) {
      const id from = at(sum_of(g, next, product_of(g, turn, busy_))), to = at(code.fetch(top_, 1));
      for (const id c : columns_) code.store(c, to, code.read(aside_[c], from));
    });
  }

  constexpr id redirect(id first, int depth) {
    builder code(g, depth, scope_.where);
    id pushed = 0, place = 0;  // The indices of the latest push, as it was and as it is.
    for (const id s : g.members(first)) {
      const statement own = g.at(s);
      g.change_lists(s, [&](id inner) { return redirect(inner, depth + (own.is_loop() ? 1 : 0)); });
      if (own.kind == act::read && aside_[own.container] != 0) {
        g.at(s).container = aside_[own.container];
        g.at(s).stream = stream_use::none;
      } else if (own.kind == act::store && aside_[own.container] != 0) {
        if (own.index != std::exchange(pushed, own.index)) place = at(code.fetch(top_, 1));
        g.at(s).index = place;
      } else if (own.stream == stream_use::take && own.container == count_) {
        const id position = take(code);
        g.at(s) = {.kind = act::read, .container = position, .result = own.result, .where = own.where};
      }
      g.at(s).next = 0;
      code.adopt(s);
    }
    return code.close();
  }

  // Returns a variable with the slot.
  constexpr id take(builder& code) {
    const id next = code.read(next_), has_more = is_less(g, next, dealt_);
    const id position = code.variable(make(g, op::select, scalar::i64, has_more, next, g.integer(-1)));
    code.when(has_more, [&] { code.store(next_, 0, sum_of(g, next, busy_)); });
    const id is_alone = both(g, negation(g, has_more), is_equal(g, busy_, g.integer(1)));
    if (pushes_ != 0) code.when(is_alone, [&] { follow_chain(code, position); });
    const id is_none = is_less(g, code.read(position), g.integer(0));
    code.when(negation(g, is_none), [&] { code.fetch(count_, -1); });
    if (may_stop_) code.store(ran_out_, 0, is_none);
    return position;
  }

  // A lone worker with a lone element needs no new round for it.
  constexpr void follow_chain(builder& code, id position) {
    const id zero = g.integer(0);
    code.when(is_equal(g, code.fetch(top_, 0), g.integer(1)), [&] {
      code.fetch(top_, -1);
      for (const id c : columns_) code.store(aside_[c], at(zero), code.read(c, at(zero)));
      code.store(position, 0, zero);
    });
  }

  sdfg& g;
  id map_;
  statement scope_;
  id count_ = 0;
  list<id> columns_;
  int pushes_ = 0;  // In the body, to the same stream.
  bool may_stop_ = false;
  id_map aside_;             // By column.
  id stopped_ = 0;           // Variables: whether the condition has held,
  id top_ = 0;               // how many elements are in the columns,
  id next_ = 0;              // which of those aside is the worker's next,
  id ran_out_ = 0;           // and whether it had none.
  id dealt_ = 0, busy_ = 0;  // The elements and the workers of a round.
};

constexpr void make_rounds_in(sdfg& g, id first, bool applies) {
  for (const id s : g.members(first)) {
    const statement own = g.at(s);
    make_rounds_in(g, own.body, applies || own.kind == act::map);
    make_rounds_in(g, own.otherwise, applies);
    if (own.heads == purpose::workers && applies) round_maker(g, s).spell_out();
  }
}

constexpr void consume_all_in_rounds(sdfg& g) {
  if (g.has_streams) make_rounds_in(g, g.body, true);
}

// The CPU has a better way for those outside maps.
constexpr void consume_in_rounds(sdfg& g) {
  if (g.has_streams) make_rounds_in(g, g.body, g.for_gpu);
}

}  // namespace sdfgxx::detail
