// What fused, what did not and why, and what is left, as text.
#pragma once

#include <string>
#include <unordered_set>

#include "sdfgxx/driver/stats.hpp"
#include "sdfgxx/inspect/wording.hpp"

namespace sdfgxx {
namespace detail {

class explanation {
 public:
  explicit explanation(const sdfg& graph) : g(graph) {
    const statistics counts = statistics_of(g);
    text_ = join({"kernels: ", counts.kernels, ", transients: ", counts.transients, ", states: ", counts.states, "\n"});
    for (const note& made : g.notes)
      if (!is_refusal(made.kind)) add("Done", describe_change(g, made));
    for (const note& refusal : g.notes)
      if (is_refusal(refusal.kind) && !is_overtaken(refusal)) add("Not fused", describe_refusal(refusal));
    add_stored(g.body);
    add_states();
  }

  const std::string& text() const { return text_; }

 private:
  // Passes decide range by range, so one decision can come several times.
  void add(const char* heading, const std::string& line) {
    if (!said_.insert(line).second) return;
    if (said_.insert(heading).second) text_ += join({heading, ":\n"});
    text_ += join({"  ", line, "\n"});
  }

  // A later pass got there another way.
  bool is_overtaken(const note& refusal) const {
    for (const note* later = &refusal + 1; later != g.notes.end(); ++later) {
      if (later->kind == verdict::merged && later->first == refusal.first && later->second == refusal.second)
        return true;
      if (later->kind == verdict::contracted && later->container == refusal.container && later->figure == 0)
        return true;
    }
    return false;
  }

  std::string describe_refusal(const note& refusal) const {
    const statement& first = g.at(refusal.first);
    const char* const part = g.level_of(first.value) > 0 && is_inner_range(refusal.first) ? "inner ranges of " : "";
    return join({part, describe_statement(g, refusal.first), " and ", describe_statement(g, refusal.second), ": ",
                 reason_for(g, refusal)});
  }

  bool is_inner_range(id map) const {
    for (const note& made : g.notes)
      if (made.kind == verdict::merged && made.first != map && g.tree(made.first).contains(map)) return true;
    return false;
  }

  void add_stored(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement& own = g.at(s);
      const container& declared = g.containers[own.container];
      if (own.kind == act::declare && declared.kind == role::transient && declared.rank > 0)
        add("Stored", join({quoted_name(view_of(g), own.container), " from ", short_text_of(declared.where)}));
      if (own.kind != act::map) add_stored(own.body);
      add_stored(own.otherwise);
    }
  }

  void add_states() {
    int number = 0;
    for (const state& own : state_cutter(g).cut()) {
      std::string line = join({++number, ". ", describe_boundary(g, own)});
      for (const id s : own.statements) line += join({"\n     ", describe_statement(g, s), describe_lanes(s)});
      add("States", line);
    }
  }

  const char* describe_lanes(id s) const {
    for (const id inner : g.tree(s))
      if (g.at(inner).vector) return ", vectorised";
    return "";
  }

  const sdfg& g;
  std::string text_;
  std::unordered_set<std::string> said_;
};

}  // namespace detail

// For people: the wording may change. sx::stats has the figures for programs.
template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
std::string explain() {
  if constexpr (detail::is_sound<Program, Target, Options>) {
    return detail::explanation(detail::outcome<detail::final_stage<Program, Target, Options>>().thaw()).text();
  } else {
    return {};
  }
}

}  // namespace sdfgxx
