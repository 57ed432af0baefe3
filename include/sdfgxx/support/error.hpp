// The one exception that the library throws.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx {

class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

// A word or a number in a message. Out of line, so that an error path costs its caller one call.
class phrase {
 public:
  phrase(const char* text) : text_(text) {}
  phrase(const std::string& text) : text_(text.c_str()) {}
  phrase(std::int64_t number) : number_(number) {}
  phrase(int number) : number_(number) {}

  SDFGXX_COMPACT void append_to(std::string& message) const {
    message += text_ != nullptr ? text_ : std::to_string(number_);
  }

 private:
  const char* text_ = nullptr;
  std::int64_t number_ = 0;
};

SDFGXX_COLD inline std::string join(std::initializer_list<phrase> phrases) {
  std::string message;
  for (const phrase& next : phrases) next.append_to(message);
  return message;
}

[[noreturn]] SDFGXX_COLD inline void refuse(std::initializer_list<phrase> phrases) {
  throw error("sdfgxx: " + join(phrases));
}

}  // namespace detail
}  // namespace sdfgxx
