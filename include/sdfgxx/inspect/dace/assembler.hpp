// Adds data, tasklets and nested graphs to the machine that is being written.
#pragma once

#include <utility>

#include "sdfgxx/inspect/dace/machine.hpp"
#include "sdfgxx/inspect/dace/tasklet.hpp"

namespace sdfgxx::detail::show::dace {

class assembler {
 protected:
  explicit assembler(const sdfg& graph) : g(graph), scope_{graph} {}

  SDFGXX_COLD void add(const work& own, const map_scope* map = nullptr) {
    machine_->add_state(map != nullptr ? map->label : own.label, &own, map);
  }

  SDFGXX_COLD std::string add_scalar(const std::string& wish, scalar type) {
    std::string name = scope_.names.fresh(wish);
    scope_.data[name] = {.type = type, .is_scalar = true};
    machine_->used[name].is_own = true;
    return name;
  }

  SDFGXX_COLD std::string add_symbol(const std::string& wish) {
    return machine_->symbols.emplace_back(scope_.names.fresh(wish), dtype(scalar::i64)).first;
  }

  SDFGXX_COLD std::string compute(id n, const char* wish) {
    std::string name = add_scalar(wish, g[n].type == scalar::boolean ? scalar::boolean : scalar::i64);
    add(tasklet_writer(scope_).for_formula(n, name));
    return name;
  }

  SDFGXX_COLD std::string as_symbolic(id n) {
    std::string size = scope_.symbolic(n);
    if (!size.empty()) return size;
    const std::string value = compute(n, "size_value");
    machine_->assign(size = add_symbol("size"), value);
    visible_.emplace_back(size, dtype(scalar::i64));
    return size;
  }

  SDFGXX_COLD void describe(id c, const strings& shape, bool is_own) {
    const container& own = g.containers[c];
    const bool is_scalar = own.kind == role::scalar || own.is_variable();
    const std::string& name = scope_.names.of(c);
    scope_.data[name] = {own.type, shape.empty() ? strings{"1"} : shape, is_scalar, own.column_major};
    machine_->used[name].is_own = is_own;
    if (!is_scalar) scope_.arrays.push_back(c);
  }

  // The caller keeps a persistent transient, as one more argument.
  SDFGXX_COLD void declare_for_all(id c) {
    const container& own = g.containers[c];
    if (is_symbol(own)) return visible_.push_back(machine_->symbols.emplace_back(scope_.names.of(c), dtype(own.type)));
    strings shape;
    for (const id extent : g.items(own.extents))
      if (shape.emplace_back(scope_.symbolic(extent)).empty())
        refuse({"to_sdfg: DaCe cannot spell an extent of '", g.text_of(own.name), "'; make it a symbol"});
    describe(c, shape, own.kind == role::table);
    if (own.kind == role::table) add(tasklet_writer(scope_).for_cells(scope_.names.of(c), cells_of_table(g, c)));
  }

  SDFGXX_COLD void write_tasklet(const ids& statements) {
    for (const id s : statements)
      if (const id result = g.at(s).result; is_carried_.contains(result))
        scope_.results[result] = add_scalar(scope_.names.of(g.at(s).container) + "_value", g[result].type);
    const work made = tasklet_writer(scope_).for_statements(statements);
    if (!made.outputs.empty() || g.at(statements[0]).kind == act::call) add(made);
  }

  template <callable Write>
  SDFGXX_COLD void write_nested(const map_scope* map, const Write& write_inside) {
    state_machine inner(scope_.data);
    inner.symbols = visible_;
    inner.add_state("start");
    const int number = ++graphs_, outer_depth = std::exchange(depth_, static_cast<int>(scope_.counters.size()));
    state_machine* const outer = std::exchange(machine_, &inner);
    const members symbols = visible_;
    write_inside();
    machine_ = outer;
    depth_ = outer_depth;
    visible_ = symbols;
    add_nested(inner, number, map);
  }

  // A jump out of it says in a scalar where it is going.
  SDFGXX_COLD void add_nested(state_machine& inner, int number, const map_scope* map) {
    const std::string exit = inner.jumps.empty() ? "" : add_scalar("exit", scalar::i64);
    if (!exit.empty()) add(tasklet_writer(scope_).for_cells(exit, {"0"}));
    for (const auto& [label, ways] : inner.jumps) {
      const transitions others = inner.take_ways();
      const work leave = tasklet_writer(scope_).for_cells(exit, {join({label})});
      inner.ahead = ways;
      inner.add_state("leave", &leave);
      inner.join_ways(others);
    }
    work nested{.type = "NestedSDFG", .label = scope_.names.fresh("body")};
    members mapping;
    for (const auto& [symbol, type] : visible_) mapping.emplace_back(symbol, in_quotes(symbol));
    for (const auto& [name, how] : inner.used) {
      if (!how.is_own && how.is_read) nested.inputs.push_back({name, name});
      if (!how.is_own && how.is_written) nested.outputs.push_back({name, name});
    }
    nested.attributes = {{"sdfg", inner.finish(nested.label, number)}, {"symbol_mapping", dictionary(mapping)}};
    add(nested, map);
    for (const auto& [label, ways] : inner.jumps) {
      const transitions others = machine_->split(join({exit, " == ", label}));
      machine_->jump(label);
      machine_->ahead = others;
    }
  }

  const sdfg& g;
  scope scope_;
  state_machine* machine_ = nullptr;
  members visible_;  // Symbols, with their types.
  id_set is_carried_;
  int depth_ = 0;  // Of the loops around the machine.
  int graphs_ = 0;
};

}  // namespace sdfgxx::detail::show::dace
