// The JSON at the head of a safetensors file: an object of objects, whose members are strings or lists of counts.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sdfgxx_torch {

struct index_entry {
  std::map<std::string, std::string> texts;
  std::map<std::string, std::vector<std::uint64_t>> counts;
};

// Strings keep their escapes.
class index_parser {
 public:
  explicit index_parser(std::string_view json) : rest_(json) {}

  // Throws std::invalid_argument.
  std::map<std::string, index_entry> parse() {
    std::map<std::string, index_entry> entries;
    each_member([&](const std::string& name) {
      check(!entries.contains(name));
      index_entry& entry = entries[name];
      each_member([&](const std::string& key) {
        if (peek() == '"')
          entry.texts[key] = text();
        else
          each_item('[', ']', [&] { entry.counts[key].push_back(count()); });
      });
    });
    peek();
    check(rest_.empty());
    return entries;
  }

 private:
  static void check(bool is_as_expected) {
    if (!is_as_expected) throw std::invalid_argument("its index is malformed");
  }

  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  template <std::invocable Item>
  void each_item(char opening, char closing, const Item& item) {
    check(take(opening));
    if (take(closing)) return;
    for (item(); take(','); item()) continue;
    check(take(closing));
  }

  template <std::invocable<std::string> Member>
  void each_member(const Member& member) {
    each_item('{', '}', [&] {
      const std::string name = text();
      check(take(':'));
      member(name);
    });
  }

  std::string text() {
    check(take('"'));
    std::size_t length = 0;
    while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
    check(length < rest_.size());
    std::string found(rest_.substr(0, length));
    rest_.remove_prefix(length + 1);
    return found;
  }

  std::uint64_t count() {
    peek();
    std::uint64_t found = 0;
    const auto [end, problem] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), found);
    check(problem == std::errc{});
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return found;
  }

  std::string_view rest_;
};

}  // namespace sdfgxx_torch
