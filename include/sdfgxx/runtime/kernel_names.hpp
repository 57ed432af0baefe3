// What a kernel is called, in the words of the program that it came from.
#pragma once

#include <string>
#include <string_view>

#include "sdfgxx/ir/message.hpp"
#include "sdfgxx/support/error.hpp"

namespace sdfgxx::detail {

// Passes copy statements, but a copy keeps its line and its name.
inline bool have_same_origin(const statement& a, const statement& b) {
  return a.where.line == b.where.line && a.hint.name == b.hint.name && std::string_view(a.where.file) == b.where.file;
}

// The loops in it, and those that were fused into them.
SDFGXX_COLD inline list<id> origins_of(const sdfg& g, id root) {
  list<id> all;
  const auto has = [&](id s) {
    for (const id known : all)
      if (have_same_origin(g.at(known), g.at(s))) return true;
    return false;
  };
  for (const id s : g.tree(root))
    if (g.at(s).is_loop() && !has(s)) all.push(s);
  for (int i = g.notes.size() - 1; i >= 0; --i) {
    const note& made = g.notes[i];
    if (made.kind == verdict::merged && has(made.first) && !has(made.second)) all.push(made.second);
    if (made.kind == verdict::recomputed && has(made.second) && !has(made.first)) all.push(made.first);
  }
  return all;
}

// Such as "lap + flux, writing out (diffusion.cpp:12)".
SDFGXX_COLD inline std::string describe_kernel(const sdfg& g, id root) {
  const statement& own = g.at(root);
  id_set named, declared;
  for (const id s : origins_of(g, root)) named.insert(g.at(s).hint.name);
  std::string names, arrays;
  const auto add = [&](std::string& to, const char* separator, id name) {
    const std::string item = join({separator, g.text_of(name)});
    if ((to + separator).find(item + separator) == to.npos) to += item;
  };
  for (id name = 1; name < g.text.size(); ++name)
    if (named.contains(name)) add(names, " + ", name);
  for (const id s : g.tree(root)) {
    const id c = g.at(s).container;
    if (g.at(s).kind == act::declare) declared.insert(c);
    if (g.at(s).is_write() && !declared.contains(c) && g.containers[c].name != 0)
      add(arrays, ", ", g.containers[c].name);
  }
  const char* const kind = own.kind == act::call           ? name_of(own.sends)
                           : own.heads == purpose::library ? "library call"
                           : own.kind == act::map          ? "map"
                                                           : "loop";
  const std::string_view file = own.where.file;
  return join({names.empty() ? kind : names.substr(3), arrays.empty() ? "" : ", writing" + arrays.substr(1), " (",
               own.where.file + (file.rfind('/') + 1), ":", own.where.line, ")"});
}

}  // namespace sdfgxx::detail
