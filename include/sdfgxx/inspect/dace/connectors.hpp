// How a tasklet reaches cells: by a connector for the one cell where DaCe can spell it, else for the whole array.
#pragma once

#include "sdfgxx/inspect/code/writer.hpp"
#include "sdfgxx/inspect/dace/scope.hpp"

namespace sdfgxx::detail::show::dace {

class connector_writer : protected code_writer {
 protected:
  SDFGXX_COLD explicit connector_writer(scope& around) : code_writer(around.g, around.names, "sx::"), scope_(around) {}

  SDFGXX_COLD static std::string converted(scalar type, const std::string& place, bool is_written) {
    return is_narrow_real(type) ? join({cpp_name_of(type), is_written ? "::at(" : "::from(", place, ")"}) : place;
  }

  SDFGXX_COLD std::string connect(const std::string& data, bool is_written, const strings& cell, const char* sign = "",
                                  bool converts = true) {
    std::vector<port>& ports = is_written ? made_.outputs : made_.inputs;
    const auto is_same = [&](const port& old) { return old.data == data && old.cell == cell && *old.sign == '\0'; };
    const auto position = static_cast<std::size_t>(std::find_if(ports.begin(), ports.end(), is_same) - ports.begin());
    if (position == ports.size())
      ports.push_back({data, names.fresh(data + (is_written ? "_out" : "_in")), cell, sign});
    return converts && !cell.empty() ? converted(scope_.data.at(data).type, ports[position].connector, is_written)
                                     : ports[position].connector;
  }

  SDFGXX_COLD std::string field_of(id reference, int position) {
    return join({connect(names.of(reference), false, {}), "[", position, "]"});
  }

  SDFGXX_COLD std::string offset_of(id c, id index) {
    const container& own = g.containers[c];
    strings terms{own.kind == role::reference ? field_of(c, its_origin) : "int64_t(0)"};
    for (int axis = 0; axis < own.rank; ++axis) {
      const std::string stride = own.kind == role::reference ? field_of(c, its_first_extent + own.rank + axis)
                                                             : scope_.data.at(names.of(c)).stride(std::size_t(axis));
      terms.push_back(join({"int64_t(", formula(g.item(index, axis)).text, ") * ", stride}));
    }
    return listed(terms, " + ");
  }

  // A reference is connected to every array that it may stand for.
  SDFGXX_COLD std::string base_of(id c, bool is_written) {
    if (g.containers[c].kind != role::reference) return connect(names.of(c), is_written, {});
    std::string choice;
    for (const id other : scope_.arrays) {
      const container& own = g.containers[other];
      if (g.owner(other) != g.owner(c) || own.type != g.containers[c].type || (is_written && own.is_read_only()))
        continue;
      const std::string base = connect(names.of(other), is_written, {});
      choice = choice.empty() ? base : join({field_of(c, its_array), " == ", other, " ? ", base, " : ", choice});
    }
    if (choice.empty())
      refuse({"to_sdfg: the reference '", g.text_of(g.containers[c].name), "' is used before it can be bound"});
    return join({"(", choice, ")"});
  }

  SDFGXX_COLD std::string cell(id s, bool is_written) override {
    const statement& own = g.at(s);
    const strings cell = scope_.cell_of(own);
    if (!cell.empty()) return connect(names.of(own.container), is_written, cell);
    const std::string offset = offset_of(own.container, own.index);
    const std::string place = join({base_of(own.container, is_written), "[", offset, "]"});
    return converted(g.containers[own.container].type, place, is_written);
  }

  SDFGXX_COLD void write_read(id s) override {
    scope_.cell_of(g.at(s)).empty() || g.at(s).result == 0 ? code_writer::write_read(s)
                                                           : define(g.at(s).result, cell(s, false));
  }

  scope& scope_;
  work made_;
};

}  // namespace sdfgxx::detail::show::dace
