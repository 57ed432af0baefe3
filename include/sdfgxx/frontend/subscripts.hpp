// Reads the subscripts of an einsum, such as "bij,jk->bik".
#pragma once

#include <cstddef>
#include <cstdint>

#include "sdfgxx/support/array_state.hpp"

namespace sdfgxx::detail {

template <std::size_t Size>
struct subscript_text {
  char letters[Size]{};

  constexpr subscript_text(const char (&text)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) letters[i] = text[i];
  }
};

// A label is a number below 64. Those of an ellipsis come first, then the letters in the order of ASCII.
using label_set = std::uint64_t;
constexpr label_set label_bit(int label) { return label_set{1} << label; }

// One label per axis. A rank above max_rank is counted, but not stored.
struct axis_labels {
  int rank = 0;
  int labels[max_rank]{};
  label_set all = 0, repeated = 0;

  constexpr void push(int label) {
    if (rank < max_rank) labels[rank] = label;
    ++rank;
    repeated |= all & label_bit(label);
    all |= label_bit(label);
  }

  constexpr void push_ellipsis(int axes) {
    for (int label = max_rank - axes; label < max_rank; ++label) push(label);
  }
};

enum class misspelling : std::uint8_t { none, symbol, operand_count, rank, output, too_many_axes };

// `after[i]` labels the product of the operands up to `i`, so the last is the output.
template <int Count>
struct subscripts {
  axis_labels operands[unsigned{Count}], after[unsigned{Count}];
  misspelling error = misspelling::none;

  constexpr subscripts(const char* text, const int (&ranks)[unsigned{Count}]) : at_(text) {
    label_set seen = 0, twice = 0;
    for (int i = 0; i < Count; ++i) {
      if (i > 0 && !skip(",")) report(at_end_of_inputs() ? misspelling::operand_count : misspelling::symbol);
      operands[i] = read_labels(ranks[i], 0);
      if (operands[i].rank != ranks[i] && (*at_ == ',' || at_end_of_inputs())) report(misspelling::rank);
      twice |= operands[i].repeated | (seen & operands[i].all);
      seen |= operands[i].all;
    }
    if (*at_ == ',') report(misspelling::operand_count);
    read_output(seen, twice);
    for (int i = Count - 2; i > 0; --i) keep_needed_after(i);
    for (const axis_labels& result : after)
      if (result.rank > max_rank) report(misspelling::too_many_axes);
  }

 private:
  static constexpr label_set of_ellipsis = label_bit(max_rank) - 1;

  constexpr void report(misspelling found) { error = error == misspelling::none ? found : error; }
  constexpr bool at_end_of_inputs() const { return *at_ == '\0' || *at_ == '-'; }

  constexpr bool skip(const char* word) {
    while (*at_ == ' ') ++at_;
    const char* next = at_;
    for (; *word != '\0'; ++word, ++next)
      if (*next != *word) return false;
    at_ = next;
    return true;
  }

  constexpr int read_letter() {
    skip("");
    if ('A' <= *at_ && *at_ <= 'Z') return max_rank + (*at_++ - 'A');
    return 'a' <= *at_ && *at_ <= 'z' ? max_rank + 26 + (*at_++ - 'a') : 0;
  }

  // An ellipsis stands for the axes that the letters leave of `rank`, and for at least `least`.
  constexpr axis_labels read_labels(int rank, int least) {
    axis_labels found;
    while (const int label = read_letter()) found.push(label);
    if (!skip("...")) return found;
    const char* const rest = at_;
    int left = rank - found.rank;
    while (read_letter() != 0) --left;
    found.push_ellipsis(left > least ? left : least);
    at_ = rest;
    while (const int label = read_letter()) found.push(label);
    return found;
  }

  constexpr void read_output(label_set seen, label_set twice) {
    axis_labels& output = after[Count - 1];
    if (skip("->")) {
      output = read_labels(0, __builtin_popcountll(seen & of_ellipsis));
    } else {
      for (int label = 0; label < 64; ++label)
        if ((seen & (of_ellipsis | ~twice) & label_bit(label)) != 0) output.push(label);
    }
    if (*at_ != '\0') report(misspelling::symbol);
    if (output.repeated != 0 || (output.all & ~seen) != 0) report(misspelling::output);
  }

  constexpr void keep_needed_after(int last) {
    label_set needed = after[Count - 1].all;
    for (int i = last + 1; i < Count; ++i) needed |= operands[i].all;
    for (int i = 0; i <= last; ++i)
      for (int axis = 0; axis < operands[i].rank && axis < max_rank; ++axis) {
        const int label = operands[i].labels[axis];
        if ((needed & ~after[last].all & label_bit(label)) != 0) after[last].push(label);
      }
  }

  const char* at_;
};

}  // namespace sdfgxx::detail
