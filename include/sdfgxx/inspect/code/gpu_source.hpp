// Prints a GPU's graph as kernels, and a function that copies the arguments and launches them.
#pragma once

#include <utility>

#include "sdfgxx/analysis/gpu/teams.hpp"
#include "sdfgxx/analysis/gpu/transfers.hpp"
#include "sdfgxx/inspect/code/source.hpp"

namespace sdfgxx::detail::show {

class gpu_source_printer final : public source_printer {
 public:
  SDFGXX_COLD gpu_source_printer(sdfg& graph, name_table& table) : source_printer(graph, table), graph_(graph) {
    preamble = {"// A team is a thread, a part of a warp, a warp or a block. Its barriers and shuffles are not shown.",
                ""};
  }

 private:
  SDFGXX_COLD void write_body() override {
    const list<argument_transfer> transfers = transfers_of(g);
    for (const argument_transfer& own : transfers)
      if (own.in) line({"machine::copy_to_device(", names.of(own.container), ");"});
    write_list(g.body);
    for (const argument_transfer& own : transfers)
      if (own.out) line({"machine::copy_to_host(", names.of(own.container), ");"});
  }

  SDFGXX_COLD std::string storage_of(id c) override {
    const container& own = g.containers[c];
    if (teams_ == nullptr || own.kind != role::transient || own.rank == 0) return source_printer::storage_of(c);
    return is_one_thread_ ? "" : "/* one for each team */ ";
  }

  SDFGXX_COLD void write_map(id map) override {
    if (teams_ == nullptr) return write_kernel(map);
    const teamwork kind = teams_->of(map);
    if (kind != teamwork::threads && kind != teamwork::teams) return write_loop(map);
    const bool was_one_thread = std::exchange(is_one_thread_, kind == teamwork::threads);
    write_band(map, is_one_thread_ ? "threads_of_team" : "parts_of_team");
    is_one_thread_ = was_one_thread;
  }

  SDFGXX_COLD void write_band(id map, const char* workers) {
    const list<id> band = gpu_band_of(g, map);
    strings counters, counts;
    for (const id range : band) {
      counters.push_back(spell(g.at(range).value).text);
      counts.push_back(formula(g.count_of(g.at(range).value)).text);
    }
    write_block(
        join({"for (const auto& [", listed(counters), "] : machine::over_", workers, "(", listed(counts), "))"}),
        remarks_on(g, map), g.at(band.back()).body);
  }

  SDFGXX_COLD void write_kernel(id map) {
    const team_plan teams(graph_, map);
    strings parameters, arguments, host = std::exchange(lines, {});
    list_inputs(map, parameters, arguments);
    const int host_indent = std::exchange(indent, 0);
    const std::size_t outside = definitions();
    announce_kernel(map);
    const std::string name = names.fresh(join({"kernel_", kernels}));
    open_function(join({"__global__ void ", name}), parameters);
    teams_ = &teams;
    is_one_thread_ = teams.size == team_size::thread;
    constexpr const char* workers[] = {"threads", "teams", "warps", "blocks"};
    write_band(map, workers[static_cast<int>(teams.size)]);
    teams_ = nullptr;
    close();
    forget_after(outside);
    preamble.insert(preamble.end(), lines.begin(), lines.end());
    preamble.emplace_back();
    lines = std::move(host);
    indent = host_indent;
    line({"machine::launch(", name, arguments.empty() ? "" : ", ", listed(arguments), ");"});
  }

  SDFGXX_COLD void list_inputs(id map, strings& parameters, strings& arguments) {
    const ids inside = trees_of(g, {map});
    id_map seen;
    for (const id s : inside) {
      const statement& own = g.at(s);
      if (own.kind == act::declare) seen.visit(own.container);
      if (own.kind > act::swap) continue;
      for (const id c : {own.container, own.kind == act::bind || own.kind == act::swap ? own.other : 0}) {
        if (c == 0 || !seen.visit(c)) continue;
        parameters.push_back(g.containers[c].is_variable()
                                 ? join({cpp_name_of(g.containers[c].type), "& ", names.of(c)})
                                 : declaration_of(c));
        arguments.push_back(names.of(c));
      }
    }
    for (const id n : parts_of(g, formulas_of(g, inside), known())) {
      const bool is_outer = g[n].kind == op::counter && g.level_of(n) < g.level_of(g.at(map).value);
      if (known()[n] == 0 && g[n].kind != op::parameter && !is_outer) continue;
      arguments.push_back(spell(n).text);
      parameters.push_back(join({cpp_name_of(g[n].type), " ", arguments.back()}));
    }
  }

  sdfg& graph_;
  const team_plan* teams_ = nullptr;  // Of the kernel that is being written.
  bool is_one_thread_ = false;
};

}  // namespace sdfgxx::detail::show
