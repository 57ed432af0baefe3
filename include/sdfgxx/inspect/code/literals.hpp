// Spells a number in C++, with the fewest digits that give it back.
#pragma once

#include <charconv>
#include <cmath>

#include "sdfgxx/inspect/code/names.hpp"

namespace sdfgxx::detail::show {

SDFGXX_COLD inline std::string literal_for(scalar type, const number& x) {
  if (type == scalar::boolean) return x.integer != 0 ? "true" : "false";
  if (type == scalar::u64 || type == scalar::u32)
    return std::to_string(static_cast<uint64_t>(x.integer)) + (type == scalar::u64 ? "ull" : "u");
  if (type == scalar::i32 && x.integer == INT32_MIN) return "INT32_MIN";
  if (is_integer(type)) return x.integer == INT64_MIN ? "INT64_MIN" : std::to_string(x.integer);
  if (is_complex(type))
    return join(
        {cpp_name_of(type), "(", literal_for(part_of(type), x), ", ", literal_for(part_of(type), {0, x.imag, 0}), ")"});
  if (is_narrow_real(type) || (type == scalar::f64 && !std::isfinite(x.real)))
    return join({cpp_name_of(type), "(", literal_for(scalar::f32, x), ")"});
  if (!std::isfinite(x.real)) return std::isnan(x.real) ? "NAN" : x.real < 0 ? "-INFINITY" : "INFINITY";
  char digits[32]{};
  type == scalar::f32 ? std::to_chars(digits, digits + 31, static_cast<float>(x.real))
                      : std::to_chars(digits, digits + 31, x.real);
  const bool looks_whole = std::string_view(digits).find_first_of(".e") == std::string_view::npos;
  return join({digits, looks_whole ? ".0" : "", type == scalar::f32 ? "f" : ""});
}

}  // namespace sdfgxx::detail::show
