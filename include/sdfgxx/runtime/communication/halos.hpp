// Knows which ghost cells of a grid's fields are fresh, and packs what an exchange lacks: one message for each
// neighbour. All ranks keep the same books, so each knows what the others will send.
#pragma once

#include "sdfgxx/runtime/communication/blocks.hpp"
#include "sdfgxx/runtime/communication/parcel.hpp"

namespace sdfgxx::detail {

class halos {
 public:
  list<field_block> blocks;

  SDFGXX_COMPACT void measure(const sdfg_view& g, const array_state* arrays, id grid, const membership& member) {
    blocks.truncate(0);
    for (id s = g.openings; s != 0; s = g.statements[s].next) {
      if (g.statements[s].sends != message::distribute || g.statements[s].container != grid) continue;
      blocks[blocks.push({})].measure(g, arrays, field_in(g.nodes, g.statements[s]));
      blocks.back().check_thickness(g, member);
    }
    ways_.truncate(0);
    for (int number = 0; !blocks.empty() && number < heading::count(member.axes); ++number) {
      const heading way(number, member);
      if (way.sides.bytes != 0 && (way.source >= 0 || way.destination >= 0)) ways_.push(way);
    }
  }

  SDFGXX_COMPACT void exchange(const dispatch& m, const int64_t* words) {
    const int edge_layers = static_cast<int>(words[0]);
    words += header_words;
    clear();
    for_each_block(m, [&](field_block* block) {
      const int64_t is_outdated = *words++, count = *words++;
      if (block != nullptr && is_outdated != 0 && !is_listed(block)) set_fresh(*block, {});
      if (block != nullptr) add_stale_parts(m, *block, {words, static_cast<std::size_t>(count)}, edge_layers);
      words += count;
    });
    void* const incoming = m.incoming_room(bytes_of_all(arriving_));
    add_operations(m, arriving_, incoming, message::receive);
    add_operations(m, leaving_, m.outgoing_room(bytes_of_all(leaving_)), message::send, incoming);
  }

  SDFGXX_COMPACT void mark(const dispatch& m) {
    const bool is_fresh = m.own().sends == message::assume_fresh;
    for_each_block(m, [&](field_block* block) {
      if (block != nullptr) set_fresh(*block, is_fresh ? block->all_layers() : ghost_depths{});
    });
  }

  // Sweeps over ghost cells need the neighbours' boundary there, but the rank's own must be left as it is.
  SDFGXX_COMPACT void keep_corners(const dispatch& m) {
    clear();
    bool has_edges = false;
    for (int axis = 0; axis < m.member.axes; ++axis)
      has_edges = has_edges || (!m.member.periodic[axis] && m.member.axes > 1);
    for_each_block(m, [&](field_block* block) {
      if (block == nullptr || !has_edges) return;
      set_fresh(*block, {});
      for (int number = 0; number < heading::count(block->axes); ++number) {
        const heading way(number, m.member);
        if (is_borrowed(m.member, way))
          arriving_.push({locate(m.g, m.arrays, block->cells(m.member, way, block->all_layers(), 0, true))});
      }
    });
    void* next = m.incoming_room(bytes_of_all(arriving_));
    for (const part& own : arriving_) {
      m.pack(next, own.cells);
      m.made.arriving.push({own.cells, next});
      next = cell_address(next, padded_bytes(own), 1);
    }
  }

 private:
  struct part {
    strided_cells cells;
    int peer = 0;
  };

  // Fields of any type can then follow each other.
  static int64_t padded_bytes(const part& own) { return (static_cast<int64_t>(bytes_in(own.cells)) + 15) / 16 * 16; }

  static std::size_t bytes_of_all(const list<part>& parts) {
    int64_t total = 0;
    for (const part& own : parts) total += padded_bytes(own);
    return static_cast<std::size_t>(total);
  }

  static bool is_borrowed(const membership& member, const heading& way) {
    bool has_edge = false, has_neighbour = false;
    for (int axis = 0; axis < member.axes; ++axis)
      if (way.side[axis] != 0) (member.neighbour(axis, way.side[axis]) < 0 ? has_edge : has_neighbour) = true;
    return has_edge && has_neighbour;
  }

  void set_fresh(field_block& block, ghost_depths depths) const {
    for (int number = 0; number < ways_.size(); ++number) block.fresh[number] = depths.part_on(ways_[number].sides);
  }

  void clear() {
    leaving_.truncate(0);
    arriving_.truncate(0);
    listed_.truncate(0);
  }

  // Two references may stand for one field.
  bool is_listed(const field_block* block) const { return listed_.contains(block); }

  // A reference that is unbound stands for no block.
  template <callable<field_block*> Visit>
  void for_each_block(const dispatch& m, const Visit& visit) {
    for (id rest = m.own().value; rest != 0; rest = m.g.nodes[rest].b) {
      const id c = call_buffer::of(m.g.nodes[m.g.nodes[rest].a]).container;
      const container& named = m.g.containers[c];
      const bool is_bound = named.kind == role::reference && m.arrays[c].bound != binding::unbound;
      field_block* found = nullptr;
      for (field_block& own : blocks)
        if (own.container == c || (is_bound && m.g.containers[own.container].group == named.group &&
                                   m.arrays[own.container].data == m.arrays[c].data))
          found = &own;
      visit(found);
    }
  }

  SDFGXX_COMPACT void add_stale_parts(const dispatch& m, field_block& block, std::span<const int64_t> wanted,
                                      int edge_layers) {
    listed_.push(&block);
    for (int number = 0; number < ways_.size(); ++number) {
      const heading& way = ways_[number];
      ghost_depths depths = block.fresh[number];
      for (const int64_t bytes : wanted) depths.raise(ghost_depths{bytes}.part_on(way.sides));
      if (depths.bytes == block.fresh[number].bytes) continue;
      block.fresh[number] = depths;
      if (way.source >= 0)
        arriving_.push({m.touch(block.cells(m.member, way, depths, edge_layers, true), true), way.source});
      if (way.destination >= 0)
        leaving_.push({locate(m.g, m.arrays, block.cells(m.member, way, depths, edge_layers, false)), way.destination});
    }
  }

  // A rank that is its own neighbour comes first, and packs straight into the place that it will unpack from.
  SDFGXX_COMPACT static void add_operations(const dispatch& m, list<part>& parts, void* next, message kind,
                                            void* own_room = nullptr) {
    for (int first = -1; first < parts.size(); ++first) {
      const int peer = first < 0 ? m.member.rank : parts[first].peer;
      void* const begin = first < 0 && kind == message::send ? own_room : next;
      int64_t bytes = 0;
      for (part& own : parts) {
        if (own.peer != peer || peer < 0) continue;
        const int64_t grain = own.cells.cell_bytes;
        bytes = (bytes + grain - 1) / grain * grain;
        void* const place = cell_address(begin, bytes, 1);
        kind == message::send ? m.pack(place, own.cells) : void(m.made.arriving.push({own.cells, place}));
        bytes += static_cast<int64_t>(bytes_in(own.cells));
        own.peer = -1;
      }
      if (bytes != 0 && first >= 0) m.made.operations.push({kind, begin, begin, bytes, peer, exchange_tag});
      next = cell_address(next, (bytes + 15) / 16 * 16, 1);
    }
  }

  list<heading> ways_;
  list<part> leaving_, arriving_;
  list<const field_block*> listed_;
};

}  // namespace sdfgxx::detail
