// Keeps users' text as text, in each format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sdfgxx/inspect/text.hpp"
#include "sdfgxx/support/error.hpp"

namespace sdfgxx::detail::show {

using strings = std::vector<std::string>;

SDFGXX_COLD inline std::string string_of(const text& words) { return {words.letters.begin(), words.letters.end()}; }

SDFGXX_COLD inline std::string listed(const strings& items, const char* separator = ", ") {
  std::string all;
  for (const std::string& item : items) all.append(&item == items.data() ? "" : separator).append(item);
  return all;
}

SDFGXX_COLD inline strings lines_of(std::string_view all) {
  strings lines;
  for (std::size_t end = 0; (end = all.find('\n')) != all.npos; all.remove_prefix(end + 1))
    lines.emplace_back(all.substr(0, end));
  return lines;
}

constexpr bool continues_letter(char byte) { return (byte & 0xC0) == 0x80; }

// How many bytes the printable UTF-8 letter at the start has. Zero if there is none.
SDFGXX_COLD inline std::size_t length_of_letter(std::string_view words) {
  const auto lead = static_cast<unsigned char>(words[0]);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || words.size() < length) return 0;
  unsigned point = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if (!continues_letter(words[i])) return 0;
    point = point << 6 | (static_cast<unsigned char>(words[i]) & 0x3FU);
  }
  const unsigned least = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x1'0000;
  const bool is_letter = point <= 0x10'FFFF && (point < 0xD800 || point > 0xDFFF) && (point | 1) != 0xFFFF;
  return point >= least && is_letter ? length : 0;
}

// One line of valid UTF-8. Any other byte is spelled \xNN.
SDFGXX_COLD inline std::string printable(std::string_view words) {
  std::string shown;
  while (!words.empty()) {
    const std::size_t length = length_of_letter(words);
    const auto byte = static_cast<unsigned char>(words[0]);
    if (length == 0) shown += {'\\', 'x', "0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    shown += words.substr(0, length);
    words.remove_prefix(length == 0 ? 1 : length);
  }
  return shown;
}

SDFGXX_COLD inline int count_letters(std::string_view words) {
  int count = 0;
  for (const char byte : words) count += continues_letter(byte) ? 0 : 1;
  return count;
}

SDFGXX_COLD inline std::string shortened(std::string words, int most_letters) {
  if (count_letters(words) <= most_letters) return words;
  std::size_t end = 0;
  for (int kept = 0; kept < most_letters - 1; ++kept)
    for (++end; continues_letter(words[end]);) ++end;
  return words.replace(end, words.npos, "…");
}

// For HTML, SVG and Graphviz's HTML-like labels, in content and in attributes.
SDFGXX_COLD inline std::string in_markup(std::string_view words) {
  std::string safe;
  for (const char letter : printable(words)) {
    const bool is_special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    is_special ? safe += join({"&#", int{letter}, ";"}) : safe += letter;
  }
  return safe;
}

// A string literal of JSON or C++.
SDFGXX_COLD inline std::string in_quotes(std::string_view words) {
  std::string safe = "\"";
  for (const char letter : printable(words)) safe.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
  return safe += '"';
}

}  // namespace sdfgxx::detail::show
