// Brings a factor into shared memory step by step, by way of registers, so that one step loads while another is summed.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/product/panel.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::teamwork {

// A thread takes its cells so that a warp's loads are neighbours in memory:
//   if lines are the nearest neighbours, a chunk of one line, cell by cell, with a line for each lane;
//   if the depth is contiguous and aligned, a chunk of one line at once, with four lanes for each line;
//   otherwise one place in the depth of several lines, with a place for each lane.
template <element_type Factor, int Side, int Lines, int Depth>
class factor_reader {
  using cell = staged_as<Factor>;
  static constexpr int cells = chunk_cells<cell>, step_cells = staging_area<cell>::step_cells;
  static constexpr int line_gap = product_tile_lines / cells;
  using source_chunk = wide_cells<Factor, cells>;

 public:
  SDFGXX_PORTABLE factor_reader(int thread, const Factor* origin, const axis_group<Lines>& lines, int64_t first_line,
                                const axis_group<Depth>& depth, int site)
      : origin_(origin),
        depth_stride_(depth.innermost().strides[Side]),
        lines_(part_within(lines.size(), first_line, product_tile_lines)),
        site_(site + Side * sites_of_factor) {
    const bool along_depth = depth.innermost().template spacing<Side>() < lines.innermost().template spacing<0>();
    is_wide_ = along_depth && has_aligned_chunks(origin, lines, depth);
    spans_lines_ = along_depth && !is_wide_ && cells > 1;
    line_ = spans_lines_ ? thread / step_cells : along_depth ? thread / line_chunks : thread % product_tile_lines;
    place_ =
        spans_lines_ ? thread % step_cells : cells * (along_depth ? thread % line_chunks : thread / product_tile_lines);
    line_offsets_[0] = lines.template offset<0>(first_line + line_);
    SDFGXX_IN_REGISTERS
    for (int n = 1; n < cells; ++n)
      line_offsets_[n] = spans_lines_ ? lines.template offset<0>(first_line + line_ + n * line_gap) : +line_offsets_[0];
  }

  // The step has `count` places of the depth, from `first` on. If the depth has several axes, `offsets` has theirs.
  template <gpu_thread Thread>
  SDFGXX_PORTABLE void fetch(const Thread& t, int64_t first, int count, const int64_t* offsets) {
    if (is_wide_ && line_ < lines_ && place_ + cells <= count) {
      const Factor* const start = origin_ + (line_offsets_[0] + depth_offset(t, first, place_, offsets));
      const source_chunk loaded = t.load(reinterpret_cast<const source_chunk*>(start), site_ + wide_fetch_site);
      SDFGXX_IN_REGISTERS
      for (int n = 0; n < cells; ++n) held_.cells[n] = static_cast<cell>(loaded.cells[n]);
      return;
    }
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < cells; ++n) {
      const int line = spans_lines_ ? line_ + n * line_gap : line_, place = spans_lines_ ? place_ : place_ + n;
      held_.cells[n] = padding();
      if (line >= lines_ || place >= count) continue;
      const Factor* const source = origin_ + (line_offsets_[n] + depth_offset(t, first, place, offsets));
      held_.cells[n] = static_cast<cell>(t.load(source, site_ + fetch_site));
    }
  }

  template <gpu_thread Thread>
  SDFGXX_PORTABLE void put(const Thread& t, unsigned char* panel) const {
    if (!spans_lines_) return t.store(chunk_at<cell>(panel, line_, place_ / cells), held_, site_ + wide_put_site);
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < cells; ++n) {
      cell* const chunk = chunk_at<cell>(panel, line_ + n * line_gap, place_ / cells)->cells;
      t.store(chunk + place_ % cells, held_.cells[n], site_ + put_site);
    }
  }

 private:
  SDFGXX_PORTABLE static bool has_aligned_chunks(const Factor* origin, const axis_group<Lines>& lines,
                                                 const axis_group<Depth>& depth) {
    return reinterpret_cast<std::uintptr_t>(origin) % sizeof(source_chunk) == 0 &&
           depth.innermost().strides[Side] == 1 && (Depth == 1 || depth.innermost().extent % cells == 0) &&
           depth.template moves_by_multiples<Side>(cells, true) && lines.template moves_by_multiples<0>(cells, false);
  }

  // The product of the two sides' is -0, which changes no sum.
  SDFGXX_PORTABLE static cell padding() {
    if constexpr (narrow_real<cell>) {
      return cell::from_bits(Side == 0 ? 0x8000 : 0);
    } else if constexpr (std::floating_point<cell>) {
      return Side == 0 ? -cell{} : cell{};
    } else {
      return cell{};
    }
  }

  template <gpu_thread Thread>
  SDFGXX_PORTABLE int64_t depth_offset(const Thread& t, int64_t first, int place, const int64_t* offsets) const {
    if constexpr (Depth == 1) {
      return (first + place) * depth_stride_;
    } else {
      return t.load(offsets + place, site_ + offset_site);
    }
  }

  const Factor* origin_;
  int64_t depth_stride_;
  int lines_, site_;
  bool is_wide_, spans_lines_;
  int line_, place_;  // Of the thread's first cell.
  int64_t line_offsets_[unsigned{cells}];
  chunk_of<cell> held_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::teamwork
