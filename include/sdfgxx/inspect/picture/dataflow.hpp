// Draws the statements of one state or scope: arrays, tasklets and inner scopes, with a memlet on each arrow.
#pragma once

#include <utility>

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/split_row.hpp"
#include "sdfgxx/inspect/code/writer.hpp"
#include "sdfgxx/inspect/picture/figure.hpp"
#include "sdfgxx/inspect/remarks.hpp"
#include "sdfgxx/inspect/steps.hpp"

namespace sdfgxx::detail::show {

class dataflow_artist {
 public:
  SDFGXX_COLD explicit dataflow_artist(sdfg& graph) : g(graph), names_(graph), code_(graph, names_) {
    code_.is_terse = true;
    code_.longest_formula = widest / 2 + 8;
    code_.count_uses(ids_of(g.everything(g.body)));
  }

 protected:
  static constexpr int widest = 60;

  // `depth` loops lie around the statements.
  SDFGXX_COLD void draw_flow(ids statements, figure& into, int depth) {
    canvas on{into, depth};
    std::erase_if(statements, [&](id s) {
      if (g.at(s).kind == act::declare) on.declared.insert(g.at(s).container);
      return g.at(s).kind == act::declare;
    });
    const std::vector<ids> steps = steps_of(g, statements, [&](const statement& write, const statement& next) {
      return !g.containers[write.container].is_variable() && next.kind == act::read;
    });
    for (const ids& step : steps) {
      for (const auto& [c, use] : outer_uses_of(g, step)) on.users[c].push_back(on.steps);
      ++on.steps;
    }
    for (const ids& step : steps) draw_step(step, on);
  }

  SDFGXX_COLD std::string brief(id n) {
    return shortened((g[n].data ? code_.spell(n, 5) : code_.formula(n)).text, widest);
  }

  // A size that would take much room goes by a name.
  SDFGXX_COLD std::string brief_size(id n) {
    if (!g[n].data && count_letters(brief(n)) > widest / 3) code_.give_name(n, "s", {});
    return shortened(brief(n), widest / 2);
  }

  SDFGXX_COLD strings heading_of(id s) {
    const statement& own = g.at(s);
    strings ranges, lines;
    for (const id range : own.kind == act::map ? ids_of(band_of(g, s)) : ids{s}) {
      if (own.kind == act::map || own.kind == act::loop)
        ranges.push_back(join({brief(g.at(range).value), " < ", brief_size(g.count_of(g.at(range).value))}));
      for (const std::string& remark : remarks_on(g, range))
        if (std::find(lines.begin(), lines.end(), remark) == lines.end()) lines.push_back(remark);
    }
    if (!lines.empty()) lines = {listed(lines, "; ")};
    const std::string name = own.is_loop() && own.hint.name != 0 ? shown(own.hint.name) + ": " : "";
    const char* const verb = own.kind == act::map    ? "map "
                             : own.kind == act::loop ? "loop "
                             : own.is_loop()         ? "repeat"
                                                     : "if ";
    const std::string head = join({name, verb, own.kind == act::branch ? brief(own.value) : listed(ranges)});
    lines.insert(lines.begin(), shortened(head, widest + 20));
    return lines;
  }

  SDFGXX_COLD figure draw_action(id s) {
    const statement& own = g.at(s);
    std::string words = string_of(describe_statement(g, s));
    if (own.kind == act::call) words = describe_call(g, names_, own);
    if (own.kind == act::bind) words = join({"bind ", title_of(own.container), " to ", title_of(own.other)});
    if (own.kind == act::swap) words = join({"swap ", title_of(own.container), " and ", title_of(own.other)});
    if (own.kind == act::label) words = join({"label ", s});
    if (own.kind == act::jump) words = join({"go to label ", own.other});
    if (own.kind == act::measure) code_.define(own.result, names_.of(own.container) + ".extent");
    return {shape::action, {shortened(printable(words), widest)}, own.where};
  }

  sdfg& g;

 private:
  // A longer arrow would be hard to follow, so its array is drawn again.
  static constexpr int longest_arrow = 5, most_lines = 12;

  struct source {
    int part = rim, step = 0;
  };

  struct canvas {
    figure& box;
    int depth = 0, steps = 0, step = 0;
    id_set declared{};
    std::map<id, ids> users{};  // The steps that touch each container.
    std::map<id, source> latest{}, givers{};
  };

  SDFGXX_COLD std::string shown(id name) const { return shortened(printable(g.text_of(name)), widest / 2); }
  SDFGXX_COLD std::string title_of(id c) {
    return *g.text_of(g.containers[c].name) != '\0' && !names_.is_count_of_stream(c) ? shown(g.containers[c].name)
                                                                                     : names_.of(c);
  }

  SDFGXX_COLD int add_array(id c, canvas& on) {
    const container& own = g.containers[c];
    const int part = on.box.add({own.is_argument() ? shape::argument : shape::transient, {title_of(c)}, own.where});
    on.latest[c] = {part, on.step};
    return part;
  }

  SDFGXX_COLD std::string memlet(id c, const ids& accesses, int depth) {
    strings axes;
    for (int axis = 0; axis < g.containers[c].rank; ++axis) {
      const auto [first, last] = stretch_of(g, accesses, axis, depth);
      const std::string range = first == 0      ? ":"
                                : first == last ? brief(first)
                                                : brief(first) + ":" + brief(shifted(g, last, 1));
      axes.push_back(range.find("…") != range.npos || range.size() > widest / 2 ? "…" : range);
    }
    std::string cells = listed(axes);
    for (const char* sign : {" + ", " - ", " * "})
      for (std::size_t at = 0; (at = cells.find(sign, at)) != cells.npos;) cells.replace(at, 3, 1, sign[1]);
    return axes.empty() ? title_of(c) : join({title_of(c), "[", cells, "]"});
  }

  SDFGXX_COLD void draw_step(const ids& step, canvas& on) {
    std::map<id, array_use> uses = outer_uses_of(g, step);
    std::erase_if(uses,
                  [&](const auto& use) { return on.declared.contains(use.first) && on.users[use.first].size() == 1; });
    std::vector<arrow> inputs;
    for (const auto& [c, use] : uses) {
      const bool is_known = on.latest.contains(c);
      if (use.reads.empty() && !(is_known && g.at(use.writes[0]).kind == act::accumulate)) continue;
      const source from = on.latest[c];
      const bool is_near =
          (is_known || (on.box.is_scope() && !on.declared.contains(c))) && on.step - from.step < longest_arrow;
      inputs.push_back(
          {is_near ? from.part : add_array(c, on), 0, memlet(c, use.reads.empty() ? use.writes : use.reads, on.depth)});
    }
    for (const id result : outer_results_of(g, step)) {
      const auto giver = on.givers.find(result);
      if (giver == on.givers.end() || on.step - giver->second.step >= longest_arrow) continue;
      const auto is_twin = [&](const arrow& other) { return other.from == giver->second.part; };
      if (std::none_of(inputs.begin(), inputs.end(), is_twin))
        inputs.push_back({giver->second.part, 0, brief(result), flow::value});
    }
    const int part = on.box.add(draw(step, on.depth));
    for (arrow& input : inputs) on.box.arrows.push_back({input.from, part, input.label, input.kind});
    for (const id s : step) on.givers[g.at(s).result] = {part, on.step};
    for (const auto& [c, use] : uses)
      if (!use.writes.empty()) draw_output(c, use.writes, part, on);
    ++on.step;
  }

  SDFGXX_COLD void draw_output(id c, const ids& writes, int part, canvas& on) {
    const flow kind = g.at(writes.back()).kind == act::accumulate ? flow::update : flow::cells;
    const bool leaves = on.box.is_scope() && !on.declared.contains(c) && on.users[c].back() == on.step &&
                        on.steps - on.step <= longest_arrow;
    on.box.arrows.push_back({part, leaves ? rim : add_array(c, on), memlet(c, writes, on.depth), kind});
  }

  SDFGXX_COLD figure draw(const ids& step, int depth) {
    const statement own = g.at(step[0]);
    if (own.is_access()) return draw_tasklet(step);
    if (own.kind < act::branch || own.heads == purpose::library) return draw_action(step[0]);
    const shape kind = own.kind == act::map ? shape::map : shape::ordered;
    const list<id> band = own.kind == act::map ? band_of(g, step[0]) : list<id>(step.data(), 1);
    figure scope{kind, heading_of(step[0]), own.where};
    if (own.otherwise != 0) {
      scope.add(draw_inside({kind, {"then"}, own.where}, own.body, depth));
      scope.add(draw_inside({kind, {"else"}, own.where}, own.otherwise, depth));
      return scope;
    }
    const id body = usual_body_of(g, band.back());
    if (body != g.at(band.back()).body) scope.lines.emplace_back("the interior; its edges are not drawn");
    return draw_inside(std::move(scope), body, depth + (own.is_loop() ? band.size() : 0));
  }

  SDFGXX_COLD figure draw_inside(figure scope, id first, int depth) {
    const std::size_t outside = code_.definitions();
    draw_flow(ids_of(g.members(first)), scope, depth);
    code_.forget_after(outside);
    return scope;
  }

  SDFGXX_COLD figure draw_tasklet(const ids& accesses) {
    for (const id s : accesses) code_.write_access(s);
    strings lines = std::exchange(code_.lines, {});
    if (lines.empty()) lines = {brief(g.at(accesses.back()).result)};
    if (const int hidden = static_cast<int>(lines.size()) - most_lines; hidden > 1) {
      lines.erase(lines.begin() + most_lines - 2, lines.end() - 2);
      lines.insert(lines.end() - 2, join({"… ", hidden, " more lines"}));
    }
    for (std::string& line : lines) line = shortened(line, widest + 24);
    return {shape::tasklet, lines, g.at(accesses.back()).where};
  }

  name_table names_;
  code_writer code_;
};

}  // namespace sdfgxx::detail::show
