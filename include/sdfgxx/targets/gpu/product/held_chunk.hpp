// The cells that a thread has loaded for the next step, and has yet to put in shared memory.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/product/panel.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles {

template <element_type Factor>
class held_chunk {
  using cell = staged_as<Factor>;

 public:
  using source = wide_cells<Factor, chunk_cells<cell>>;

  SDFGXX_PORTABLE void set_all(const source& loaded) {
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < chunk_cells<cell>; ++n) set(n, loaded.cells[n]);
  }
  SDFGXX_PORTABLE void set(int n, const Factor& loaded) { held_.cells[n] = static_cast<cell>(loaded); }

  SDFGXX_PORTABLE chunk_of<cell> all() const { return held_; }
  SDFGXX_PORTABLE cell at(int n) const { return held_.cells[n]; }

 private:
  chunk_of<cell> held_{};
};

// To pack or unpack 16-bit cells would be to wait for their loads, so they stay as they came.
template <narrow_real Factor>
class held_chunk<Factor> {
 public:
  using source = chunk_of<std::uint32_t>;

  SDFGXX_PORTABLE void set_all(const source& loaded) {
    is_packed_ = true;
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < 4; ++n) bits_[2 * n] = loaded.cells[n];
  }
  SDFGXX_PORTABLE void set(int n, Factor loaded) {
    is_packed_ = false;
    bits_[n] = loaded.bits();
  }

  SDFGXX_PORTABLE source all() const {
    source words;
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < 4; ++n) words.cells[n] = bits_[2 * n] | (is_packed_ ? 0 : bits_[2 * n + 1] << 16);
    return words;
  }
  // Only of cells that were set one by one.
  SDFGXX_PORTABLE Factor at(int n) const { return Factor::from_bits(bits_[n]); }

 private:
  std::uint32_t bits_[8]{};
  bool is_packed_ = false;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles
