// Writes one of DaCe's tasklets, in C++.
#pragma once

#include <utility>

#include "sdfgxx/inspect/dace/connectors.hpp"
#include "sdfgxx/inspect/remarks.hpp"

namespace sdfgxx::detail::show::dace {

class tasklet_writer final : connector_writer {
 public:
  // The conflicts on `contended` containers are left to DaCe.
  SDFGXX_COLD tasklet_writer(scope& around, const id_set& contended = {})
      : connector_writer(around), contended_(contended) {}

  SDFGXX_COLD work for_statements(const ids& statements) {
    id_set given;
    for (const id s : statements) given.insert(g.at(s).result);
    count_uses(statements);
    take_leaves(formulas_of(g, statements), given);
    for (const id s : statements) {
      write(s);
      const auto carrier = scope_.results.find(g.at(s).result);
      if (carrier != scope_.results.end())
        line({connect(carrier->second, true, {"0"}), " = ", spell(carrier->first).text, ";"});
    }
    return finish();
  }

  SDFGXX_COLD work for_formula(id n, const std::string& data) {
    take_leaves({n}, {});
    return for_cells(data, {formula(n).text});
  }

  // The first cells of the array get these values.
  SDFGXX_COLD work for_cells(const std::string& data, const strings& values) {
    const bool is_scalar = scope_.data.at(data).is_scalar;
    const std::string to = connect(data, true, is_scalar ? strings{"0"} : strings{}, "", false);
    for (std::size_t i = 0; i < values.size(); ++i)
      line({converted(scope_.data.at(data).type, is_scalar ? to : join({to, "[", static_cast<int>(i), "]"}), true),
            " = ", values[i], ";"});
    return finish();
  }

 private:
  SDFGXX_COLD work finish() {
    if (made_.label.empty()) made_.label = made_.outputs.empty() ? "nothing" : "set_" + made_.outputs.back().data;
    made_.attributes = {{"code", code(lines, "CPP")}};
    return made_;
  }

  // DaCe's counters may be narrower than the language's.
  SDFGXX_COLD void take_leaves(const ids& formulas, const id_set& given) {
    for (const id n : parts_of(g, formulas)) {
      const auto number = static_cast<id>(g[n].immediate);
      if (g[n].kind == op::counter) define(n, join({"int64_t(", scope_.symbolic(n), ")"}));
      if (g[n].kind == op::result && !given.contains(n)) define(n, connect(scope_.results.at(n), false, {"0"}));
      if (g[n].kind == op::parameter && !is_symbol(g.containers[number]))
        define(n, connect(names.of(number), false, {"0"}));
      if (g[n].kind == op::tasklet) make_opaque();
    }
  }

  SDFGXX_COLD void make_opaque() {
    if (std::exchange(made_.label, "opaque").empty())
      line({R"(static_assert(false, "sdfgxx: this stands for C++ or a message that only the program has; )"
            R"(write it here");)"});
  }

  SDFGXX_COLD void write(id s) {
    const statement& own = g.at(s);
    if (own.kind == act::accumulate && contended_.contains(own.container)) {
      const std::string term = formula(own.value).text;
      const char* const sign = combines_by(g, own, op::add) ? "+" : "*";
      return line({connect(names.of(own.container), true, scope_.cell_of(own), sign), " = ", term, ";"});
    }
    if (own.is_access()) return write_access(s);
    if (own.kind == act::measure)
      return define(own.result, field_of(own.container, own.axis < 0 ? its_binding : its_first_extent + own.axis));
    if (own.kind == act::call) return write_call(own);
    if (own.kind == act::bind) return set_references({{own.container, fields_after(own)}});
    strings first, second;
    for (int position = 0; position < its_first_extent + 2 * g.containers[own.container].rank; ++position) {
      first.push_back(field_of(own.other, position));
      second.push_back(field_of(own.container, position));
    }
    set_references({{own.container, first}, {own.other, second}});
  }

  SDFGXX_COLD strings fields_after(const statement& bind) {
    const container& source = g.containers[bind.other];
    const auto offset_after_step = [&](int axis) {
      const std::size_t outside = definitions();
      for (const id n : parts_of(g, ids_of(g.items(bind.index))))
        if (g[n].kind == op::placeholder) define(n, g[n].immediate == axis ? "int64_t(1)" : "int64_t(0)");
      std::string offset = join({"(", offset_of(bind.other, bind.index), ")"});
      forget_after(outside);
      return offset;
    };
    const auto allows = static_cast<int>(source.is_read_only() ? binding::read_only : binding::writable);
    strings fields{join({bind.other}), offset_after_step(-1), join({allows})};
    for (const int position : {its_array, its_binding})
      if (source.kind == role::reference) fields[std::size_t(position)] = field_of(bind.other, position);
    for (const std::string& extent : formulas(bind.value)) fields.push_back(extent);
    for (int axis = 0; axis < g.containers[bind.container].rank; ++axis)
      fields.push_back(join({offset_after_step(axis), " - ", fields[its_origin]}));
    return fields;
  }

  // All is computed before anything is set.
  SDFGXX_COLD void set_references(const std::map<id, strings>& fields) {
    strings copies;
    for (const auto& [c, values] : fields) {
      const std::string name = names.fresh("fields");
      line({"const int64_t ", name, "[] = {", listed(values), "};"});
      copies.push_back(join({"std::memcpy(", connect(names.of(c), true, {}), ", ", name, ", sizeof ", name, ");"}));
    }
    for (const std::string& copy : copies) line({copy});
  }

  SDFGXX_COLD void write_call(const statement& call) {
    make_opaque();
    line({"// ", describe_call(g, names, call)});
    for (const call_buffer& buffer : buffers_of(g, call)) {
      const bool is_scalar = scope_.data.at(names.of(buffer.container)).is_scalar;
      is_scalar ? connect(names.of(buffer.container), buffer.is_written, {"0"})
                : base_of(buffer.container, buffer.is_written);
    }
  }

  id_set contended_;
};

}  // namespace sdfgxx::detail::show::dace
