// Prints a graph as one C++ function, with the loops as the passes have left them.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/inspect/code/writer.hpp"
#include "sdfgxx/inspect/remarks.hpp"

namespace sdfgxx::detail::show {

class source_printer : protected code_writer {
 public:
  SDFGXX_COLD source_printer(const sdfg& graph, name_table& table) : code_writer(graph, table) {
    count_uses(ids_of(g.everything(g.body)));
  }

  SDFGXX_COLD std::string print(const std::string& title) {
    const std::string function = names.fresh(title);
    strings parameters;
    for (id c = 1; c < g.containers.size(); ++c)
      if (g.containers[c].is_argument()) parameters.push_back(declaration_of(c));
    open_function(join({"void ", function}), parameters);
    write_sizes();
    write_body();
    close();
    return join({listed(preamble, "\n"), preamble.empty() ? "" : "\n", listed(lines, "\n"), "\n"});
  }

 protected:
  strings preamble;
  int kernels = 0, maps_around = 0;

  SDFGXX_COLD virtual void write_body() { write_list(g.body); }
  SDFGXX_COLD virtual std::string storage_of(id c) { return g.containers[c].persistent ? "static " : ""; }

  SDFGXX_COLD virtual void write_map(id map) {
    if (maps_around == 0) announce_kernel(map);
    const bool is_shared = maps_around == 0 && g.at(map).hint.schedule != schedule::sequential;
    if (is_shared) shared_band_ = band_of(g, map);
    ++maps_around;
    write_loop(map, shared_band_.contains(map) ? "across threads" : "");
    --maps_around;
  }

  SDFGXX_COLD void announce_kernel(id map) {
    line({"// Kernel ", ++kernels, ": ", printable(describe_kernel(g, map)), "."});
  }

  SDFGXX_COLD std::string declaration_of(id c) {
    const container& own = g.containers[c];
    if (own.kind <= role::scalar || own.is_variable())
      return join({own.communicator == c ? "communicator" : cpp_name_of(own.type), " ", names.of(c)});
    return join(
        {"array<", own.is_read_only() ? "const " : "", cpp_name_of(own.type), ", ", own.rank, "> ", names.of(c)});
  }

  SDFGXX_COLD void open_function(const std::string& head, const strings& parameters) {
    const bool fits = head.size() + listed(parameters).size() < 110;
    line({head, fits ? "(" : "(\n    ", listed(parameters, fits ? ", " : ",\n    "), ") {"});
    ++indent;
  }

  SDFGXX_COLD void close() {
    --indent;
    line({"}"});
  }

  SDFGXX_COLD void write_list(id first) {
    const std::size_t outside = definitions();
    std::vector<passage> passages;
    id_set own_labels;
    for (const id s : g.members(first)) own_labels.insert(s);
    for (id s = first; s != 0; s = g.at(s).next) {
      const ids labels = g.at(s).kind == act::label ? close_passages(passages, s) : ids_of(exits_of(g, s));
      write(s);
      for (const id label : labels)
        if (own_labels.contains(label) && !g.at(label).backward && g.at(s).next != label) open_passage(passages, label);
    }
    forget_after(outside);
  }

  SDFGXX_COLD void write_block(const std::string& head, const strings& remarks, id body) {
    line({head, " {", remarks.empty() ? "" : "  // ", listed(remarks, "; ")});
    ++indent;
    write_list(body);
    close();
  }

  SDFGXX_COLD void write_loop(id s, const std::string& sharing = {}) {
    const statement& own = g.at(s);
    strings remarks = remarks_on(g, s);
    if (!sharing.empty()) remarks.insert(remarks.begin(), sharing);
    if (own.kind == act::repeat) return write_block("for (;;)", remarks, own.body);
    const std::string count = formula(g.count_of(own.value)).within(grip::sum), i = spell(own.value).text;
    write_block(join({"for (int64_t ", i, " = 0; ", i, " < ", count, "; ++", i, ")"}), remarks, own.body);
  }

 private:
  // What a jump may pass over stands in braces, as C++ asks.
  struct passage {
    id label;
    std::size_t definitions;
  };

  SDFGXX_COLD void open_passage(std::vector<passage>& open, id label) {
    if (std::any_of(open.begin(), open.end(), [&](passage own) { return own.label == label; })) return;
    open.push_back({label, definitions()});
    line({"{"});
    ++indent;
  }

  // Returns the labels of the others that it had to close.
  SDFGXX_COLD ids close_passages(std::vector<passage>& open, id label) {
    ids others;
    for (; std::any_of(open.begin(), open.end(), [&](passage own) { return own.label == label; }); open.pop_back()) {
      if (open.back().label != label) others.push_back(open.back().label);
      forget_after(open.back().definitions);
      close();
    }
    return others;
  }

  SDFGXX_COLD void write_sizes() {
    for (const equation& known : g.equations) {
      spelling size{join({names.of(known.argument), ".extent(", known.axis, ")"})};
      if (!g.is_constant(known.rest, 0))
        size = {join({size.text, " - ", formula(known.rest).within(grip::product)}), grip::sum};
      if (!g.is_constant(known.factor, 1))
        size.text = join({size.within(grip::product), " / ", formula(known.factor).within(grip::atom)});
      line({"const int64_t ", names.of(known.symbol), " = ", size.text, ";"});
    }
    for (const id c : {g.threads, g.near_cache, g.far_cache})
      if (c != 0)
        line({"const int64_t ", names.of(c), " = machine::", identifier_for(g.text_of(g.containers[c].name)), "();"});
    for (id c = 1; c < g.containers.size(); ++c) {
      const container& own = g.containers[c];
      if (own.kind == role::table) line({declaration_of(c), " = {", listed(cells_of_table(g, c)), "};"});
      if (own.communicator != 0 && own.communicator != c)
        line(
            {"const int64_t ", names.of(c), " = ", names.of(own.communicator), ".number(", c - own.communicator, ");"});
    }
  }

  SDFGXX_COLD void write(id s) {
    const statement& own = g.at(s);
    // clang-format off
    switch (own.kind) {
      case act::read: case act::store: case act::accumulate: return write_access(s);
      case act::declare: return write_declaration(own.container);
      case act::measure:
        return give_name(own.result, own.axis < 0 ? "binding" : "extent",
                         names.of(own.container) + (own.axis < 0 ? ".binding()" : join({".extent(", own.axis, ")"})));
      case act::bind: return write_binding(own);
      case act::swap: return line({"swap(", names.of(own.container), ", ", names.of(own.other), ");"});
      case act::check:
        return line({"require(", formula(own.value).text, ", ", in_quotes(describe_check(g, own)), ");"});
      case act::call: return line({describe_call(g, names, own), ";"});
      case act::label: return line({"label_", number_of(s), ":;"});
      case act::jump: return line({"goto label_", number_of(own.other), ";"});
      case act::branch: return write_branch(s);
      case act::map: return write_map(s);
      default: return write_loop(s);
    }
    // clang-format on
  }

  SDFGXX_COLD int number_of(id label) {
    if (labels_[label] == 0) labels_.set(label, ++label_count_);
    return labels_[label];
  }

  SDFGXX_COLD void write_declaration(id c) {
    const container& own = g.containers[c];
    const bool has_cells = own.kind == role::transient && !own.is_variable();
    const std::string extents = has_cells ? join({"(extents{", listed(formulas(own.extents)), "})"}) : "";
    line({storage_of(c), declaration_of(c), extents, ";", own.column_major ? "  // column-major" : ""});
  }

  SDFGXX_COLD void write_binding(const statement& bind) {
    const strings extents = formulas(bind.value);
    const std::size_t outside = definitions();
    strings index, position;
    for (const id n : g.items(bind.index)) index.push_back(spell(n).text);
    for (std::size_t axis = 0; axis < extents.size(); ++axis) position.push_back(join({"int64_t _", int64_t(axis)}));
    line({names.of(bind.container), " = view_of(", names.of(bind.other), ", extents{", listed(extents), "}, [&](",
          listed(position), ") { return &", names.of(bind.other), "(", listed(index), "); });"});
    forget_after(outside);
  }

  SDFGXX_COLD void write_branch(id s) {
    const statement& own = g.at(s);
    if (own.heads == purpose::library) {
      line({"// ", printable(describe_kernel(g, s)), "."});
      return write_block("if (!machine::library_takes_it())", {}, own.otherwise);
    }
    write_block(join({"if (", formula(own.value).text, ")"}), remarks_on(g, s), own.body);
    if (own.otherwise == 0) return;
    lines.pop_back();
    write_block("} else", {}, own.otherwise);
  }

  list<id> shared_band_;
  id_map labels_;
  int label_count_ = 0;
};

}  // namespace sdfgxx::detail::show
