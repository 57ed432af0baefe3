// One call on a GPU: where its arrays lie, and how their cells cross between the host and the device.
#pragma once

#include <cstring>
#include <utility>

#include "sdfgxx/runtime/messenger.hpp"
#include "sdfgxx/runtime/profile/stopwatch.hpp"
#include "sdfgxx/targets/gpu/copies.hpp"
#include "sdfgxx/targets/gpu/launcher.hpp"

namespace sdfgxx::detail {

// An argument on the host, and its packed copy on the device.
struct mirror {
  strided_cells host{}, packed{};
  std::size_t bytes = 0;
  bool is_due = false;  // The device may change it, and already has all its cells.
};

struct gpu_call {
  gpu_queue& queue;
  array_state* arrays;
  mirror* mirrors;  // By container.
  const kernel_code* kernels;
  const void* const* host_states;
  messenger* messages = nullptr;
  stopwatch* clock = nullptr;

  SDFGXX_COMPACT void upload(id c, int64_t flags) const {
    const container& declared = queue.g.containers[c];
    array_state& array = arrays[c];
    mirror& own = mirrors[c] = {cells_in(declared, array)};
    if (span_of(own.host).empty) return;
    if (array.lies_on == side::device) return check_reach(c, own.host);
    // An input that repeats its cells along an axis still does so on the device.
    for (int axis = 0; axis < declared.rank; ++axis)
      if (array.stride[axis] == 0) array.extent[axis] = 1;
    own.bytes = checked_bytes(array.extent, declared.rank, std::size_t(own.host.cell_bytes), queue.g.name_of(c));
    array.data = queue.reserve(queue.block(c), own.bytes, queue.g.name_of(c));
    array.lies_on = side::device;
    pack(array, declared.rank, declared.column_major);
    own.packed = cells_in(declared, array);
    for (int axis = 0; axis < declared.rank; ++axis) {
      if (own.host.stride[axis] == 0) array.stride[axis] = 0;
      array.extent[axis] = std::exchange(own.host.extent[axis], own.packed.extent[axis]);
    }
    if ((flags & copies_in) != 0) cross(c, direction::to_device);
    own.is_due = flags == (copies_in | copies_out);
  }

  SDFGXX_COMPACT void download(id c) const {
    mirrors[c].is_due = false;
    if (mirrors[c].bytes != 0) cross(c, direction::to_host);
  }

  // A call that fails has still done what came before.
  SDFGXX_COLD void download_what_is_due() const {
    for (id c = 1; c < queue.g.container_count; ++c)
      if (mirrors[c].is_due) download(c);
  }

  SDFGXX_COMPACT void allocate(id c) const {
    const container& declared = queue.g.containers[c];
    array_state& array = arrays[c];
    const bool is_pinned = declared.storage == storage::pinned && declared.block >= 0;
    array.lies_on = is_pinned ? side::pinned : side::device;
    pack(array, declared.rank, declared.column_major);
    if (declared.block < 0) {
      const bool is_hosts = declared.is_variable() && !declared.on_device;
      array.data = is_hosts ? array.own_cell : queue.cell_of_variable(c);
      return;
    }
    const char* const name = queue.g.name_of(c);
    const std::size_t bytes = checked_bytes(array.extent, declared.rank, std::size_t(bytes_of(declared.type)), name);
    device_block& own = queue.block(c);
    const std::size_t shape_bytes = sizeof(int64_t) * std::size_t(declared.rank);
    own.is_kept = own.is_kept && std::memcmp(own.shape, array.extent, shape_bytes) == 0;
    array.data = queue.reserve(own, bytes, name, is_pinned ? memory_kind::pinned : memory_kind::global);
    if (!declared.persistent || own.is_kept) return;
    if (bytes != 0) queue.on.zero(array.data, bytes, queue.stream_for(c, true));
    std::memcpy(own.shape, array.extent, shape_bytes);
    own.is_kept = true;
  }

  SDFGXX_COMPACT void provide_table(id c, const void* cells, int64_t size) const {
    device_block& own = queue.block(c);
    const auto bytes = static_cast<std::size_t>(size * bytes_of(queue.g.containers[c].type));
    arrays[c].data = queue.reserve(own, bytes, queue.g.name_of(c));
    arrays[c].extent[0] = size;
    arrays[c].stride[0] = 1;
    arrays[c].lies_on = side::device;
    if (!own.is_kept && bytes != 0)
      queue.on.copy({arrays[c].data, cells, direction::to_device, bytes}, queue.stream_for(c, true));
    own.is_kept = true;
  }

  // The host waits for just the work that the cell depends on.
  SDFGXX_COMPACT void fetch(id c, const void* cell, void* into, std::size_t bytes) const {
    queue.uses.push({gpu_queue::failure_resource, false});
    const gpu_stream stream = queue.stream_for(c, false);
    if (queue.plan.kernels_check || arrays[c].lies_on == side::pinned) queue.settle(stream);
    if (arrays[c].lies_on == side::pinned) return void(std::memcpy(into, cell, bytes));
    queue.on.copy({into, cell, direction::to_host, bytes}, stream);
    queue.on.synchronize(stream);
  }

  void launch(int64_t position) const {
    gpu_launch(queue, arrays, queue.plan.kernels[position]).run(kernels[position]);
  }

 private:
  void cross(id c, direction way) const {
    const mirror& own = mirrors[c];
    const gpu_stream stream = queue.stream_for(c, way == direction::to_device);
    copy_across(queue.on, stream, way, own.host, own.packed, own.bytes, queue.staging);
  }

  void check_reach(id c, const strided_cells& cells) const {
    const byte_span span = span_of(cells);
    for (const int64_t end : {span.first, span.last})
      if (!queue.on.reaches(cell_address(cells.data, end, 1)))
        refuse({"'", queue.g.name_of(c),
                "' is passed as a device view, but its cells are not all in the device's memory"});
  }
};

}  // namespace sdfgxx::detail
