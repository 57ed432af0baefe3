// Traces the collectives that reduce. A transport only adds, multiplies and compares numbers of 32 and 64 bits, and
// adds complex ones. The rest is composed from that here, so it means the same on every transport.
#pragma once

#include "sdfgxx/frontend/communication/messages.hpp"

namespace sdfgxx {

namespace detail {
struct average_operator {};
}  // namespace detail

inline constexpr detail::average_operator average;

namespace detail {

// op::divide stands for the average.
template <std::destructible Op>
inline constexpr op built_in_kind = std::same_as<Op, average_operator>              ? op::divide
                                    : std::same_as<const Op, decltype(plus)>        ? op::add
                                    : std::same_as<const Op, decltype(times)>       ? op::multiply
                                    : std::same_as<const Op, decltype(min)>         ? op::min
                                    : std::same_as<const Op, decltype(max)>         ? op::max
                                    : std::same_as<const Op, decltype(logical_or)>  ? op::bit_or
                                    : std::same_as<const Op, decltype(logical_and)> ? op::bit_and
                                                                                    : op::none;

class reduction_writer {
 public:
  constexpr reduction_writer(message_writer writer, message kind, const window& to, const window& from, id root)
      : out_(writer), t(writer.t), g(t.g), kind_(kind), to_(to), from_(from), root_(root) {
    kind == message::reduce_scatter ? out_.check_parts(from, to) : out_.check_cells(to, cell_count_of(from), from);
  }

  constexpr void by_built_in(op how) const {
    const scalar type = travelling_type(how);
    const bool is_logical = how == op::bit_or || how == op::bit_and;
    const window source = outgoing(is_logical ? truth_of(from_) : from_, type);
    const landing result(to_, type);
    const op native = how == op::divide ? op::add : !is_logical ? how : how == op::bit_or ? op::max : op::min;
    out_.run(kind_, {&result.arrives, &source}, true, root_, g.integer(static_cast<int>(native)));
    if (how != op::divide) return result.deliver(receives());
    trace_if(t, receives(), [&] {
      fill_array(result.arrives, op::divide, cast_to(g, part_of(type), out_.size()));
      result.deliver();
    });
  }

  // Each rank combines one share of the cells, in the order of the ranks.
  constexpr void by_formula(id combine) const {
    const id cells = cell_count_of(from_), ranks = out_.size();
    const id share = kind_ == message::reduce_scatter
                         ? cell_count_of(to_)
                         : make(g, op::floor_div, scalar::i64, shifted(g, sum_of(g, cells, ranks), -1), ranks);
    const window dealt = padded(product_of(g, ranks, share)), terms = scratch("terms", product_of(g, ranks, share));
    out_.run(message::alltoall, {&terms, &dealt}, true);
    const window own = scratch("share", share);
    fold(own, terms, share, combine);
    if (kind_ == message::reduce_scatter) return unflatten(own);
    out_.run(message::allgather, {&terms, &own}, true);
    trace_if(t, receives(), [&] { unflatten(terms); });
  }

 private:
  // Open MPI's sums of narrow integers saturate, and NCCL has none of 16 bits.
  constexpr scalar travelling_type(op how) const {
    if (how == op::bit_or || how == op::bit_and) return scalar::i32;
    return how == op::divide ? total_type(cell_type_of(from_)) : promoted(cell_type_of(from_));
  }

  constexpr id receives() const { return root_ != 0 ? is_equal(g, out_.rank(), root_) : g.truth(true); }

  constexpr window truth_of(const window& w) const {
    const id operands = with_operands_of(w);
    return make_expression(t, cast_to(g, scalar::boolean, formula_of(w)), w.extents(), operands);
  }

  constexpr window scratch(const char* name, id cells) const {
    return declare_result(t, name, cell_type_of(from_), g.prepend(cells, 0));
  }

  // The last cell fills the last share, so that the operator sees only real terms.
  constexpr window padded(id length) const {
    const id cells = cell_count_of(from_);
    if (length == cells) return outgoing(from_, cell_type_of(from_));
    if (from_.is_expression) t.note_use(from_.origin);
    const window flat = reshape_to(from_, {&cells, 1}), copy = scratch("shares", length);
    sweep all(t, copy.extents());
    const id position = make(g, op::min, scalar::i64, g[all.indices()].a, shifted(g, cells, -1));
    const id term = value_at(flat, g.prepend(position, 0));
    cell_in(copy, all.indices()).store(term);
    all.close();
    return copy;
  }

  constexpr void fold(const window& into, const window& terms, id share, id combine) const {
    sweep cells(t, into.extents());
    const cell total = declare_variable(t, cell_type_of(terms), cell_in(terms, cells.indices()).read());
    sweep ranks(t, g.prepend(shifted(g, out_.size(), -1), 0), act::loop);
    const id position = sum_of(g, product_of(g, shifted(g, g[ranks.indices()].a, 1), share), g[cells.indices()].a);
    const id so_far = total.read();
    total.store(combined(g, combine, so_far, cell_in(terms, g.prepend(position, 0)).read()));
    ranks.close();
    cell_in(into, cells.indices()).store(total.read());
    cells.close();
  }

  constexpr void unflatten(const window& flat) const {
    const list<id> shape = g.items(to_.extents());
    list<id> position(1);
    position[0] = g.integer(0);
    for (int axis = 0; axis < shape.size(); ++axis) {
      const id rows = product_of(g, position[0], shape[axis]);
      position[0] = sum_of(g, rows, g.placeholder(axis));
    }
    copy_array(to_, op::none, flat.view(position, shape));
  }

  message_writer out_;
  tracer& t;
  sdfg& g;
  message kind_;
  const window &to_, &from_;
  id root_;
};

}  // namespace detail

}  // namespace sdfgxx
