// Turns one of the program's messages into operations on packed cells. A buffer is copied only if it has to be.
#pragma once

#include "sdfgxx/runtime/communication/parcel.hpp"

namespace sdfgxx::detail {

class packer {
 public:
  uint64_t signature = 0;  // The same on all ranks, for a collective.
  uint64_t balance = 0;    // Adds up to zero over the ranks, for matching sends and receives.

  SDFGXX_COMPACT packer(const dispatch& message, const int64_t* words)
      : m(message), first_(words[0]), second_(words[1]) {
    words += header_words;
    region* view = views_;
    for (id rest = m.own().value; rest != 0; rest = m.g.nodes[rest].b, ++view) {
      view->container = call_buffer::of(m.g.nodes[m.g.nodes[rest].a]).container;
      view->rank = static_cast<int>(*words++);
      view->read(words, m.g.containers[view->container].rank);
    }
  }

  // `counts` is scratch.
  SDFGXX_COMPACT void pack(list<int64_t>& counts) {
    const message kind = m.own().sends;
    if (reduces(kind)) return reduce(kind);
    if (kind == message::alltoallv) return deal_unevenly(counts);
    if (is_between_peers(kind)) return pass(kind);
    operation made{kind};
    if (kind == message::broadcast) {
      made.peer = static_cast<int>(first_);
      const bool is_root = made.peer == m.member.rank;
      const strided_cells cells = m.touch(views_[0], !is_root);
      made.from = made.to = is_root ? outgoing(cells, false) : incoming(cells, false);
      made.count = static_cast<int64_t>(bytes_in(cells));
    } else if (kind != message::barrier) {
      const strided_cells from = m.touch(views_[1], false), to = m.touch(views_[0], true);
      made.from = outgoing(from, overlap(to, from));
      made.to = incoming(to, false);
      made.count = static_cast<int64_t>(bytes_in(to)) / m.member.size;
    }
    add_collective(made);
  }

 private:
  static bool overlap(const strided_cells& a, const strided_cells& b) { return shares_cells(a, b) != sharing::none; }
  bool is_lent(const strided_cells& cells) const { return m.cells.lends() && !m.own().keeps_copy && is_packed(cells); }

  void* outgoing(const strided_cells& cells, bool must_copy) const {
    if (is_lent(cells) && !must_copy) return cells.data;
    void* const room = m.outgoing_room(bytes_in(cells));
    m.pack(room, cells);
    return room;
  }

  void* incoming(const strided_cells& cells, bool must_copy) const {
    if (is_lent(cells) && !must_copy) return cells.data;
    return m.made.arriving[m.made.arriving.push({cells, m.incoming_room(bytes_in(cells))})].packed;
  }

  void add_collective(const operation& made) {
    signature =
        hash_of({int(made.kind), made.count, made.peer, int(m.g.containers[views_[0].container].type), int(made.how)});
    if (made.count != 0 || made.kind == message::barrier) m.made.operations.push(made);
  }

  SDFGXX_COMPACT void reduce(message kind) {
    const scalar type = m.g.containers[views_[0].container].type;
    operation made{
        .kind = kind, .peer = static_cast<int>(first_), .type = part_of(type), .how = static_cast<op>(second_)};
    const bool receives = kind != message::reduce || made.peer == m.member.rank;
    const bool has_keys = is_real(type) && (made.how == op::min || made.how == op::max) && m.cells.compares_keys();
    const strided_cells from = m.touch(views_[1], false);
    const strided_cells to = receives ? m.touch(views_[0], true) : locate(m.g, m.arrays, views_[0]);
    const bool is_in_place = kind != message::reduce_scatter && to.data == from.data && is_packed(to);
    void* const terms = outgoing(from, has_keys || (receives && !is_in_place && overlap(to, from)));
    made.from = terms;
    made.to = receives ? incoming(to, has_keys) : nullptr;
    made.count = static_cast<int64_t>(bytes_in(to)) / bytes_of(made.type);
    if (has_keys) {
      m.made.keyed = made;
      if (made.count != 0) m.cells.turn_keys(terms, made, count_of(from), true);
      made.type = type == scalar::f32 ? scalar::i32 : scalar::i64;
    }
    add_collective(made);
  }

  void add_send(const void* from, int64_t bytes, int64_t peer, int64_t tag) {
    m.made.operations.push({message::send, nullptr, from, bytes, static_cast<int>(peer), static_cast<int>(tag)});
    balance += hash_of({m.member.rank, peer, tag, bytes, int(m.g.containers[views_[0].container].type)});
  }

  void add_receive(void* to, int64_t bytes, int64_t peer, int64_t tag) {
    m.made.operations.push({message::receive, to, nullptr, bytes, static_cast<int>(peer), static_cast<int>(tag)});
    balance -= hash_of({peer, m.member.rank, tag, bytes, int(m.g.containers[views_[0].container].type)});
  }

  SDFGXX_COMPACT void pass(message kind) {
    const bool does_both = kind == message::sendrecv;
    const int64_t source = kind == message::send ? -1 : first_, tag = does_both ? 0 : second_;
    const int64_t destination = does_both ? second_ : kind == message::send ? first_ : -1;
    strided_cells from{}, to{};
    if (destination >= 0) from = m.touch(views_[does_both ? 1 : 0], false);
    if (source >= 0) {
      to = m.touch(views_[0], true);
      add_receive(incoming(to, false), static_cast<int64_t>(bytes_in(to)), source, tag);
    }
    if (destination >= 0)
      add_send(outgoing(from, source >= 0 && overlap(to, from)), static_cast<int64_t>(bytes_in(from)), destination,
               tag);
  }

  // Returns their sum.
  int64_t fetch_counts(int64_t* into, const region& counts, const region& buffer) const {
    const strided_cells cells = m.touch(counts, false);
    m.cells.fetch(packed_at(cells, into), cells);
    const int64_t room = count_of(locate(m.g, m.arrays, buffer));
    int64_t total = 0;
    for (int rank = 0; rank < m.member.size; total += into[rank++])
      if (into[rank] < 0 || into[rank] > room - total)
        refuse({"alltoallv has the count ", into[rank], " for rank ", rank, ", where ", room - total, " cells of ",
                quoted_name(m.g, buffer.container), " are left (", text_of(m.own().where), ")"});
    return total;
  }

  SDFGXX_COMPACT void deal_unevenly(list<int64_t>& counts) {
    const int ranks = m.member.size;
    grow_to(counts, 2 * ranks);
    const int64_t received = fetch_counts(counts.begin(), views_[2], views_[0]);
    const int64_t sent = fetch_counts(counts.begin() + ranks, views_[3], views_[1]);
    strided_cells from = locate(m.g, m.arrays, views_[1]);
    if (sent == count_of(from)) from = m.touch(views_[1], false);
    const strided_cells to = m.touch(views_[0], true);
    void *next_out = outgoing(from, overlap(to, from)), *next_in = incoming(to, false);
    if (next_in != to.data && received < count_of(to)) m.pack(next_in, to);
    for (int rank = 0; rank < ranks; ++rank) {
      if (counts[rank] != 0) add_receive(next_in, counts[rank] * to.cell_bytes, rank, alltoallv_tag);
      if (counts[ranks + rank] != 0) add_send(next_out, counts[ranks + rank] * to.cell_bytes, rank, alltoallv_tag);
      next_in = cell_address(next_in, counts[rank], to.cell_bytes);
      next_out = cell_address(next_out, counts[ranks + rank], to.cell_bytes);
    }
    signature = hash_of({int(message::alltoallv)});
  }

  const dispatch& m;
  int64_t first_, second_;
  region views_[4];
};

}  // namespace sdfgxx::detail
