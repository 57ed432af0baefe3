// The pieces of DaCe's JSON. Every value here is JSON already.
#pragma once

#include <utility>

#include "sdfgxx/inspect/escapes.hpp"
#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail::show::dace {

using json = std::string;
using members = std::vector<std::pair<std::string, json>>;

struct member {
  const char* key;
  phrase value;
};

SDFGXX_COLD inline json object(std::initializer_list<member> all) {
  json text;
  for (const member& next : all) text += join({text.empty() ? "" : ",", "\"", next.key, "\":", next.value});
  return join({"{", text, "}"});
}

SDFGXX_COLD inline json dictionary(const members& all) {
  strings items;
  for (const auto& [key, value] : all) items.push_back(join({in_quotes(key), ":", value}));
  return join({"{", listed(items, ","), "}"});
}

SDFGXX_COLD inline json array(const strings& items) { return join({"[", listed(items, ",\n"), "]"}); }

SDFGXX_COLD inline json array_of_words(const strings& words) {
  strings items;
  for (const std::string& word : words) items.push_back(in_quotes(word));
  return join({"[", listed(items, ","), "]"});
}

SDFGXX_COLD inline json typed(const char* type, const json& attributes) {
  return object({{"type", in_quotes(type)}, {"attributes", attributes}});
}

SDFGXX_COLD inline json code(const strings& lines, const char* language) {
  strings escaped;
  for (const std::string& line : lines) escaped.push_back(in_quotes(line).substr(1, in_quotes(line).size() - 2));
  return object({{"string_data", join({"\"", listed(escaped, "\\n"), "\""})}, {"language", in_quotes(language)}});
}

// With no `firsts`, the `lasts` are extents.
SDFGXX_COLD inline json range(const strings& firsts, const strings& lasts) {
  strings axes;
  for (std::size_t axis = 0; axis < lasts.size(); ++axis)
    axes.push_back(object({{"start", in_quotes(firsts.empty() ? "0" : firsts[axis])},
                           {"end", in_quotes(firsts.empty() ? join({"(", lasts[axis], ") - 1"}) : lasts[axis])},
                           {"step", "\"1\""},
                           {"tile", "\"1\""}}));
  return object({{"type", "\"Range\""}, {"ranges", join({"[", listed(axes, ","), "]"})}});
}

// DaCe's C++ lacks 16-bit floats, so they travel as their bits.
SDFGXX_COLD inline json dtype(scalar type) {
  constexpr const char* names[] = {"bool",   "int8",    "uint8",   "int16",     "uint16",
                                   "int32",  "uint32",  "int64",   "uint64",    "uint16",
                                   "uint16", "float32", "float64", "complex64", "complex128"};
  return in_quotes(names[static_cast<int>(type)]);
}

// An array or a scalar. Its shape is in SymPy's spelling, which DaCe's C++ shares.
struct datum {
  scalar type = scalar::i64;
  strings shape{"1"};
  bool is_scalar = false, column_major = false;

  SDFGXX_COLD std::string product(std::size_t first, std::size_t end) const {
    strings factors;
    for (std::size_t axis = first; axis < end; ++axis) factors.push_back(join({"(", shape[axis], ")"}));
    return factors.empty() ? "1" : listed(factors, " * ");
  }

  SDFGXX_COLD std::string stride(std::size_t axis) const {
    return column_major ? product(0, axis) : product(axis + 1, shape.size());
  }

  SDFGXX_COLD json descriptor(bool is_transient) const {
    strings strides;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) strides.push_back(stride(axis));
    members all{{"dtype", dtype(type)},
                {"shape", array_of_words(shape)},
                {"transient", is_transient ? "true" : "false"},
                {"lifetime", is_transient ? "\"SDFG\"" : "\"Scope\""}};
    if (!is_scalar) {
      all.emplace_back("strides", array_of_words(strides));
      all.emplace_back("total_size", in_quotes(product(0, shape.size())));
      all.emplace_back("offset", array_of_words(strings(shape.size(), "0")));
    }
    return typed(is_scalar ? "Scalar" : "Array", dictionary(all));
  }
};

}  // namespace sdfgxx::detail::show::dace
