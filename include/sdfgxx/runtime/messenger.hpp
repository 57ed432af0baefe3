// What a running program asks of communication. Only a file that includes a transport pays for the rest.
#pragma once

#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

using region = region_of<int64_t>;

// Is told which cells each message reads and writes, when it starts.
class cell_watcher {
 public:
  virtual void see(id statement, const region& cells, bool is_written) = 0;

 protected:
  ~cell_watcher() = default;
};

class messenger {
 public:
  cell_watcher* watcher = nullptr;

  // `words` are the values of the statement's index.
  virtual void perform(id statement, const int64_t* words) = 0;

  // Whether something has started that moves only while it is polled.
  bool needs_polling() const { return in_flight_ > 0; }
  // For the thread that made the call.
  virtual void poll() = 0;

 protected:
  ~messenger() = default;

  int in_flight_ = 0;
};

}  // namespace sdfgxx::detail
