// A group of ranks, and the messages between them.
#pragma once

#include "sdfgxx/frontend/communication/buffers.hpp"
#include "sdfgxx/frontend/communication/reducing.hpp"
#include "sdfgxx/frontend/communication/request.hpp"

namespace sdfgxx {

class communicator {
  using here = detail::place;
  using message = detail::message;
  using subscript = detail::subscript;
  using window = detail::window;

  // It stands first, since clang instantiates a member template in time only if its callers come after it.
  template <detail::receivable To, detail::sendable From, std::destructible Op>
  constexpr void reduce_by(message kind, const To& to, const From& from, const Op& combine, detail::id root) const {
    detail::require_same_cells<From, To>();
    using cell = detail::cpp_type<detail::type_in<To>>;
    constexpr detail::op how = detail::built_in_kind<Op>;
    static_assert(how == detail::op::divide || detail::operator_on<Op, cell>,
                  "sdfgxx: a collective's operator takes two values and gives one, or is sx::average");
    const window source = source_window(*owner_, from), destination = destination_window(*owner_, to);
    const detail::reduction_writer reduction(writer(), kind, destination, source, root);
    if constexpr (how == detail::op::none ||
                  (detail::complex_number<cell> && how != detail::op::add && how != detail::op::divide)) {
      reduction.by_formula(detail::trace_operator<cell>(*owner_, combine));
    } else {
      reduction.by_built_in(how);
    }
  }

  template <detail::receivable To, detail::sendable From>
  constexpr void move(message kind, const To& to, const From& from, detail::id source, detail::id destination) const {
    detail::require_same_cells<From, To>();
    const window sent = outgoing(source_window(*owner_, from), detail::type_in<From>);
    move_cells(kind, destination_window(*owner_, to), sent, source, destination);
  }

 public:
  constexpr index rank() const { return index_for(*owner_, writer().rank()); }
  constexpr index size() const { return index_for(*owner_, writer().size()); }

  template <detail::receivable To, detail::sendable From, std::destructible Op>
  constexpr void allreduce(const To& to, const From& from, const Op& combine, here where = here::here()) const {
    owner_->last_place = where;
    reduce_by(message::allreduce, to, from, combine, 0);
  }

  template <detail::receivable To, detail::sendable From, std::destructible Op>
  constexpr void reduce(const To& to, const From& from, const Op& combine, const subscript& root) const {
    reduce_by(message::reduce, to, from, combine, writer().checked_root(number(root)));
  }

  template <detail::receivable To, detail::sendable From, std::destructible Op>
  constexpr void reduce_scatter(const To& to, const From& from, const Op& combine, here where = here::here()) const {
    owner_->last_place = where;
    reduce_by(message::reduce_scatter, to, from, combine, 0);
  }

  template <detail::receivable A>
  constexpr void broadcast(const A& a, const subscript& root) const {
    const detail::id from = writer().checked_root(number(root));
    const detail::landing buffer(destination_window(*owner_, a));
    if (!buffer.is_direct()) trace_if(*owner_, is_equal(owner_->g, writer().rank(), from), [&] { buffer.fill(); });
    writer().run(message::broadcast, {&buffer.arrives}, true, from);
    buffer.deliver();
  }

  template <detail::receivable To, detail::sendable From>
  constexpr void allgather(const To& to, const From& from, here where = here::here()) const {
    owner_->last_place = where;
    move(message::allgather, to, from, 0, 0);
  }

  template <detail::receivable To, detail::sendable From>
  constexpr void alltoall(const To& to, const From& from, here where = here::here()) const {
    owner_->last_place = where;
    move(message::alltoall, to, from, 0, 0);
  }

  template <detail::receivable To, detail::whole ToCounts, detail::sendable From, detail::whole FromCounts>
  constexpr void alltoallv(const To& to, const ToCounts& to_counts, const From& from, const FromCounts& from_counts,
                           here where = here::here()) const {
    static_assert(is_integer(detail::type_in<ToCounts>) && is_integer(detail::type_in<FromCounts>),
                  "sdfgxx: the counts of alltoallv are integers; convert them with sx::cast");
    detail::require_same_cells<From, To>();
    owner_->last_place = where;
    const window sent = outgoing(source_window(*owner_, from), detail::type_in<From>);
    const window received_counts = counts(source_window(*owner_, to_counts));
    const window sent_counts = counts(source_window(*owner_, from_counts));
    const detail::landing buffer(destination_window(*owner_, to));
    buffer.fill();
    writer().run(message::alltoallv, {&buffer.arrives, &sent, &received_counts, &sent_counts}, true);
    buffer.deliver();
  }

  constexpr void barrier(here where = here::here()) const {
    owner_->last_place = where;
    writer().run(message::barrier, {}, false);
  }

  template <detail::sendable A>
  constexpr request isend(const A& a, const subscript& peer, const subscript& tag = 0) const {
    const detail::id label = tag.position.in(*owner_), to = number(peer);
    return start(message::send, outgoing(source_window(*owner_, a), detail::type_in<A>), to, label);
  }

  template <detail::receivable A>
  constexpr request irecv(const A& a, const subscript& peer, const subscript& tag = 0) const {
    const detail::id label = tag.position.in(*owner_), from = number(peer);
    return start(message::receive, destination_window(*owner_, a), from, label);
  }

  template <detail::sendable A>
  constexpr void send(const A& a, const subscript& peer, const subscript& tag = 0) const {
    isend(a, peer, tag).wait(peer.where);
  }

  template <detail::receivable A>
  constexpr void recv(const A& a, const subscript& peer, const subscript& tag = 0) const {
    irecv(a, peer, tag).wait(peer.where);
  }

  // Both messages have the tag 0.
  template <detail::receivable To, detail::sendable From>
  constexpr void sendrecv(const To& to, const subscript& source, const From& from, const subscript& destination) const {
    const detail::id sender = writer().checked_peer(number(source));
    move(message::sendrecv, to, from, sender, writer().checked_peer(number(destination)));
  }

 protected:
  constexpr communicator(detail::tracer* owner, detail::id container) : owner_(owner), container_(container) {}
  constexpr detail::message_writer writer() const { return {*owner_, container_}; }

  constexpr detail::id number(const subscript& x) const {
    owner_->last_place = x.where;
    return x.position.in(*owner_);
  }

 private:
  friend detail::inside;

  constexpr void move_cells(message kind, const window& to, const window& from, detail::id source,
                            detail::id destination) const {
    if (kind == message::allgather) writer().check_parts(to, from);
    if (kind == message::alltoall) {
      writer().check_cells(to, cell_count_of(from), from);
      const detail::id cells = cell_count_of(from), ranks = writer().size();
      const detail::id rest = make(owner_->g, detail::op::mod, detail::scalar::i64, cells, ranks);
      const detail::id divides = is_equal(owner_->g, rest, owner_->g.integer(0));
      owner_->check(detail::demand::shares, divides, from.container, 0, cells, ranks, !from.whole);
    }
    const detail::landing buffer(to);
    writer().run(kind, {&buffer.arrives, &from}, true, source, destination);
    buffer.deliver(source != 0 ? writer().is_somebody(source) : 0);
  }

  constexpr window counts(const window& w) const {
    writer().check_cells(w, writer().size(), {owner_, container_});
    return outgoing(w, detail::scalar::i64);
  }

  constexpr request start(message kind, const window& w, detail::id peer, detail::id tag) const {
    writer().checked_peer(peer);
    writer().checked_tag(tag);
    const detail::landing buffer(w);
    detail::cell is_due;
    if (!buffer.is_direct()) is_due = declare_variable(*owner_, detail::scalar::boolean, writer().is_somebody(peer));
    const detail::statement wait = writer().start(kind, {&buffer.arrives}, kind == message::receive, peer, tag);
    return detail::inside::make<request>(wait, buffer, is_due);
  }

  detail::tracer* owner_;
  detail::id container_;
};

}  // namespace sdfgxx
