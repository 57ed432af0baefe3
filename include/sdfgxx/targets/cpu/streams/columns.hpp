// Moves elements within and between a stream's columns and those of one worker's batch.
#pragma once

#include <cstring>

#include "sdfgxx/runtime/messages.hpp"
#include "sdfgxx/targets/cpu/task.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

struct element_place {
  bool is_shared;
  int64_t slot;
};

inline element_place in_stream(int64_t slot) { return {true, slot}; }
inline element_place in_batch(int64_t slot) { return {false, slot}; }

class stream_columns {
 public:
  const int64_t capacity;

  // `first_operand` is that of a code::batch.
  stream_columns(const cpu_task& task, int first_operand, int64_t most_elements, unsigned char* batch)
      : capacity(most_elements), task_(task), operands_(task.call.plan.operands + first_operand), batch_(batch) {}

  int64_t* count() const { return static_cast<int64_t*>(task_.arrays[operands_[0]].data); }

  [[noreturn]] SDFGXX_COLD void overflow() const { refuse_check(task_.call.graph, operands_[1], capacity, capacity); }

  // The two runs are apart. A column has a stride if it is the array that the stream is drained into.
  SDFGXX_COMPACT void copy(element_place to, element_place from, int64_t elements) const {
    unsigned char* own = batch_;
    for (int field = 0; field < operands_[2] && elements > 0; ++field) {
      const id c = operands_[3 + field];
      const array_state& shared = task_.arrays[c];
      const int bytes = bytes_of(task_.call.graph.containers[c].type);
      const auto address = [&](element_place at, int64_t further) {
        return at.is_shared ? cell_address(shared.data, (at.slot + further) * shared.stride[0], bytes)
                            : cell_address(own, at.slot + further, bytes);
      };
      const int64_t run = shared.stride[0] == 1 ? elements : 1;
      for (int64_t done = 0; done < elements; done += run)
        std::memcpy(address(to, done), address(from, done), static_cast<std::size_t>(run * bytes));
      own += int64_t{batch_cells} * bytes;
    }
  }

 private:
  const cpu_task& task_;
  const int* operands_;
  unsigned char* batch_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
