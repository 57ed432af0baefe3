// A picture of a graph, before it has a format or a layout: boxes within boxes, and arrows between neighbours.
#pragma once

#include "sdfgxx/inspect/escapes.hpp"
#include "sdfgxx/ir/fault.hpp"

namespace sdfgxx::detail::show {

enum class shape : std::uint8_t {
  argument,
  transient,
  tasklet,
  action,  // A call, a message, a binding or a jump.
  // Scopes. Their arrows start at an entry and end at an exit.
  map,
  ordered,  // A loop or a branch inside a map.
  // Frames.
  state,
  control,
  program,
};

// As an end of an arrow: the entry or the exit of the scope.
inline constexpr int rim = -1;

enum class flow : std::uint8_t { cells, update, value, control };

struct arrow {
  int from = rim, to = rim;
  std::string label;
  flow kind = flow::cells;
};

struct figure {
  shape kind = shape::program;
  strings lines{};
  place where{};
  std::vector<figure> parts{};  // Every arrow leads to a later one.
  std::vector<arrow> arrows{};

  bool is_box() const { return kind >= shape::map; }
  bool is_scope() const { return kind == shape::map || kind == shape::ordered; }
  const figure& part(int position) const { return parts[static_cast<std::size_t>(position)]; }
  int size() const { return static_cast<int>(parts.size()); }

  SDFGXX_COLD int add(figure&& inner) {
    parts.push_back(static_cast<figure&&>(inner));
    return size() - 1;
  }
};

struct paint {
  const char *name, *fill, *stroke, *inside;
};

constexpr paint paint_for(shape kind) {
  constexpr paint all[] = {
      {"argument", "#ffffff", "#1f2933", ""},
      {"transient", "#f1f3f5", "#7b8794", ""},
      {"tasklet", "#fff8e1", "#c99a2e", ""},
      {"action", "#fde8e8", "#c25b5b", ""},
      {"map", "#bfe3d0", "#2f8a5f", "#eef8f2"},
      {"ordered", "#ddd3f3", "#7356b8", "#f6f3fc"},
      {"state", "", "#8fb3dc", "#f2f7fd"},
      {"control", "", "#7356b8", "#fbfaff"},
      {"program", "", "", ""},
  };
  return all[static_cast<int>(kind)];
}

}  // namespace sdfgxx::detail::show
