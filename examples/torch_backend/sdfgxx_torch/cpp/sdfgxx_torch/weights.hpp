// Reads the weights of an exported model, and refuses a file that is damaged or is for another model.
#pragma once

#include <array>
#include <bit>
#include <filesystem>
#include <fstream>
#include <sdfgxx/sdfgxx.hpp>
#include <span>

#include "safetensors_index.hpp"

namespace sdfgxx_torch {

static_assert(std::endian::native == std::endian::little, "sdfgxx: safetensors are little-endian");

inline std::uint32_t crc32_of(std::span<const std::byte> bytes) {
  static constexpr auto table = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t& r = remainders[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) r = r >> 1 ^ (r % 2 == 1 ? 0xedb88320 : 0);
    }
    return remainders;
  }();
  std::uint32_t sum = ~0U;
  for (const std::byte byte : bytes) sum = sum >> 8 ^ table[(sum ^ std::to_integer<std::uint32_t>(byte)) % 256];
  return ~sum;
}

class weights_file {
 public:
  explicit weights_file(const std::filesystem::path& path) : name_(path.string()), file_(path, std::ios::binary) {
    std::error_code problem;
    const std::uint64_t size = std::filesystem::file_size(path, problem);
    check(!problem && file_.is_open(), "it cannot be opened");
    std::uint64_t length = 0;
    read_bytes(0, std::as_writable_bytes(std::span(&length, 1)));
    check(length <= std::min(size - sizeof length, longest_index), "its index has an impossible length");
    std::string json(length, ' ');
    read_bytes(sizeof length, std::as_writable_bytes(std::span(json)));
    try {
      index_ = index_parser(json).parse();
    } catch (const std::invalid_argument& failure) {
      check(false, failure.what());
    }
    notes_ = std::move(index_["__metadata__"].texts);
    index_.erase("__metadata__");
    check(notes_["sdfgxx"] == "1", "it has not the format that this loader reads; export the model again");
    start_ = sizeof length + length;
    check_tensors_fill(size - start_);
  }

  template <std::copyable T, std::integral... Extents>
  sdfgxx::buffer<T, sizeof...(Extents)> read(const std::string& name, const std::string& type, Extents... extents) {
    check(index_.contains(name), "it has no '" + name + "'");
    index_entry& entry = index_[name];
    const std::vector<std::uint64_t> shape{static_cast<std::uint64_t>(extents)...};
    check(entry.texts["dtype"] == type && entry.counts["shape"] == shape, "'" + name + "' has another type or shape");
    auto cells = sdfgxx::buffer<T, sizeof...(Extents)>(extents...);
    const auto bytes = std::as_writable_bytes(std::span(cells.data(), static_cast<std::size_t>(cells.size())));
    const std::vector<std::uint64_t>& place = entry.counts["data_offsets"];
    check(place[1] - place[0] == bytes.size(), "'" + name + "' has the wrong length");
    read_bytes(start_ + place[0], bytes);
    check(notes_["crc32 " + name] == std::to_string(crc32_of(bytes)), "'" + name + "' fails its checksum");
    return cells;
  }

 private:
  static constexpr std::uint64_t longest_index = 100'000'000;

  void check(bool holds, const std::string& otherwise) const {
    if (!holds) throw sdfgxx::error("sdfgxx: cannot load weights from '" + name_ + "': " + otherwise);
  }

  void read_bytes(std::uint64_t place, std::span<std::byte> bytes) {
    file_.seekg(static_cast<std::streamoff>(place));
    file_.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    check(file_.good(), "it ends early");
  }

  void check_tensors_fill(std::uint64_t size) {
    std::vector<std::vector<std::uint64_t>> places;
    for (auto& [name, entry] : index_) places.push_back(entry.counts["data_offsets"]);
    std::ranges::sort(places);
    std::uint64_t reached = 0;
    for (const std::vector<std::uint64_t>& place : places) {
      check(place.size() == 2 && place[0] == reached && place[0] <= place[1], "its tensors overlap or leave gaps");
      reached = place[1];
    }
    check(reached == size, reached > size ? "it ends early" : "it goes on after its last tensor");
  }

  std::string name_;
  std::ifstream file_;
  std::map<std::string, index_entry> index_;
  std::map<std::string, std::string> notes_;
  std::uint64_t start_ = 0;
};

}  // namespace sdfgxx_torch
