// What messages ask of MPI or NCCL, for one communicator.
#pragma once

#include <span>

#include "sdfgxx/ir/message.hpp"
#include "sdfgxx/support/targets.hpp"

namespace sdfgxx::detail {

struct membership {
  int rank = 0, size = 1;
  int axes = 0;  // The ranks fill the grid in row-major order.
  int extent[max_grid_axes]{};
  bool periodic[max_grid_axes]{};

  int coord(int axis) const { return rank / stride(axis) % extent[axis]; }

  // The rank one step along each axis where `steps` is not zero, or -1.
  int neighbour(const int* steps) const {
    int found = 0;
    for (int axis = 0; axis < axes; ++axis) {
      const int moved = coord(axis) + steps[axis];
      if ((moved < 0 || moved >= extent[axis]) && !periodic[axis]) return -1;
      found += (moved + extent[axis]) % extent[axis] * stride(axis);
    }
    return found;
  }

  int neighbour(int axis, int side) const {
    int steps[max_grid_axes]{};
    steps[axis] = side;
    return neighbour(steps);
  }

 private:
  int stride(int axis) const { return axis + 1 == axes ? 1 : extent[axis + 1] * stride(axis + 1); }
};

// One collective, send or receive, on packed cells. A reduction's ends are the same or apart, and all others' apart.
struct operation {
  message kind = message::barrier;
  void* to = nullptr;
  const void* from = nullptr;
  int64_t count = 0;  // Numbers in a reduction, and else bytes. Where each rank has a part, of one part.
  int peer = 0;       // Or the root.
  int tag = 0;
  scalar type = scalar::u8;
  op how = op::none;
};

// The library's own messages have these, and never meet the program's.
inline constexpr int exchange_tag = -1, alltoallv_tag = -2;

// Which cells a transport takes, and how.
enum class cell_access : std::uint8_t {
  host,    // Only the host's.
  device,  // A device's too, once they are ready.
  stream,  // A device's, in the order of a stream.
};

class transport {
 public:
  transport() = default;
  transport(const transport&) = delete;
  transport& operator=(const transport&) = delete;
  virtual ~transport() = default;

  // `handle` points to the call's argument.
  virtual membership open(const void* handle) = 0;
  virtual cell_access takes() const = 0;

  // All ranks agree on whether a collective `blocks`. If it does, its wait follows at once.
  virtual void start(int request, std::span<const operation> operations, bool blocks, gpu_stream stream) = 0;
  virtual void wait(int request, gpu_stream stream) = 0;
  virtual void poll() {}

  // Adds up the words of all ranks, in place.
  virtual void begin_sum(std::span<uint64_t> words) = 0;
  virtual void finish_sum() = 0;
  // The same, where no rank does it in two steps.
  virtual void sum_at_once(std::span<uint64_t> words) {
    begin_sum(words);
    finish_sum();
  }
  // What it adds to a rank's sends and takes from its receives, which sums to zero if they all matched.
  virtual uint64_t imbalance() const { return 0; }

  // Whether a rank can break into the waits of the others. Once they listen, a wait that is broken into throws.
  virtual bool can_alert() const { return false; }
  virtual void listen() {}
  virtual void alert() {}
  // Leaves nothing in flight after a failure. `together` says that all ranks know of it, and do the same.
  virtual void recover(bool together) = 0;
};

constexpr uint64_t mixed(uint64_t hash, int64_t number) {
  hash = (hash ^ static_cast<uint64_t>(number)) * 0x9E37'79B9'7F4A'7C15 + 1;
  hash = (hash ^ hash >> 32) * 0xBF58'476D'1CE4'E5B9;
  return hash ^ hash >> 29;
}

constexpr uint64_t hash_of(std::initializer_list<int64_t> numbers, uint64_t hash = 0) {
  for (const int64_t number : numbers) hash = mixed(hash, number);
  return hash;
}

}  // namespace sdfgxx::detail
