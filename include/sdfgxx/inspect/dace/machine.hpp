// One of DaCe's graphs: a machine of states, written from its start on.
#pragma once

#include <utility>

#include "sdfgxx/inspect/dace/state.hpp"
#include "sdfgxx/support/id_map.hpp"

namespace sdfgxx::detail::show::dace {

// An edge that has no end yet.
struct transition {
  int from = 0;
  std::string condition = "1", symbol{}, value{};
};

using transitions = std::vector<transition>;

struct use {
  bool is_read = false, is_written = false, is_own = false;
};

class state_machine {
 public:
  std::map<std::string, use> used;
  members symbols;                  // With their types.
  transitions ahead;                // They lead to whatever comes next. With none, that cannot be reached.
  std::map<id, transitions> jumps;  // By the label that they wait for.
  std::map<id, int> labels;

  explicit state_machine(const catalogue& data) : data_(data) {}

  SDFGXX_COLD int add_state(const std::string& label, const work* own = nullptr, const map_scope* map = nullptr) {
    state_writer state(data_);
    if (own != nullptr) {
      state.write(*own, map);
      for (const port& next : own->inputs) used[next.data].is_read = true;
      for (const port& next : own->outputs) used[next.data].is_written = true;
    }
    const int number = static_cast<int>(states_.size());
    states_.push_back(object({{"type", "\"SDFGState\""},
                              {"id", number},
                              {"label", in_quotes(join({label, "_", number}))},
                              {"scope_dict", state.scopes},
                              {"attributes", "{}"},
                              {"nodes", array(state.nodes)},
                              {"edges", array(state.edges)}}));
    go_to(number);
    ahead = {{number}};
    return number;
  }

  SDFGXX_COLD void go_to(int state) {
    for (const transition& edge : std::exchange(ahead, {})) {
      const members assigned = edge.symbol.empty() ? members{} : members{{edge.symbol, in_quotes(edge.value)}};
      const json data =
          object({{"assignments", dictionary(assigned)}, {"condition", code({edge.condition}, "Python")}});
      edges_.push_back(object({{"type", "\"Edge\""},
                               {"src", join({"\"", edge.from, "\""})},
                               {"dst", join({"\"", state, "\""})},
                               {"attributes", object({{"data", typed("InterstateEdge", data)}})}}));
    }
  }

  SDFGXX_COLD void assign(const std::string& symbol, const std::string& value) {
    if (ahead.empty()) return;
    settle();
    ahead = {{ahead[0].from, "1", symbol, value}};
  }

  // Goes on where the condition holds, and returns the other way.
  SDFGXX_COLD transitions split(const std::string& condition) {
    settle();
    ahead[0].condition = condition;
    return {{ahead[0].from, join({"not (", condition, ")"})}};
  }

  // Each way ends in a state of its own, since DaCe keeps only one edge between two states.
  SDFGXX_COLD transitions take_ways() {
    if (!ahead.empty()) settle();
    return std::exchange(ahead, {});
  }

  SDFGXX_COLD void join_ways(const transitions& others) { ahead.insert(ahead.end(), others.begin(), others.end()); }

  SDFGXX_COLD void jump(id label) {
    if (labels.contains(label)) return settle(), go_to(labels[label]);
    for (const transition& way : take_ways()) jumps[label].push_back(way);
  }

  SDFGXX_COLD json finish(const std::string& name, int number, members attributes = {}) {
    if (!ahead.empty()) settle();
    members arrays;
    for (const auto& [array_name, how] : used)
      arrays.emplace_back(array_name, data_.at(array_name).descriptor(how.is_own));
    attributes.emplace_back("name", in_quotes(name));
    attributes.emplace_back("symbols", dictionary(symbols));
    attributes.emplace_back("_arrays", dictionary(arrays));
    return object({{"type", "\"SDFG\""},
                   {"dace_version", "\"1.0.0\""},
                   {"cfg_list_id", number},
                   {"start_block", 0},
                   {"attributes", dictionary(attributes)},
                   {"nodes", array(states_)},
                   {"edges", array(edges_)}});
  }

 private:
  // Afterwards one plain edge lies ahead.
  SDFGXX_COLD void settle() {
    if (ahead.size() != 1 || ahead[0].condition != "1" || !ahead[0].symbol.empty()) add_state("join");
  }

  const catalogue& data_;
  strings states_, edges_;
};

}  // namespace sdfgxx::detail::show::dace
