// What printed code and pictures say beside a statement.
#pragma once

#include "sdfgxx/inspect/code/formulas.hpp"
#include "sdfgxx/inspect/wording.hpp"
#include "sdfgxx/runtime/kernel_names.hpp"

namespace sdfgxx::detail::show {

SDFGXX_COLD inline strings remarks_on(const sdfg& g, id s) {
  const statement& own = g.at(s);
  strings all;
  // clang-format off
  switch (own.heads) {
    case purpose::tasks: all = {"tiles"}; break;
    case purpose::splits: all = {"parts of one sum"}; break;
    case purpose::window: case purpose::sliding_tiles: all = {"tiles with sliding windows"}; break;
    case purpose::second_row: all = {"a second row at once"}; break;
    case purpose::time_tiles: all = {"tiles in time"}; break;
    case purpose::columns: all = {own.kind == act::map ? "columns side by side" : "along the columns"}; break;
    case purpose::split_row: all = {"an interior and its edges"}; break;
    case purpose::parts: all = {"the interior, then the edges"}; break;
    case purpose::workers: all = {"workers of a consume scope"}; break;
    case purpose::product: all = {"on the product kernel"}; break;
    default: break;
  }
  // clang-format on
  if (&g.before_time_tiles(s) != &own) all.emplace_back("tiled in time");
  if (own.vector && own.is_loop()) all.emplace_back("in vectors");
  return all;
}

SDFGXX_COLD inline std::string describe_check(const sdfg& g, const statement& check) {
  return check.about == demand::requirement ? g.text_of(check.hint.name) : string_of(describe_place(check.where));
}

// As a call, with the written arrays marked by `&`.
SDFGXX_COLD inline std::string describe_call(const sdfg& g, name_table& names, const statement& call) {
  strings arguments;
  for (const call_buffer& buffer : buffers_of(g, call))
    arguments.push_back(join({buffer.is_written ? "&" : "", names.of(buffer.container)}));
  if (call.sends == message::none) return join({"application_", call.other, "(", listed(arguments), ")"});
  const std::string verb = identifier_for(name_of(call.sends));
  return join({names.of(call.container), is_start(call.sends) ? ".start_" : ".", verb, "(", listed(arguments), ")"});
}

SDFGXX_COLD inline strings cells_of_table(const sdfg& g, id c) {
  const container& table = g.containers[c];
  strings cells;
  for (int i = 0; i < g[g.extent(c, 0)].immediate; ++i)
    cells.push_back(literal_for(table.type, g.numbers[table.first_number + i]));
  return cells;
}

}  // namespace sdfgxx::detail::show
