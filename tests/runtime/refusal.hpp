#pragma once

#include <string>

#include "sdfgxx/support/error.hpp"

// The message of the sx::error that `call` throws.
template <class Call>
std::string refusal_of(Call call) {
  try {
    call();
  } catch (const sdfgxx::error& error) {
    return error.what();
  }
  return "no error";
}
