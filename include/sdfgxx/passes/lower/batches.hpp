// Lowers a CPU kernel's pushes and takes. They go to a batch on the worker's stack, which has a column for each field.
#pragma once

#include "sdfgxx/analysis/batches.hpp"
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
        define(s.result, flavour::first_lane, emit({.kind = code::count_held, .to = fresh(scalar::i64), .a = own.state}));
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
    bool is_consumed = false;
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
    batches_.push({stream.count, head.to, head.d, stream.is_consumed});
    return head;
  }

  // The lanes of a vector get neighbouring slots, so the first stands for all.
  constexpr void claim(const statement& s, const batch& own) {
    const instruction step{.kind = s.stream == stream_use::take ? code::take : code::reserve,
                           .to = fresh(scalar::i64),
                           .a = own.state,
                           .immediate = own.is_consumed ? 1 : 0};
    define(s.result, flavour::first_lane, emit(in_vector() ? masked(step) : step));
  }

  constexpr void move_field(const statement& s, const batch& own) {
    const scalar type = g.containers[s.container].type;
    const slot place = known(g[s.index].a, flavour::first_lane), first = one_value(g.integer(first_cell_[s.container]));
    instruction access{.kind = code::load, .type = type, .a = own.cells};
    access.b = emit({code::compute, op::add, scalar::i64, fresh(scalar::i64), place, first});
    if (s.kind == act::read) {
      access.to = fresh(type);
      return define(s.result, flavour::first_lane, emit(access));
    }
    access.kind = in_vector() ? code::compress : code::store;
    access.c = value(s.value);
    if (in_vector()) fresh(type, true);  // The cells must fit in a vector too.
    emit(in_vector() ? masked(access) : access);
  }

  list<batch> batches_;
  id_map first_cell_;  // By column.
};

}  // namespace sdfgxx::detail
