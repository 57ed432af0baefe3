// Gives each message flat buffers of its own. What arrives lands in an array of the outermost list, from which a tape
// can keep it, so that no message is ever sent twice.
#pragma once

#include "sdfgxx/passes/gradient/normal_form/exchanges.hpp"
#include "sdfgxx/passes/gradient/reverse_messages.hpp"

namespace sdfgxx::detail {

class message_stager {
 public:
  constexpr explicit message_stager(sdfg& graph) : g(graph), outermost_(graph, 0, {}) {}

  constexpr id run() {
    outermost_.adopt(stage_list(g.body, 0));
    return outermost_.close();
  }

 private:
  struct flight {
    statement written, staged;
    region_of<id> destination;
    list<id> buffers;
    op fold = op::none;  // How the ranks' terms combine, if that is left to each.
    bool is_over = false;
  };

  constexpr id stage_list(id first, int depth) {
    builder code(g, depth, {});
    list<flight> flights;
    for (const id s : g.members(first)) {
      const statement own = g.at(s);
      code.move_to(own.where);
      outermost_.move_to(own.where);
      if (own.sends == message::exchange) {
        for (const face_transfer& face : transfers_of(g, own)) transfer(code, own, face);
      } else if (is_start(own.sends)) {
        flights.push(start(code, own));
        open_.push(own.other);
      } else if (own.sends == message::wait) {
        wait(code, s, flights);
      } else if (own.sends == message::none) {
        g.change_lists(s, [&](id inner) { return stage_list(inner, depth + (own.is_loop() ? 1 : 0)); });
        g.at(s).next = 0;
        code.adopt(s);
      }
    }
    return code.close();
  }

  constexpr flight start(builder& code, const statement& own) {
    const list<call_buffer> buffers = buffers_of(g, own);
    list<region_of<id>> views;
    for (int i = 0; i < buffers.size(); ++i) views.push(view_in(g, own, i));
    return start(code, own, views);
  }

  constexpr flight start(builder& code, const statement& own, const list<region_of<id>>& views) {
    flight made{own, {}, {}, {}};
    message kind = own.sends;
    id first = g.item(own.index, 0), second = g.item(own.index, 1);
    const bool receives = !views.empty() && kind != message::send;
    if (reduces(kind) && !is_integer(g.containers[views[0].container].type) &&
        !g.is_constant(second, static_cast<int>(op::add))) {
      made.fold = static_cast<op>(g[second].immediate);
      kind = kind == message::reduce_scatter ? message::alltoall : message::allgather;
      first = second = 0;
    }
    if (receives) {
      made.destination = views[0];
      const id cells = product_of(g, cells_of(g, views[0]), made.fold != op::none ? ranks(own) : g.integer(1));
      if (g[cells].data || g[cells].levels != 0) g.report(fault::message_in_gradient, own.where);
      made.buffers.push(declare_flat(outermost_, views[0], cells));
    }
    for (int i = receives ? 1 : 0; i < views.size(); ++i) {
      made.buffers.push(declare_flat(code, views[i], cells_of(g, views[i])));
      pack(code, made.buffers.back(), views[i]);
    }
    if (kind == message::broadcast) code.when(is_root(own), [&] { pack(code, made.buffers[0], views[0]); });
    made.staged = flat_message(g, own.container, kind, made.buffers, first, second);
    code.add(made.staged);
    return made;
  }

  constexpr void transfer(builder& code, statement own, const face_transfer& face) {
    own.sends = message::sendrecv;
    own.index = g.prepend(face.source, g.prepend(face.destination, 0));
    const region_of<id> views[] = {face.ghosts, face.own_cells};
    flight made = start(code, own, {views, 2});
    finish(code, made);
  }

  // Adjoints start in the reverse order of the waits, and match in that order. So it must be that of the starts.
  constexpr void wait(builder& code, id s, list<flight>& flights) {
    int own = 0;
    while (own < flights.size() && flights[own].written.other != g.at(s).other) ++own;
    if (own == flights.size() && open_.contains(g.at(s).other)) g.report(fault::message_in_gradient, g.at(s).where);
    if (own == flights.size() || flights[own].is_over) return;
    for (int earlier = 0; earlier < own; ++earlier) {
      if (flights[earlier].is_over || !may_be_confused(flights[earlier].written, flights[own].written)) continue;
      id next = g.at(s).next;
      while (g.at(next).sends == message::wait && g.at(next).other != flights[earlier].written.other)
        next = g.at(next).next;
      if (g.at(next).sends != message::wait) g.report(fault::message_in_gradient, g.at(s).where);
      finish(code, flights[earlier]);
    }
    finish(code, flights[own]);
  }

  constexpr bool may_be_confused(const statement& a, const statement& b) const {
    const auto differ = [&](int word) {
      const id x = g.item(a.index, word), y = g.item(b.index, word);
      return x != y && differ_by_constant(g, x, y);
    };
    const bool is_opposite = (a.sends == message::send && b.sends == message::receive) ||
                             (a.sends == message::receive && b.sends == message::send);
    const bool may_match = a.sends == b.sends ? !differ(0) && !differ(1) : b.sends == message::sendrecv && !is_opposite;
    return a.container == b.container && may_match;
  }

  constexpr void finish(builder& code, flight& own) {
    own.is_over = true;
    for (id& request : open_) request = request == own.written.other ? 0 : request;
    code.add(wait_for(own.staged));
    if (own.destination.container == 0) return;
    const message kind = own.written.sends;
    const id has_source = is_at_most(g, g.integer(0), g.item(own.written.index, 0));
    const id length = kind == message::alltoallv ? total_of(code, own.buffers[2]) : 0;
    code.when(kind == message::reduce  ? is_root(own.written)
              : is_between_peers(kind) ? has_source
                                       : g.truth(true),
              [&] {
                for_each_in_view(g, code, own.destination, [&](id cell, id position) {
                  code.when(length != 0 ? is_less(g, position, length) : g.truth(true),
                            [&] { code.store(own.destination.container, cell, arrived(code, own, position)); });
                });
              });
  }

  constexpr id arrived(builder& code, const flight& own, id position) {
    if (own.fold == op::none) return code.read(own.buffers[0], g.prepend(position, 0));
    const id pile = code.variable(identity_of(g, operator_for(g, own.fold, g.containers[own.buffers[0]].type)));
    code.loop(act::map, ranks(own.written), [&](id rank) {
      const id at = sum_of(g, product_of(g, rank, cells_of(g, own.destination)), position);
      code.accumulate(pile, 0, code.read(own.buffers[0], g.prepend(at, 0)), own.fold);
    });
    return code.read(pile);
  }

  constexpr id total_of(builder& code, id counts) {
    const id total = code.variable(g.integer(0));
    for_each_cell(g, code, counts, [&](id index) { code.accumulate(total, 0, code.read(counts, index)); });
    return code.read(total);
  }

  constexpr id declare_flat(builder& code, const region_of<id>& view, id cells) {
    return code.declare(g.containers[view.container].type, g.containers[view.container].name,
                        g.prepend(at_least(g, cells, 0), 0));
  }

  constexpr void pack(builder& code, id flat, const region_of<id>& view) {
    for_each_in_view(g, code, view, [&](id cell, id position) {
      code.store(flat, g.prepend(position, 0), read_blindly(g, code, view.container, cell));
    });
  }

  constexpr id ranks(const statement& s) { return g.parameter(size_symbol(s.container)); }
  constexpr id is_root(const statement& s) {
    return is_equal(g, g.parameter(rank_symbol(s.container)), g.item(s.index, 0));
  }

  sdfg& g;
  builder outermost_;
  list<id> open_;  // Requests of the lists around.
};

constexpr void stage_messages(sdfg& g) {
  for (container& c : g.containers) c.travels = false;
  g.body = message_stager(g).run();
}

}  // namespace sdfgxx::detail
