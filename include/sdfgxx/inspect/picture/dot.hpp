// Writes a picture in Graphviz's language.
#pragma once

#include "sdfgxx/inspect/picture/figure.hpp"

namespace sdfgxx::detail::show {

class dot_writer {
 public:
  SDFGXX_COLD std::string write(const figure& program, const std::string& title) {
    line({"digraph ", in_quotes(title), " {"});
    line({"compound=true; nodesep=0.3; ranksep=0.3; fontname=\"monospace\"; fontsize=11; labeljust=l;"});
    line({"node [fontname=\"monospace\", fontsize=11, style=filled, height=0.3];"});
    line({"edge [fontname=\"monospace\", fontsize=10, color=\"#52606d\", fontcolor=\"#3e4c59\", arrowsize=0.7];"});
    write_parts(program, {});
    line({"}"});
    return text_;
  }

 private:
  // The nodes that arrows to and from a figure touch. Graphviz clips them at the cluster, if there is one.
  struct ends {
    std::string top, bottom, cluster;
  };

  SDFGXX_COLD void line(std::initializer_list<phrase> words) { text_.append(join(words)) += '\n'; }

  // A backslash would start one of Graphviz's own escapes.
  SDFGXX_COLD static std::string label(const strings& lines, bool is_flush_left = false) {
    std::string all;
    for (const std::string& own : lines) {
      for (const char letter : in_markup(own)) all.append(letter == '\\' ? 2 : 1, letter);
      if (is_flush_left || &own != &lines.back()) all += is_flush_left ? "<br align=\"left\"/>" : "<br/>";
    }
    return all.empty() ? "label=\"\"" : join({"label=<", all, ">"});
  }

  SDFGXX_COLD std::string write_node(const figure& own, const std::string& attributes) {
    const std::string name = join({"n", ++nodes_});
    const paint look = paint_for(own.kind);
    line({name, " [", attributes, ", fillcolor=\"", look.fill, "\", color=\"", look.stroke, "\"];"});
    return name;
  }

  SDFGXX_COLD ends write_figure(const figure& own) {
    if (own.is_box()) return write_box(own);
    const char* const outline = own.kind == shape::argument    ? "ellipse, penwidth=1.6"
                                : own.kind == shape::transient ? "ellipse"
                                                               : "box, style=\"filled,rounded\"";
    const std::string name = write_node(own, join({label(own.lines, own.kind == shape::tasklet), ", shape=", outline}));
    return {name, name, {}};
  }

  SDFGXX_COLD ends write_box(const figure& box) {
    const paint look = paint_for(box.kind);
    ends own{.top = {}, .bottom = {}, .cluster = join({"cluster_", ++nodes_})};
    line({"subgraph ", own.cluster, " {"});
    line({label(box.is_scope() ? strings{} : box.lines, true), "; style=\"filled,rounded\"; fillcolor=\"", look.inside,
          "\"; color=\"", look.stroke, "\";"});
    if (box.is_scope()) {
      // A trapezium that must hold its text grows to twice its size, so it is given one.
      int letters = 0;
      for (const std::string& words : box.lines) letters = std::max(letters, count_letters(words));
      const std::string size = join({"shape=polygon, sides=4, fixedsize=shape, width=\"", letters * 10 + 60, "e-2\""});
      own.top = write_node(box, join({label(box.lines), ", ", size, ", distortion=-0.08, height=\"",
                                      18 * static_cast<int>(box.lines.size()) + 16, "e-2\""}));
      own.bottom = write_node(box, join({label({}), ", ", size, ", distortion=0.08, height=0.16"}));
    } else {
      for (std::string* anchor : {&own.top, &own.bottom}) {
        *anchor = join({"n", ++nodes_});
        line({*anchor, " [shape=point, style=invis, height=0];"});
      }
    }
    write_parts(box, own);
    line({"}"});
    if (box.is_scope()) own.cluster.clear();
    return own;
  }

  SDFGXX_COLD void write_parts(const figure& box, const ends& outer) {
    std::vector<ends> parts;
    for (const figure& part : box.parts) parts.push_back(write_figure(part));
    std::vector<bool> has_input(parts.size()), has_output(parts.size());
    for (const arrow& own : box.arrows) {
      const auto from = static_cast<std::size_t>(own.from), to = static_cast<std::size_t>(own.to);
      if (own.from != rim) has_output[from] = true;
      if (own.to != rim) has_input[to] = true;
      write_arrow(own, own.from == rim ? ends{{}, outer.top, {}} : parts[from],
                  own.to == rim ? ends{outer.bottom, {}, {}} : parts[to]);
    }
    if (outer.top.empty()) return;
    if (parts.empty()) line({outer.top, " -> ", outer.bottom, " [style=invis];"});
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (!has_input[i]) line({outer.top, " -> ", parts[i].top, " [style=invis];"});
      if (!has_output[i]) line({parts[i].bottom, " -> ", outer.bottom, " [style=invis];"});
    }
  }

  SDFGXX_COLD void write_arrow(const arrow& own, const ends& from, const ends& to) {
    constexpr const char* styles[] = {"", ", style=dashed", ", style=dotted", ", color=\"#3b6fb0\", penwidth=2"};
    line({from.bottom, " -> ", to.top, " [", label({own.label.empty() ? "" : " " + own.label}),
          styles[static_cast<int>(own.kind)], from.cluster.empty() ? "" : ", ltail=", from.cluster,
          to.cluster.empty() ? "" : ", lhead=", to.cluster, "];"});
  }

  std::string text_;
  int nodes_ = 0;
};

}  // namespace sdfgxx::detail::show
