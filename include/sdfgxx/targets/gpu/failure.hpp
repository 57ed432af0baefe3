// How a kernel tells the host of a failed check.
#pragma once

#include <cstdint>

namespace sdfgxx::detail {

// The first thread to fail claims it.
struct failure_record {
  std::uint32_t check;  // A statement, or zero.
  std::int64_t first, second;
};

}  // namespace sdfgxx::detail
