// Encodes a picture as a PNG file, without compression.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

using pixel = std::array<std::uint8_t, 3>;  // Red, green and blue.

inline std::string big_endian(std::size_t word) {
  return {static_cast<char>(word >> 24), static_cast<char>(word >> 16), static_cast<char>(word >> 8),
          static_cast<char>(word)};
}

inline std::uint32_t crc32(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0xEDB88320);
  }
  return ~crc;
}

inline std::uint32_t adler32(std::string_view bytes) {
  std::uint32_t sum = 1, sum_of_sums = 0;
  for (const char byte : bytes) {
    sum = (sum + static_cast<std::uint8_t>(byte)) % 65521;
    sum_of_sums = (sum_of_sums + sum) % 65521;
  }
  return sum_of_sums << 16 | sum;
}

inline std::string zlib_stream(std::string_view bytes) {
  std::string stream = "\x78\x01";
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t length = std::min<std::size_t>(rest.size(), 0xFFFF), is_last = length == rest.size();
    for (const std::size_t byte : {is_last, length, length >> 8, ~length, ~length >> 8})
      stream += static_cast<char>(byte);
    stream += rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return stream + big_endian(adler32(bytes));
}

inline std::string png_chunk(const char* type, const std::string& data) {
  const std::string checked = type + data;
  return big_endian(data.size()) + checked + big_endian(crc32(checked));
}

std::string encode_png(int height, int width, std::invocable<int, int> auto pixel_at) {
  std::string rows;
  for (int y = 0; y < height; ++y) {
    rows += '\0';  // The row has no filter.
    for (int x = 0; x < width; ++x)
      for (const std::uint8_t channel : pixel_at(y, x)) rows += static_cast<char>(channel);
  }
  const std::string shape = big_endian(static_cast<std::size_t>(width)) + big_endian(static_cast<std::size_t>(height));
  const std::string eight_bit_rgb{8, 2, 0, 0, 0};
  return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", shape + eight_bit_rgb) + png_chunk("IDAT", zlib_stream(rows)) +
         png_chunk("IEND", "");
}
