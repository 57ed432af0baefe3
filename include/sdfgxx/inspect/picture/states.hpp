// Draws a whole graph: its states, in the frames of the control flow between them.
#pragma once

#include <utility>

#include "sdfgxx/analysis/states.hpp"
#include "sdfgxx/inspect/picture/dataflow.hpp"

namespace sdfgxx::detail::show {

class state_artist : dataflow_artist {
 public:
  SDFGXX_COLD explicit state_artist(sdfg& graph) : dataflow_artist(graph), states_(state_cutter(graph).cut()) {
    for (int i = 0; i < states_.size(); ++i)
      if (!states_[i].statements.empty()) opens_.set(states_[i].statements[0], i + 1);
  }

  SDFGXX_COLD figure draw_program() {
    figure program = draw_sequence(g.body, {}, 0);
    if (program.parts.empty()) program.add({shape::state, {"nothing to do"}});
    return program;
  }

 private:
  SDFGXX_COLD figure draw_sequence(id first, figure into, int depth) {
    bool falls_through = false;
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.before_time_tiles(s);
      const bool is_control = (own.kind >= act::label || own.kind == act::bind || own.kind == act::swap) &&
                              own.kind != act::map && own.heads != purpose::library;
      if (!is_control && opens_[s] == 0) continue;
      const int part = into.add(!is_control              ? draw_state(opens_[s], depth)
                                : own.kind < act::branch ? draw_action(s)
                                                         : draw_control(s, depth));
      if (falls_through) into.arrows.push_back({part - 1, part, {}, flow::control});
      falls_through = own.kind != act::jump;
    }
    return into;
  }

  SDFGXX_COLD figure draw_state(int number, int depth) {
    const state& own = states_[number - 1];
    const bool has_cause = own.reason > boundary::control_flow;
    const std::string cause = has_cause ? ": " + printable(string_of(describe_boundary(g, own))) : "";
    figure frame{shape::state, {shortened(join({"state ", number, cause}), widest)}};
    draw_flow(ids_of(own.statements), frame, depth);
    return frame;
  }

  SDFGXX_COLD figure draw_control(id s, int depth) {
    const statement own = g.before_time_tiles(s);
    figure frame{shape::control, heading_of(&g.at(s) == &g.before_time_tiles(s) ? s : g.at(s).other), own.where};
    if (&g.at(s) != &g.before_time_tiles(s)) frame.lines.emplace_back("tiled in time");
    if (own.otherwise == 0) return draw_sequence(own.body, std::move(frame), depth + (own.is_loop() ? 1 : 0));
    frame.add(draw_sequence(own.body, {shape::control, {"then"}, own.where}, depth));
    frame.add(draw_sequence(own.otherwise, {shape::control, {"else"}, own.where}, depth));
    return frame;
  }

  list<state> states_;
  id_map opens_;  // The number of the state that a statement is the first of.
};

}  // namespace sdfgxx::detail::show
