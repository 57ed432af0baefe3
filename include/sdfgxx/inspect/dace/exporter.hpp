// Turns a graph into DaCe's. Each step gets a state of its own, and DaCe's own passes can fuse those.
#pragma once

#include "sdfgxx/inspect/dace/assembler.hpp"
#include "sdfgxx/inspect/dace/maps.hpp"
#include "sdfgxx/inspect/dace/prelude.hpp"

namespace sdfgxx::detail::show::dace {

class exporter : assembler {
 public:
  explicit exporter(const sdfg& graph) : assembler(graph) {}

  SDFGXX_COLD json write(const std::string& title) {
    state_machine top(scope_.data);
    machine_ = &top;
    top.add_state("start");
    strings arguments;
    for (id c = 1; c < g.containers.size(); ++c) {
      const container& own = g.containers[c];
      if (own.kind <= role::inout || own.kind == role::table || own.persistent) declare_for_all(c);
      if (own.is_argument() || own.persistent) arguments.push_back(scope_.names.of(c));
    }
    write_list(g.body);
    return top.finish(identifier_for(title), 0,
                      {{"arg_names", array_of_words(arguments)},
                       {"global_code", object({{"frame", code(lines_of(prelude), "CPP")}})}}) +
           "\n";
  }

 private:
  using steps = std::vector<ids>;

  SDFGXX_COLD void write_list(id first) {
    const steps all = tasklets_of(g, first);
    for (const ids& step : all)
      for (const id result : outer_results_of(g, step)) is_carried_.insert(result);
    const std::size_t arrays = scope_.arrays.size(), symbols = visible_.size();
    write_steps(all, 0, all.size());
    scope_.arrays.resize(arrays);
    visible_.resize(symbols);
  }

  SDFGXX_COLD void write_steps(const steps& all, std::size_t next, std::size_t end) {
    for (; next < end; ++next) {
      const id s = all[next][0];
      const statement& own = g.at(s);
      if (own.kind == act::label) place_label(s);
      if (own.kind == act::label || machine_->ahead.empty()) continue;
      if (own.kind == act::declare) next = declare(all, next, end);
      if (own.kind == act::jump) machine_->jump(own.other);
      if (own.kind == act::branch) write_branch(own);
      if (own.is_loop()) own.kind == act::map ? write_map(s) : write_loop(own);
      if (own.kind < act::label && own.kind != act::declare) write_tasklet(all[next]);
    }
  }

  // DaCe allocates when it enters a graph, so what is sized later starts a nested one. Returns the last step it took.
  SDFGXX_COLD std::size_t declare(const steps& all, std::size_t at, std::size_t end) {
    const id c = g.at(all[at][0]).container;
    const container& own = g.containers[c];
    if (own.kind == role::reference) {
      const std::string& name = scope_.names.of(c);
      scope_.data[name] = {.shape = {join({its_first_extent + 2 * own.rank})}};
      machine_->used[name].is_own = true;
      add(tasklet_writer(scope_).for_cells(name, strings(std::size_t(its_first_extent + 2 * own.rank), "0")));
    }
    if (own.kind != role::transient || own.persistent) return at;
    const std::size_t symbols = visible_.size();
    strings shape;
    for (const id extent : g.items(own.extents)) shape.push_back(as_symbolic(extent));
    if (visible_.size() == symbols && (g[own.extents].varies >> depth_) == 0) return describe(c, shape, true), at;
    std::size_t last = at;
    while (last + 1 < end && !machine_->jumps.contains(all[last + 1][0])) ++last;
    const std::size_t arrays = scope_.arrays.size();
    write_nested(nullptr, [&] {
      describe(c, shape, true);
      write_steps(all, at + 1, last + 1);
    });
    scope_.arrays.resize(arrays);
    return last;
  }

  SDFGXX_COLD void place_label(id label) {
    machine_->ahead = machine_->take_ways();
    machine_->join_ways(machine_->jumps[label]);
    machine_->jumps.erase(label);
    if (g.at(label).backward && machine_->ahead.empty())
      refuse({"to_sdfg: only a later jump reaches the label at line ", g.at(label).where.line, "; use g.while_"});
    if (g.at(label).backward) machine_->labels[label] = machine_->add_state("label");
  }

  SDFGXX_COLD void write_branch(const statement& branch) {
    const transitions otherwise = machine_->split(compute(branch.value, "condition"));
    write_list(branch.body);
    const transitions done = machine_->take_ways();
    machine_->ahead = otherwise;
    write_list(branch.otherwise);
    machine_->join_ways(done);
  }

  SDFGXX_COLD std::string counter_for(id counter) const { return {"ijklmn"[g.level_of(counter) % 6]}; }

  SDFGXX_COLD void write_loop(const statement& loop) {
    const bool counts = loop.kind != act::repeat;
    const std::string count = counts ? as_symbolic(g.count_of(loop.value)) : "",
                      i = add_symbol(counter_for(loop.value));
    machine_->assign(i, "0");
    const int guard = machine_->add_state("guard");
    const transitions done = counts ? machine_->split(join({i, " < ", count})) : transitions{};
    scope_.counters.push_back(i);
    visible_.emplace_back(i, dtype(scalar::i64));
    write_list(loop.body);
    visible_.pop_back();
    scope_.counters.pop_back();
    if (!machine_->ahead.empty()) machine_->add_state("turn");
    machine_->assign(i, i + " + 1");
    machine_->go_to(guard);
    machine_->ahead = done;
  }

  SDFGXX_COLD void write_map(id s) {
    const std::size_t depth = scope_.counters.size();
    scope_.counters.resize(depth + static_cast<std::size_t>(band_of(g, s).size()), "i");
    const map_choice choice = choose_map(scope_, s);
    scope_.counters.resize(depth);
    if (choice.band.empty()) return write_loop(g.at(s));
    map_scope map{identifier_for(g.at(s).hint.name != 0 ? g.text_of(g.at(s).hint.name) : "map"), {}, {}};
    for (const id range : choice.band) map.counts.push_back(as_symbolic(g.count_of(g.at(range).value)));
    const std::size_t symbols = visible_.size();
    for (const id range : choice.band) {
      scope_.counters.push_back(map.counters.emplace_back(scope_.names.fresh(counter_for(g.at(range).value))));
      visible_.emplace_back(map.counters.back(), dtype(scalar::i64));
    }
    const id body = g.at(choice.band.back()).body;
    const steps inside = tasklets_of(g, body, choice.contended);
    if (inside.size() == 1 && g.at(inside[0][0]).is_access()) {
      add(tasklet_writer(scope_, choice.contended).for_statements(inside[0]), &map);
    } else {
      write_nested(&map, [&] { write_list(body); });
    }
    scope_.counters.resize(depth);
    visible_.resize(symbols);
  }
};

}  // namespace sdfgxx::detail::show::dace
