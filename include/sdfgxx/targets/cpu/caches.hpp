// The sizes of this machine's caches, where Linux tells them.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// In bytes.
struct cache_sizes {
  std::int64_t own = std::int64_t{512} << 10;
  std::int64_t with_share = std::int64_t{2} << 20;
};

// Zero if it is not known. sysconf would bring names such as `link` into the user's global namespace.
SDFGXX_COLD inline std::int64_t cache_figure(int cache, const char* name) {
  char text[64]{};
  std::snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", cache, name);
  std::FILE* const file = std::fopen(text, "re");
  if (file == nullptr) return 0;
  const bool is_read = std::fgets(text, sizeof text, file) != nullptr;
  std::fclose(file);
  return is_read ? std::strtoll(text, nullptr, 10) : 0;
}

SDFGXX_COLD inline cache_sizes measure_caches() {
  constexpr int most_caches = 5, sharers = 16;  // The kernel of a virtual machine sees only some of the sharers.
  cache_sizes sizes;
  for (int cache = 0; cache < most_caches; ++cache) {
    const std::int64_t level = cache_figure(cache, "level"), bytes = cache_figure(cache, "size") * 1024;
    if (level == 2 && bytes > 0) sizes = {bytes, bytes};
    if (level == 3) sizes.with_share = sizes.own + (bytes / sharers < 3 * sizes.own ? bytes / sharers : 3 * sizes.own);
  }
  return sizes;
}

inline const cache_sizes& caches() {
  static const cache_sizes sizes = measure_caches();
  return sizes;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
