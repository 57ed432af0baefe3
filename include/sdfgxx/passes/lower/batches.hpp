// Lowers a CPU kernel's pushes and takes. They go to a batch on the worker's stack, which has a column for each field.
#pragma once

#include "sdfgxx/analysis/batches.hpp"
#include "sdfgxx/analysis/lookahead.hpp"
#include "sdfgxx/passes/lower/outlines.hpp"

namespace sdfgxx::detail {

class batch_lowering : public outline_lowering {
 public:
  using outline_lowering::outline_lowering;

 protected:
  template <callable Body>
  constexpr void with_batches(const list<batched_stream>& streams, const Body& body) {
    if (batches_.size() == streams.size()) return body();
    instruction head = open(streams[batches_.size()]);
    nest(head, [&] { with_batches(streams, body); });
  }

  // Returns whether the statement was one for a batch.
  constexpr bool lower_in_batch(const statement& s) {
    const bool measures = s.kind == act::read && s.stream == stream_use::watch && s.index == 0;
    for (const batch& own : batches_) {
      if (own.count != (measures ? s.container : stream_of(g, s))) continue;
      if (measures) {
        define(s.result, flavour::first_lane,
               emit({.kind = code::count_held, .to = fresh(scalar::i64), .a = own.state}));
      } else if (s.kind == act::accumulate) {
        claim(s, own);
      } else if (s.kind != act::check) {
        move_field(s, own);
      }
      return true;
    }
    return false;
  }

 private:
  struct batch {
    id count = 0;
    slot state = 0, cells = 0;
    bool keeps_account = false;
  };

  constexpr instruction open(const batched_stream& stream) {
    const id capacity = stream.check != 0 ? g.item(g.at(stream.check).index, 1) : g.integer(INT64_MAX);
    instruction head{.kind = code::batch, .to = fresh_in(pointer_bank), .a = one_value(capacity)};
    if (stream.is_consumed)
      head.b = emit({.kind = code::base, .to = fresh_in(pointer_bank), .entry = p.made.kernels[kernel_].first_input});
    head.d = fresh_in(pointer_bank);
    head.entry = p.made.operands.push(stream.count);
    p.made.operands.push(stream.check);
    p.made.operands.push(stream.columns.size());
    for (const id c : stream.columns) {
      p.made.operands.push(c);
      const int cell_bytes = bytes_of(g.containers[c].type);
      first_cell_.set(c, static_cast<int>(head.immediate) / cell_bytes);
      head.immediate += int64_t{batch_cells} * cell_bytes;
    }
    batches_.push({stream.count, head.to, head.d, stream.is_consumed && (stream.check != 0 || stream.is_measured)});
    return head;
  }

  // The lanes of a vector get neighbouring slots, so the first stands for all.
  constexpr void claim(const statement& s, const batch& own) {
    const instruction step{.kind = s.stream == stream_use::take ? code::take : code::reserve,
                           .to = fresh(scalar::i64),
                           .a = own.state,
                           .immediate = own.keeps_account ? 1 : 0};
    define(s.result, flavour::first_lane, emit(in_vector() ? masked(step) : step));
  }

  constexpr instruction field_at(slot place, id column, const batch& own, instruction access) {
    const slot first = one_value(g.integer(first_cell_[column]));
    access.type = g.containers[column].type;
    access.a = own.cells;
    access.b = emit({code::compute, op::add, scalar::i64, fresh(scalar::i64), place, first});
    return access;
  }

  constexpr slot read_field(slot place, const statement& read, const batch& own) {
    return emit(field_at(place, read.container, own, {.kind = code::load, .to = fresh(g[read.result].type)}));
  }

  constexpr void move_field(const statement& s, const batch& own) {
    const slot place = known(g[s.index].a, flavour::first_lane);
    if (s.kind == act::read) {
      define(s.result, flavour::first_lane, read_field(place, s, own));
      if (g.at(s.next).stream != stream_use::take) look_ahead(place, own);
    } else if (in_vector()) {
      fresh(g[s.value].type, true);  // The cells must fit in a vector too.
      emit(masked(field_at(place, s.container, own, {.kind = code::compress, .c = value(s.value)})));
    } else {
      emit(field_at(place, s.container, own, {.kind = code::store, .c = value(s.value)}));
    }
  }

  // A table's cell is on its way for a while before it is needed to find the next.
  constexpr void look_ahead(slot present, const batch& own) {
    constexpr int distance = 8;
    const lookahead ahead(g, p.made.kernels[kernel_].statement);
    for (const bool is_direct : {true, false}) {
      const list<statement>& wanted = is_direct ? ahead.direct : ahead.indirect;
      if (wanted.empty()) continue;
      instruction peek{.kind = code::peek, .to = fresh(scalar::i64), .a = own.state, .b = present};
      peek.immediate = is_direct ? 2 * distance : distance;
      emit(peek);
      rewriter later(g);
      for (const id s : ahead.fields)
        later.replace(g.at(s).result, stand_in(g[g.at(s).result].type, read_field(peek.to, statement(g.at(s)), own)));
      for (const id s : ahead.tables)
        if (!is_direct)
          later.replace(g.at(s).result, stand_in(g[g.at(s).result].type, read_cell(moved(g.at(s), later))));
      for (const statement& access : wanted) emit(located(moved(access, later), {.kind = code::prefetch}));
    }
  }

  static constexpr statement moved(statement access, rewriter& later) {
    access.index = later(access.index);
    return access;
  }

  list<batch> batches_;
  id_map first_cell_;  // By column.
};

}  // namespace sdfgxx::detail
