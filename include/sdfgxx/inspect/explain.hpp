// What fused, what did not and why, and what is left, as text.
#pragma once

#include <string>

#include "sdfgxx/driver/stats.hpp"
#include "sdfgxx/inspect/hints.hpp"

namespace sdfgxx {
namespace detail {

class explainer {
 public:
  constexpr explicit explainer(const sdfg& graph) : g(graph) {}

  constexpr text explain() {
    const statistics counts = statistics_of(g);
    report_.add(
        text("kernels: ", counts.kernels, ", transients: ", counts.transients, ", states: ", counts.states, "\n"));
    heading_ = "Done:\n";
    for (int i = 0; i < g.notes.size(); ++i)
      if (!is_refusal(g.notes[i].kind) && !is_repeated(i)) add_line(describe_change(g, g.notes[i]));
    heading_ = "Not fused:\n";
    for (int i = 0; i < g.notes.size(); ++i)
      if (is_about_fusion(g.notes[i]) && !is_repeated(i) && !is_overtaken(i)) add_refusal(i);
    heading_ = "Not swept column by column:\n";
    for (int i = 0; i < g.notes.size(); ++i)
      if (g.notes[i].kind == verdict::stays_outside && !is_repeated(i))
        add_line(text(describe_statement(g, g.notes[i].first), ": ", reason_to_stay_outside(g, g.notes[i])));
    heading_ = "Not tiled in time:\n";
    for (const note& refusal : g.notes)
      if (refusal.figure == untiled_loop)
        add_line(text(describe_statement(g, refusal.first), ": ", reason_not_to_tile(g, refusal)));
    heading_ = "Hints not honoured:\n";
    const hint_auditor audit(g);
    for (const text& complaint : audit.complaints) add_line(complaint);
    heading_ = "Stored:\n";
    add_stored(g.body);
    heading_ = "States:\n";
    add_states();
    return report_;
  }

 private:
  constexpr void add_line(const text& line) {
    report_.add(text(heading_, "  ", line, "\n"));
    heading_ = "";
  }

  static constexpr bool is_about_fusion(const note& made) {
    return is_refusal(made.kind) && made.figure != untiled_loop && made.kind != verdict::stays_outside;
  }

  constexpr bool have_same_lines(const note& a, const note& b) const {
    return g.at(a.first).where.line == g.at(b.first).where.line &&
           g.at(a.second).where.line == g.at(b.second).where.line;
  }

  // Passes decide range by range, and a subprogram may be called many times.
  constexpr bool is_repeated(int position) const {
    const note& own = g.notes[position];
    for (const note* earlier = g.notes.begin(); earlier != &own; ++earlier) {
      if (earlier->kind != own.kind || !have_same_lines(*earlier, own)) continue;
      if (own.kind == verdict::merged || earlier->container == own.container) return true;
    }
    return false;
  }

  constexpr bool is_about_dead_code(const note& refusal) const {
    const list<id> live = g.everything(g.body);
    if (refusal.container == 0) return !live.contains(refusal.first) && !live.contains(refusal.second);
    for (const id s : live)
      if (g.at(s).container == refusal.container) return false;
    return true;
  }

  // A later pass got there another way.
  constexpr bool is_overtaken(int position) const {
    const note& refusal = g.notes[position];
    if (g.has_products && is_about_dead_code(refusal)) return true;
    for (const note& other : g.notes)
      if (other.kind == verdict::windowed && other.container == refusal.container) return true;
    for (const note* later = &refusal + 1; later != g.notes.end(); ++later) {
      if (later->kind == verdict::merged && later->first == refusal.first && later->second == refusal.second)
        return true;
      if (later->kind == verdict::contracted && later->container == refusal.container && later->figure == 0)
        return true;
    }
    return false;
  }

  constexpr void add_refusal(int position) {
    const note& refusal = g.notes[position];
    const char* part = "";
    for (const note& other : g.notes)
      if (other.kind == verdict::merged && have_same_lines(other, refusal) &&
          g.level_of(g.at(other.first).value) < g.level_of(g.at(refusal.first).value))
        part = "inner ranges of ";
    add_line(text(part, describe_statement(g, refusal.first), " and ", describe_statement(g, refusal.second), ": ",
                  reason_for(g, refusal)));
  }

  constexpr void add_stored(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement& own = g.at(s);
      const container& declared = g.containers[own.container];
      if (own.kind == act::declare && declared.kind == role::transient && declared.rank > 0)
        add_line(text(describe_container(g, own.container), " from ", describe_place(declared.where)));
      if (own.kind != act::map) add_stored(own.body);
      add_stored(own.otherwise);
    }
  }

  constexpr void add_states() {
    int number = 0;
    for (const state& own : state_cutter(g).cut()) {
      add_line(text(++number, ". ", describe_boundary(g, own)));
      for (const id s : own.statements) add_line(text("   ", describe_statement(g, s), describe_lanes(s)));
    }
  }

  constexpr const char* describe_lanes(id s) const {
    for (const id inner : g.tree(s))
      if (g.at(inner).vector) return ", vectorised";
    for (const id copy : g.everything(g.body))  // Of a sweep that is tiled in time.
      if (g.at(copy).vector && g.at(copy).where.line == g.at(s).where.line && g.has_ordered_loops)
        return ", vectorised";
    return "";
  }

  const sdfg& g;
  text report_;
  const char* heading_ = "";  // It waits for the first line under it.
};

template <stage Graph>
struct explanation_stage {
  template <frozen_text_size Room>
  using frozen = frozen_text<Room>;

  static constexpr frozen_text_size guess() { return {.letters = 1024 + 128 * outcome<Graph>().notes.size}; }
  static constexpr text make() {
    const sdfg g = outcome<Graph>().thaw();
    return explainer(g).explain();
  }
};

}  // namespace detail

inline namespace SDFGXX_BUILD {

// For people: the wording may change. sx::stats has the figures for programs.
template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
std::string explain() {
  if constexpr (detail::is_sound<Program, Target, Options>) {
    return detail::outcome<detail::explanation_stage<detail::final_stage<Program, Target, Options>>>().items;
  } else {
    return {};
  }
}

}  // namespace SDFGXX_BUILD

}  // namespace sdfgxx
