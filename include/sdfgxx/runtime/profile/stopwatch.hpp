// What the host of a profiled program tells before and after each timed statement.
#pragma once

#include "sdfgxx/runtime/attachment.hpp"
#include "sdfgxx/support/array_state.hpp"
#include "sdfgxx/support/id_map.hpp"

namespace sdfgxx::detail {

class stopwatch : public attached_part {
 public:
  virtual void start(id timed) = 0;
  // `integers` has the values of outer_integers_of(timed).
  virtual void stop(const array_state* arrays, const int64_t* integers) = 0;
};

}  // namespace sdfgxx::detail
