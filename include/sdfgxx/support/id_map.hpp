// Maps and sets of the small integers that name the parts of a graph.
#pragma once

#include <cstdint>

#include "sdfgxx/support/list.hpp"

namespace sdfgxx::detail {

// A position in one of the graph's tables. Zero means none.
using id = int;

// Its cost follows the number of entries, not the size of the graph. A missing key gives zero.
class id_map {
 public:
  constexpr int operator[](id key) const { return used_ == 0 ? 0 : cells_[find(key) + 1]; }

  constexpr void set(id key, int value) {
    if (4 * used_ >= cells_.size()) grow();
    const int at = find(key);
    if (cells_[at] == 0) ++used_;
    cells_[at] = key;
    cells_[at + 1] = value;
  }

  // True the first time that it sees `key`.
  constexpr bool visit(id key) {
    if ((*this)[key] != 0) return false;
    set(key, 1);
    return true;
  }

 private:
  constexpr int find(id key) const {
    const int* const cells = cells_.begin();
    int at = static_cast<int>(static_cast<unsigned>(key) * 22U) & mask_;
    while (cells[at] != 0 && cells[at] != key) at = (at + 2) & mask_;
    return at;
  }

  constexpr void grow() {
    const list<int> old = static_cast<list<int>&&>(cells_);
    cells_ = list<int>(old.empty() ? 32 : 4 * old.size());
    mask_ = cells_.size() - 2;
    used_ = 0;
    for (int at = 0; at < old.size(); at += 2)
      if (old[at] != 0) set(old[at], old[at + 1]);
  }

  list<int> cells_;  // Keys and values in turn.
  int mask_ = 0;
  int used_ = 0;
};

// One bit per id, for sets that are intersected often.
class id_set {
 public:
  constexpr bool contains(id member) const {
    return member / 64 < words_.size() && (words_[member / 64] & bit(member));
  }

  constexpr void insert(id member) {
    while (words_.size() <= member / 64) words_.push(0);
    words_[member / 64] |= bit(member);
  }

  constexpr void insert(const id_set& other) {
    while (words_.size() < other.words_.size()) words_.push(0);
    for (int word = 0; word < other.words_.size(); ++word) words_[word] |= other.words_[word];
  }

  // The smallest member of both sets, or zero.
  constexpr id shared_with(const id_set& other) const {
    for (int word = 0; word < words_.size() && word < other.words_.size(); ++word)
      if (const std::uint64_t both = words_[word] & other.words_[word]) return 64 * word + __builtin_ctzll(both);
    return 0;
  }

 private:
  static constexpr std::uint64_t bit(id member) { return std::uint64_t{1} << (member % 64); }

  list<std::uint64_t> words_;
};

}  // namespace sdfgxx::detail
