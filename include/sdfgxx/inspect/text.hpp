// Text that is written during compilation, so that a report adds one string to a program, and no code.
#pragma once

#include <concepts>
#include <cstdint>

#include "sdfgxx/ir/frozen.hpp"

namespace sdfgxx::detail {

class text {
 public:
  list<char> letters;

  constexpr text() = default;

  // Words, numbers and other texts, one after another.
  template <std::destructible... Part>
  constexpr explicit text(const Part&... parts) {
    (add(parts), ...);
  }

  constexpr void add(const text& other) { letters.append(other.letters); }

  constexpr void add(const char* words) {
    while (*words != '\0') letters.push(*words++);
  }

  constexpr void add(std::int64_t count) {
    if (count >= 10) add(count / 10);
    letters.push(static_cast<char>('0' + count % 10));
  }
};

struct frozen_text_size {
  int letters;
};

template <frozen_text_size Room>
struct frozen_text : frozen_list<char, Room.letters> {
  constexpr explicit frozen_text(const text& from) : frozen_list<char, Room.letters>(from.letters) {}
  constexpr frozen_text_size sizes() const { return {.letters = this->size}; }
};

}  // namespace sdfgxx::detail
