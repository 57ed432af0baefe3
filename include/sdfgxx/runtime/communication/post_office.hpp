// Runs the messages of an executable's calls, and sees to it that a failure on one rank reaches all.
//
// A collective cannot be called off once it has started. So where a call may fail midway, the ranks vote before each
// and at the end. A rank that fails alerts those that wait for it, and goes straight to the next vote.
#pragma once

#include <exception>

#include "sdfgxx/runtime/communication/opening.hpp"
#include "sdfgxx/runtime/communication/packer.hpp"

namespace sdfgxx::detail {

class post_office final : public messenger {
 public:
  list<group> groups;
  std::unique_ptr<carrier> cells;

  SDFGXX_COLD post_office(const sdfg_view& graph, uint64_t fingerprint, bool checks_all)
      : g(graph), fingerprint_(fingerprint), parcels_(graph.requests + 1), may_fail_(checks_all) {
    for (id c = 1; c < g.container_count; ++c)
      if (g.containers[c].communicator == c) groups[groups.push({})].container = c;
    survey(g.body);
  }

  group& group_of(id communicator) {
    group* found = groups.begin();
    while (found->container != communicator) ++found;
    return *found;
  }

  // `refusal` is why this rank cannot take the call, if it cannot. Its symbols are solved otherwise.
  SDFGXX_COMPACT void open(array_state* arrays, std::exception_ptr refusal) {
    arrays_ = arrays;
    try {
      for (group& own : groups)
        if (!refusal) own.fields.measure(g, arrays, own.container, own.member);
    } catch (...) {
      refusal = std::current_exception();
    }
    const std::string wrong = opening(g, arrays, groups, fingerprint_).hold(refusal != nullptr);
    if (refusal) std::rethrow_exception(refusal);
    if (!wrong.empty()) refuse({wrong});
    for (group& own : groups) {
      own.votes = own.votes || may_fail_ || (has_peers_ && own.way->can_alert());
      if (own.votes) own.way->listen();
    }
  }

  SDFGXX_COMPACT void close() {
    for (group& own : groups) {
      if (!own.votes && !has_peers_) continue;
      cells->settle();
      own.vote(g, 0, own.balance + own.way->imbalance(), nullptr);
      own.is_open = false;
    }
  }

  // After any failure since open().
  SDFGXX_COLD void recover() {
    const auto is_unaware = [&](const group& own) {
      return own.is_open && !own.has_failed && (own.votes || has_peers_);
    };
    for (parcel& own : parcels_) own.is_open = false;
    in_flight_ = 0;
    for (group& own : groups) {
      if (!is_unaware(own)) continue;
      own.way->alert();
      own.begin_ballot(own.failure());
    }
    for (group& own : groups)
      if (is_unaware(own)) own.way->finish_sum();
    for (group& own : groups)
      if (own.is_open) own.way->recover(own.votes || has_peers_);
  }

  SDFGXX_COMPACT void perform(id s, const int64_t* words) override {
    const statement& own = g.statements[s];
    group& ranks = group_of(own.container);
    parcel& made = parcels_[own.other];
    cells->taken = ranks.way->takes();
    const dispatch m{g, arrays_, *cells, watcher, ranks.member, s, made};
    if (own.sends == message::wait) return made.is_open ? wait(m, ranks) : void();
    if (own.sends == message::outdate || own.sends == message::assume_fresh) return ranks.fields.mark(m);
    order(own, own.sends != message::exchange);
    if (own.sends == message::restore_corners) return made.unpack(*cells);
    made.clear();
    if (own.sends == message::keep_corners) return ranks.fields.keep_corners(m);
    // A rank that has failed could not call the others back from this one.
    if (own.sends == message::exchange && ranks.votes && !ranks.way->can_alert()) vote(m, ranks, 1, 0);
    own.sends == message::exchange ? ranks.fields.exchange(m, words) : pack(m, ranks, words);
    start(m, ranks);
  }

  void poll() override {
    for (group& own : groups) own.way->poll();
  }

 private:
  SDFGXX_COLD void survey(id first) {
    for (id s = first; s != 0; s = g.statements[s].next) {
      const statement& own = g.statements[s];
      const bool is_users = own.kind == act::call && own.sends == message::none;
      may_fail_ = may_fail_ || own.kind == act::check || is_users || own.sends == message::alltoallv;
      has_peers_ = has_peers_ || is_between_peers(own.sends);
      survey(own.body);
      survey(own.otherwise);
    }
  }

  void order(const statement& own, bool may_write) const {
    for (id rest = own.value; rest != 0; rest = g.nodes[rest].b) {
      const call_buffer buffer = call_buffer::of(g.nodes[g.nodes[rest].a]);
      cells->name(buffer.container, buffer.is_written && may_write);
    }
    cells->order();
  }

  SDFGXX_COMPACT void pack(const dispatch& m, group& ranks, const int64_t* words) {
    packer packed(m, words);
    packed.pack(counts_);
    if (!is_collective(m.own().sends)) {
      ranks.balance += packed.balance;
    } else if (ranks.votes) {
      vote(m, ranks, packed.signature, packed.balance);
    }
  }

  void vote(const dispatch& m, group& ranks, uint64_t signature, uint64_t pairs) const {
    cells->settle();
    ranks.vote(g, signature, pairs, &m.own());
  }

  // MPI's blocking collectives are the faster, but match no others. Ranks that do not vote are at the same statement.
  SDFGXX_COMPACT void start(const dispatch& m, group& ranks) {
    const statement &own = m.own(), &next = g.statements[own.next];
    m.made.is_open = true;
    if (m.made.operations.empty()) return;
    const bool blocks = !ranks.votes && next.sends == message::wait && next.other == own.other;
    cells->hand_over();
    ranks.way->start(own.other, {m.made.operations.begin(), m.made.operations.end()}, blocks, cells->stream());
    ++in_flight_;
  }

  SDFGXX_COMPACT void wait(const dispatch& m, group& ranks) {
    m.made.is_open = false;
    if (m.made.operations.empty() && m.made.arriving.empty()) return;
    if (!m.made.operations.empty()) {
      --in_flight_;
      try {
        ranks.way->wait(m.own().other, cells->stream());
      } catch (const error& failure) {
        throw error(join({failure.what(), " (", text_of(m.own().where), ")"}));
      }
    }
    order(m.own(), true);
    m.made.unpack(*cells);
  }

  const sdfg_view& g;
  uint64_t fingerprint_;
  const array_state* arrays_ = nullptr;
  list<parcel> parcels_;  // By request.
  list<int64_t> counts_;
  bool may_fail_, has_peers_ = false;
};

}  // namespace sdfgxx::detail
