// For `./dev lint --quick`: an executable that neither plans nor launches. Those two are most of clang-tidy's time on a
// source, and they are the same library code for every source.
#pragma once

#include <concepts>
#include <cstddef>
#include <sdfgxx/sdfgxx.hpp>
#include <string>

// No program is called now.
#pragma clang diagnostic ignored "-Wunneeded-internal-declaration"

namespace sdfgxx::inline SDFGXX_BUILD {

template <detail::program auto Program, detail::target Target, options Options>
  requires std::is_class_v<Target>
class executable<Program, Target, Options> {
 public:
  void operator()(std::destructible auto&&... /*arguments*/) {}
  executable& on(gpu_stream /*stream*/) { return *this; }
  void wait() {}
  std::size_t workspace_bytes() const { return 0; }
  std::string report() const { return {}; }
  void clear_report() {}

 private:
  detail::workspace memory_;
};

}  // namespace sdfgxx::inline SDFGXX_BUILD
