// The choices that a user can make about a program, an array or a map.
#pragma once

#include <cstdint>

namespace sdfgxx {

struct options {
  bool optimize = true;       // Fusion, tiling and library lifting.
  bool libraries = true;      // Vendor libraries in place of built-in kernels.
  bool overlap = true;        // Communication behind computation.
  bool checked = false;       // Bounds checks on indices that come from data.
  bool profile = false;       // Time per kernel.
  bool reproducible = false;  // The same bits at any thread count.
  bool tf32 = false;          // Reduced precision on tensor cores.
};

enum class lifetime : std::uint8_t { scope, persistent };
enum class layout : std::uint8_t { row_major, column_major };
enum class storage : std::uint8_t { heap, pinned, registers, gpu_global, gpu_shared };
enum class schedule : std::uint8_t {
  automatic,
  sequential,
  multicore,
  gpu_device,
  gpu_block,
  gpu_warp,
  gpu_persistent
};

}  // namespace sdfgxx
