// What isend and irecv return.
#pragma once

#include "sdfgxx/frontend/communication/messages.hpp"

namespace sdfgxx {

// A message in flight. Waiting for it a second time does nothing.
class [[nodiscard("sdfgxx: a request must be waited for")]] request {
 public:
  constexpr void wait(detail::place where = detail::place::here()) const {
    detail::tracer& t = *buffer_.meant.owner;
    t.last_place = where;
    t.require_alive(born_);
    if (t.outermost_map() != 0) t.fail(detail::fault::message_in_map);
    t.emit(wait_);
    if (buffer_.is_direct()) return;
    buffer_.deliver(is_due_.read());
    is_due_.store(t.g.truth(false));
  }

 private:
  friend detail::inside;

  constexpr request(const detail::statement& wait, const detail::landing& buffer, const detail::cell& is_due)
      : wait_(wait), buffer_(buffer), is_due_(is_due), born_(buffer.meant.owner->now()) {}

  detail::statement wait_;
  detail::landing buffer_;
  detail::cell is_due_;
  detail::birth born_;
};

}  // namespace sdfgxx
