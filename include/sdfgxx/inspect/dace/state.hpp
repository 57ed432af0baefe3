// One of DaCe's states: a tasklet or a nested graph, perhaps in a map, between the arrays that it reads and writes.
#pragma once

#include <map>

#include "sdfgxx/inspect/dace/json.hpp"

namespace sdfgxx::detail::show::dace {

using catalogue = std::map<std::string, datum>;

struct port {
  std::string data, connector;
  strings cell{};         // With none it is the whole array, of which any part may be touched.
  const char* sign = "";  // Of the operator that resolves conflicts.
};

struct work {
  const char* type = "Tasklet";
  std::string label{};
  members attributes{};
  std::vector<port> inputs{}, outputs{};
};

struct map_scope {
  std::string label;
  strings counters, counts;
};

class state_writer {
 public:
  explicit state_writer(const catalogue& data) : data_(data) {}

  // The work is node 0, and a map's entry and exit are 1 and 2.
  SDFGXX_COLD void write(work own, const map_scope* map) {
    own.attributes.emplace_back("label", in_quotes(own.label));
    own.attributes.emplace_back("in_connectors", connectors_of(own, own.inputs));
    own.attributes.emplace_back("out_connectors", connectors_of(own, own.outputs));
    add_node(own.type, own.label, own.attributes, map != nullptr ? "\"1\"" : "null", map != nullptr ? "\"2\"" : "null");
    if (map != nullptr) add_map(own, *map);
    for (const bool is_output : {false, true}) {
      std::map<std::string, int> arrays;
      const std::vector<port>& ports = is_output ? own.outputs : own.inputs;
      if (map != nullptr && ports.empty()) add_edge(is_output, {0, {}}, {is_output ? 2 : 1, {}}, nullptr);
      for (const port& next : ports) {
        const bool is_first = arrays.emplace(next.data, static_cast<int>(nodes.size())).second;
        if (is_first) add_node("AccessNode", next.data, {{"data", in_quotes(next.data)}}, "null", "null");
        map != nullptr ? pass_through_map(next, is_output, is_first ? arrays[next.data] : 0)
                       : add_edge(is_output, {0, next.connector}, {arrays[next.data], {}}, &next);
      }
    }
    strings outermost{map != nullptr ? "1" : "0"};
    for (int node = map != nullptr ? 3 : 1; node < static_cast<int>(nodes.size()); ++node)
      outermost.push_back(join({node}));
    scopes = join({"{\"-1\":[", listed(outermost, ","), map != nullptr ? "],\"1\":[0,2]}" : "]}"});
  }

  strings nodes, edges;
  json scopes = "{\"-1\":[]}";

 private:
  struct end {
    int node;
    std::string connector;
  };

  SDFGXX_COLD json connectors_of(const work& own, const std::vector<port>& ports) const {
    members all;
    for (const port& next : ports) {
      const json type = dtype(data_.at(next.data).type);
      const json pointer = object({{"type", "\"pointer\""}, {"dtype", type}});
      all.emplace_back(next.connector, own.type != std::string_view("Tasklet") ? "null"
                                       : next.cell.empty()                     ? pointer
                                                                               : type);
    }
    return dictionary(all);
  }

  SDFGXX_COLD static json passages(const std::vector<port>& ports, const char* side) {
    std::map<std::string, json> all;
    for (const port& next : ports) all[side + next.data] = "null";
    return dictionary({all.begin(), all.end()});
  }

  SDFGXX_COLD void add_map(const work& own, const map_scope& map) {
    add_node("MapEntry", map.label,
             {{"label", in_quotes(map.label)},
              {"params", array_of_words(map.counters)},
              {"range", range({}, map.counts)},
              {"in_connectors", passages(own.inputs, "IN_")},
              {"out_connectors", passages(own.inputs, "OUT_")}},
             "null", "\"2\"");
    add_node("MapExit", map.label,
             {{"in_connectors", passages(own.outputs, "IN_")}, {"out_connectors", passages(own.outputs, "OUT_")}},
             "\"1\"", "\"2\"");
  }

  // The edge between the map and the array's node is added once.
  SDFGXX_COLD void pass_through_map(const port& own, bool is_output, int array_node) {
    const int rim = is_output ? 2 : 1;
    add_edge(is_output, {0, own.connector}, {rim, (is_output ? "IN_" : "OUT_") + own.data}, &own);
    const port whole{own.data, {}, {}, own.sign};
    if (array_node != 0) add_edge(is_output, {rim, (is_output ? "OUT_" : "IN_") + own.data}, {array_node, {}}, &whole);
  }

  SDFGXX_COLD void add_node(const char* type, const std::string& label, const members& attributes, const char* entry,
                            const char* exit) {
    nodes.push_back(object({{"type", in_quotes(type)},
                            {"id", static_cast<int>(nodes.size())},
                            {"label", in_quotes(label)},
                            {"scope_entry", entry},
                            {"scope_exit", exit},
                            {"attributes", dictionary(attributes)}}));
  }

  SDFGXX_COLD json memlet(const port* own) const {
    if (own == nullptr) return typed("Memlet", object({{"volume", "\"0\""}}));
    const datum& moved = data_.at(own->data);
    const bool is_whole = own->cell.empty();
    return typed("Memlet",
                 object({{"data", in_quotes(own->data)},
                         {"subset", range(own->cell, is_whole ? moved.shape : own->cell)},
                         {"volume", is_whole ? "\"0\"" : "\"1\""},
                         {"dynamic", is_whole ? "true" : "false"},
                         {"wcr", *own->sign != '\0' ? join({"\"lambda a, b: a ", own->sign, " b\""}) : "null"}}));
  }

  SDFGXX_COLD void add_edge(bool is_outward, const end& inner, const end& outer, const port* carried) {
    const end &from = is_outward ? inner : outer, &to = is_outward ? outer : inner;
    edges.push_back(object({{"type", "\"MultiConnectorEdge\""},
                            {"src", join({"\"", from.node, "\""})},
                            {"src_connector", from.connector.empty() ? "null" : in_quotes(from.connector)},
                            {"dst", join({"\"", to.node, "\""})},
                            {"dst_connector", to.connector.empty() ? "null" : in_quotes(to.connector)},
                            {"attributes", object({{"data", memlet(carried)}})}}));
  }

  const catalogue& data_;
};

}  // namespace sdfgxx::detail::show::dace
