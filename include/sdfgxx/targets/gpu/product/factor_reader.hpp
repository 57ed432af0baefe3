// Brings a factor into shared memory step by step, by way of registers, so that one step loads while another is summed.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/product/held_chunk.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles {

// A thread takes its cells so that a warp's loads are neighbours in memory:
//   if lines are the nearest neighbours, a chunk of one line, cell by cell, with a line for each lane;
//   if the depth is contiguous and aligned, a chunk of one line at once, with four lanes for each line;
//   otherwise one place in the depth of several lines, with a place for each lane.
template <element_type Factor, int Side, int Lines, int Depth>
class factor_reader {
  using cell = staged_as<Factor>;
  static constexpr int cells = chunk_cells<cell>, step_cells = staging_area<cell>::step_cells;
  static constexpr int line_gap = product_tile_lines / cells, kept_lines = Lines > 1 ? cells : 1;
  using source_chunk = typename held_chunk<Factor>::source;

 public:
  SDFGXX_PORTABLE factor_reader(int thread, const Factor* origin, const axis_group<Lines>& lines, int64_t first_line,
                                const axis_group<Depth>& depth, int site)
      : origin_(origin), depth_stride_(depth.innermost().strides[Side]), site_(site + Side * sites_of_factor) {
    const bool along_depth = depth.innermost().template spacing<Side>() < lines.innermost().template spacing<0>();
    is_wide_ = along_depth && has_aligned_chunks(origin, lines, depth);
    spans_lines_ = along_depth && !is_wide_ && cells > 1;
    const int line = spans_lines_  ? thread / step_cells
                     : along_depth ? thread / line_chunks
                                   : thread % product_tile_lines;
    place_ =
        spans_lines_ ? thread % step_cells : cells * (along_depth ? thread % line_chunks : thread / product_tile_lines);
    const int lines_left = part_within(lines.size(), first_line, product_tile_lines) - line;
    cells_in_lines_ = lines_left <= 0 ? 0 : spans_lines_ ? (lines_left + line_gap - 1) / line_gap : cells;
    panel_offset_ = chunk_offset(line, place_ / cells) + place_ % cells * int{sizeof(cell)};
    cell_stride_ = !spans_lines_ ? (Depth == 1 ? depth_stride_ : 0)
                   : Lines <= 1  ? lines.template offset<0>(line_gap)
                                 : 0;
    line_offsets_[0] = lines.template offset<0>(first_line + line);
    SDFGXX_IN_REGISTERS
    for (int n = 1; n < kept_lines; ++n)
      line_offsets_[n] = spans_lines_ ? lines.template offset<0>(first_line + line + n * line_gap) : +line_offsets_[0];
  }

  // The step has `count` places of the depth, from `first` on. If the depth has several axes, `offsets` has theirs.
  template <gpu_thread Thread>
  SDFGXX_PORTABLE void fetch(const Thread& t, int64_t first, int count, const int64_t* offsets) {
    const int in_depth = spans_lines_ && place_ < count ? cells : count - place_;
    const int inside = in_depth < cells_in_lines_ ? in_depth : +cells_in_lines_;
    // The parts of a cell's offset that grow evenly. It may wrap around beyond the last cell.
    uint64_t even = Depth == 1 ? static_cast<uint64_t>(first + place_) * static_cast<uint64_t>(depth_stride_) : 0;
    if (Lines <= 1) even += static_cast<uint64_t>(line_offsets_[0]);
    if (is_wide_ && inside == cells) {
      const auto* const source = reinterpret_cast<const source_chunk*>(address(t, even, 0, offsets));
      return held_.set_all(t.load(source, site_ + wide_fetch_site));
    }
    const auto stride = static_cast<uint64_t>(cell_stride_ + late_zero());
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < cells; ++n, even += stride) {
      held_.set(n, padding());
      if (n < inside) held_.set(n, t.load(address(t, even, n, offsets), site_ + fetch_site));
    }
  }

  template <gpu_thread Thread>
  SDFGXX_PORTABLE void put(const Thread& t, unsigned char* panel) const {
    unsigned char* const start = panel + panel_offset_;
    if (!spans_lines_)
      return t.store(reinterpret_cast<decltype(held_.all())*>(start), held_.all(), site_ + wide_put_site);
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < cells; ++n)
      t.store(reinterpret_cast<cell*>(start + n * line_gap * product_line_bytes), held_.at(n), site_ + put_site);
  }

 private:
  SDFGXX_PORTABLE static bool has_aligned_chunks(const Factor* origin, const axis_group<Lines>& lines,
                                                 const axis_group<Depth>& depth) {
    return reinterpret_cast<std::uintptr_t>(origin) % sizeof(source_chunk) == 0 &&
           depth.innermost().strides[Side] == 1 && (Depth == 1 || depth.innermost().extent % cells == 0) &&
           depth.template moves_by_multiples<Side>(cells, true) && lines.template moves_by_multiples<0>(cells, false);
  }

  // The product of the two sides' is -0, which changes no sum.
  SDFGXX_PORTABLE static Factor padding() {
    if constexpr (narrow_real<Factor>) {
      return Factor::from_bits(Side == 0 ? 0x8000 : 0);
    } else if constexpr (std::floating_point<Factor>) {
      return Side == 0 ? -Factor{} : Factor{};
    } else {
      return Factor{};
    }
  }

  template <gpu_thread Thread>
  SDFGXX_PORTABLE const Factor* address(const Thread& t, uint64_t even, int n, const int64_t* offsets) const {
    auto offset = static_cast<int64_t>(even);
    if constexpr (Lines > 1) offset += line_offsets_[n];
    if constexpr (Depth > 1) offset += t.load(offsets + (spans_lines_ ? place_ : place_ + n), site_ + offset_site);
    return origin_ + offset;
  }

  const Factor* origin_;
  int64_t depth_stride_, cell_stride_;
  int site_;
  bool is_wide_, spans_lines_;
  int place_, panel_offset_;  // Of the thread's first cell.
  int cells_in_lines_;        // How many of its cells are in lines that exist.
  int64_t line_offsets_[unsigned{kept_lines}];
  held_chunk<Factor> held_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles
