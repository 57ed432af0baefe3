// The plan: the graph as instructions on typed slots, with every choice made. Launchers only spell it in C++.
#pragma once

#include <cstdint>

#include "sdfgxx/ir/gpu_kernel.hpp"
#include "sdfgxx/ir/statement.hpp"

namespace sdfgxx::detail {

// A place in a routine's frame: a bank for each kind of value, and a position in it. Slot 0 always holds `false`.
using slot = int;
inline constexpr int pointer_bank = 15, first_vector_bank = 16, bank_count = 32;

constexpr int bank_of(slot s) { return s % bank_count; }
constexpr int position_of(slot s) { return s / bank_count; }
constexpr bool is_vector(slot s) { return bank_of(s) >= first_vector_bank; }

// A 16-bit float is held as the float of the same value.
constexpr int bank_for(scalar type, bool vector) {
  return static_cast<int>(is_narrow_real(type) ? scalar::f32 : type) + (vector ? first_vector_bank : 0);
}

// `entry` is a position in the call's table of arrays. An instruction on vectors takes a scalar as all its lanes.
enum class code : std::uint8_t {
  // For every machine.
  constant,  // to = immediate, as in a node
  compute,   // to = operation(a, b, c)
  assign,    // to = a
  load,      // to = a[b]
  store,     // a[b] = c
  tasklet,   // Foreign function `immediate`. Of its operands the first `entry` are inputs, the others outputs.
  get,
  put,  // to = the entry's number; the entry's number = a
  base,
  stride,
  extent,  // Of the entry, on axis `immediate`. Axis -1 of the extents is the binding.
  box_begin,
  box_end,  // Of the worker's share of axis `immediate`.
  when,     // The body, if a == immediate.
  loop,     // The body, for `to` from a to below b, or until c is set.

  outlined,        // For the CPU: the body, as a function of `immediate` operands from `entry` on.
  streaming_loop,  // For the CPU: a loop that nothing stops, unrolled, with prefetches.
  column_loop,     // For SIMD: a loop from 0 that nothing stops, whose turns share the accesses that have a `count`.

  // For SIMD. Accesses and assignments touch only the lanes of `mask`.
  vector_loop,    // The body, for `to` from a to below b, in vectors, unrolled `immediate` times. It sets the mask.
                  // Whole vectors start after c turns. If d is set they fill only whole cache lines of `type`.
  when_any,       // The body, if a lane of a is on. With `immediate` set it is quicker to run it anyway.
  each_lane,      // The body, with `to` the number of each lane of the mask in turn.
  last_lane,      // to = its number
  spread,         // to = a + lane * immediate
  compare_lanes,  // to = operation(a + lane * immediate, b)
  extract,        // to = lane b of a
  insert,         // lane b of to = a
  fold,           // to = all lanes of a, where the body combines b and c into d.
  prefetch,       // a[b], which need not exist.
  plan_stream,    // to = c, if a[b] is aligned to `immediate` bytes. Then d is set too.
  align,          // to = how many of the d cells from a[b] on lie before a vector's boundary, or if c is set, a line's.
  end_streams,    // Other threads now see what was streamed.
  load_lanes,     // to = a[b + lane * d], where d is `immediate` if that is not 0. A vector b has every offset.
  store_lanes,    // Those cells = c. If `immediate` is 1 and d is set, they are streamed past the caches.

  // For the host.
  set_extent,
  set_stride,     // Axis `immediate` of the entry = a
  allocate,       // Gives the entry cells, for the extents that it has.
  point,          // The entry starts at cell a of the entry `immediate`.
  swap,           // With the entry `immediate`.
  is_atomic,      // to = whether other workers accumulate into the entry
  atomic_update,  // a[b] = c, where the body computes c from the old value, `to`. With atomic_sum, a[b] += c.
  first_term,     // to = whether cell b of the entry is a partial result that holds nothing yet. From now on it does.
  fail,           // The check `immediate` has failed, with the numbers a and b.
  call,     // Foreign function `immediate`, on the entries that are its operands. As many follow: which are written.
  message,  // Statement `immediate`, with its operands as the numbers.
  start_clock,  // For statement `immediate`.
  stop_clock,   // Its operands are that statement's outer integers.
  launch,       // Kernel `immediate`.

  // For streams on the CPU. But for the first two and the last, a points to a batch, or to its cells.
  consume,     // Launches kernel `immediate` on the stream whose count is the entry.
  batch,       // The body, with `to` a batch for a stream of capacity a, and d its `immediate` bytes of cells. If the
               // kernel consumes it, b is the pool. Operands from `entry` on: the count, its check, how many columns
               // there are, and which.
  reserve,     // to = the first of a slot for each lane of the mask. `immediate` is set if the stream is consumed.
  compress,    // The cells from a[b] on = those lanes of c
  take,        // to = the slot of the worker's next element, or -1. `immediate` is set if the stream's size matters.
  peek,        // to = that of the element `immediate` after it, or b if that is not known yet
  count_held,  // to = the size of the stream that is consumed
  watch,       // to = a[b], which other workers may be updating.

  product,          // Multiplies matrices. `immediate` is a product_shape.
  library_product,  // The same, if the library takes it. to = whether it did

  // For the host of a GPU.
  upload,        // The entry moves to the device if it is not there. `immediate` has the `copies_` flags.
  download,      // Its cells go back.
  fetch,         // to = a[b], once the device has it.
  library_call,  // to = whether a library took the call. targets/gpu/libraries/dispatch.hpp reads the operands.
  batched_loop,  // A loop whose launches may be replayed as a graph. It is such loop number `entry`.

  // For a GPU's kernels. A team is `width` neighbouring threads, which all come to its instructions together.
  argument,     // to = word `immediate`
  position,     // to = what the `whereabouts` in `immediate` asks for
  own_array,    // to = a team's own array number `immediate`, or a thread's at that byte. `entry` is a `home`.
  team_width,   // to = how many of the a threads share each of b iterations, which each have c turns.
  stride_loop,  // The body, for `to` from a to below b in steps of d, or until c is set.
  split,        // to = a / b and d = a % b, where neither is negative.
  locate,       // to = &a[b]. Here and in the next two, `immediate` is set if b fits in 32 bits.
  load_cells,   // `entry` slots from `to` on = the cells from a[b] on
  store_cells,  // Those cells = the slots from c on
  barrier,      // For a team of width a.
  broadcast,    // to = that of thread b of a team of width a
  // In these, the body combines b and c into d.
  team_reduce,  // to = that of all of a team of width a. With a mask, only of the threads where it is set.
  team_scan,    // to = that of this thread and those before it.
  atomic,       // Combines *a with `to`, which becomes the old value. `immediate` has the `atomic_` flags.
};

// The operands of a product are the extent of each axis, and then for the left factor, the right and the result in
// turn: a base, an offset, and a stride along each axis.
struct product_shape {
  std::int8_t rows = 0, columns = 0, depth = 0;  // How many axes.
  std::int8_t overwrites = 0;
};

// As the `immediate` of a load: its cell moves on by one with each turn of a streaming loop.
inline constexpr int streamed = 1;
// As the `immediate` of a subtraction: it is not contracted with a multiplication that gives its first operand.
inline constexpr int rounds_first = 1;
// As the `immediate` of a remainder: it wraps an index around, so the quotient is likely to be 0 or 1.
inline constexpr int wraps_index = 1;

inline constexpr int line_bytes = 64, most_lanes = 16;

// In each column of a batch.
inline constexpr int batch_cells = 2048;
// A shorter row gains less from alignment than its partial first vector costs.
inline constexpr int least_aligned_row_bytes = 1536;

// In a column loop, an access whose cells move by `count` in each turn may be made once for this many turns. The slots
// from `first` on hold its vectors meanwhile.
inline constexpr int shared_turns = 4;
// Fewer columns than this are quicker one by one, in scalar code, than in a partial vector.
inline constexpr int fewest_columns = 4;

struct instruction {
  code kind = code::constant;
  op operation = op::none;
  scalar type = scalar::i64;
  slot to = 0, a = 0, b = 0, c = 0, d = 0;
  int entry = 0;
  int64_t immediate = 0;
  slot mask = 0;
  bool guarded = false;      // Otherwise lanes are off only in the last vector of a loop.
  int first = 0, count = 0;  // The instructions of its body, or its operands.
};

// A function of the generated code.
struct routine {
  int first = 0, count = 0;
  int slots[bank_count]{1};
  int lane_bytes = 4;  // Of its widest vector.
};

// A container that several workers of a kernel accumulate into.
struct reduction {
  id container = 0;
  unsigned owned_axes = 0;  // Workers that share out only these axes never meet in a cell.
  int merge = -1;           // The routine that adds a cell of a partial result to the container's, if there can be any.
  bool has_identity = false;
  bool may_be_atomic = false;
  number identity{};
};

// An outermost map, or one over tasks inside it. The ranges of its band are the axes of a box, which the workers share
// out.
struct kernel {
  id statement = 0;
  int fast = -1, generic = -1;    // Routines.
  int first_unit = 0, units = 0;  // Operands: the containers whose contiguous axis the fast routine needs to be so.
  int first_reduction = 0, reductions = 0;
  int first_input = 0;  // An entry.
  int axes = 0;
  id consumed = 0;        // The count of a stream.
  int columns_input = 0;  // If it sweeps, which of its inputs says how many columns lie side by side.
  int vector_axis = -1;
  int vector_grain = 64;   // Workers share out that axis in such pieces, so that only the last has a partial vector.
  bool is_uneven = false;  // Some iterations do more than others.
  bool has_own_arrays = false;   // Its workers change entries of the table.
  bool piles_up_floats = false;  // In registers, along the last axis.
  bool has_tasks = false;        // Each iteration is large enough to be dealt out alone.
  bool launches = false;         // It holds other kernels, which get the threads that it cannot use.
  bool only_generic_is_atomic = false;
  sdfgxx::schedule schedule = schedule::automatic;
  gpu_kernel gpu{};
};

// The entries after the containers'. A kernel's inputs are its work, the extents of its box, the iterations of
// the last kernel that it launches if there is one, and then the values that it uses.
inline constexpr int merged_cell_entry = 0, partial_cell_entry = 1, first_input_entry = 2;

struct plan_roots {
  int host = 0;  // The routine to start with.
  int containers = 0, entries = 0;
  int host_blocks = 0, worker_blocks = 0;
  bool packs_factors = false;  // In the last block of each worker.
  bool reproducible = false;
  int batched_loops = 0;
  bool kernels_check = false;
};

struct plan : plan_roots {
  list<instruction> instructions;
  list<int> operands;
  list<routine> routines;
  list<reduction> reductions;
  list<kernel> kernels;
};

}  // namespace sdfgxx::detail
