// Containers hold the data, and a tree of statements says what happens to it in which order.
#pragma once

#include <cstdint>

#include "sdfgxx/ir/fault.hpp"
#include "sdfgxx/ir/node.hpp"
#include "sdfgxx/support/array_state.hpp"
#include "sdfgxx/support/options.hpp"

namespace sdfgxx::detail {

// A variable is a transient of rank 0.
enum class role : std::uint8_t { symbol, scalar, input, output, inout, transient, table, reference };

struct container {
  role kind = role::transient;
  scalar type = scalar::i64;
  int rank = 0;
  id extents = 0;  // A tuple.
  id name = 0;
  place where{};
  int depth = 0;  // It is private to each iteration of this many enclosing loops.
  id group = 0;   // The same for all containers that may share cells through references, and none for the others.
  bool column_major = false;
  bool persistent = false;
  bool wants_window = false;  // A window would be cheaper than storing it or recomputing it.
  bool stays_stored = false;  // It is in the cache, so reading it is cheaper than recomputing it.
  int first_number = 0;       // Of a table.
  int block = -1;             // Which block of the workspace holds it.
  sdfgxx::storage storage = storage::heap;
  bool is_overwritten = false;  // An output whose every cell is stored to, unless the call fails.
  bool is_column = false;       // Of a stream. Only the cells below its count are ever read.
  bool on_device = false;       // A variable of the host's that a GPU's kernels write.
  bool travels = false;         // Messages read or write it.
  bool is_for_call = false;     // A reference that only hands a view to g.call.
  std::int8_t grid_axes = 0;    // Of a communicator.
  id communicator = 0;          // That it is, or is a symbol of.
  id gradient_of = 0;           // Of an adjoint. As an input it is that of the final value.
  std::int8_t order = 0;        // Of such an argument: 1, or more for the gradient of a gradient.

  constexpr bool is_argument() const { return role::scalar <= kind && kind <= role::inout; }
  constexpr bool is_array_argument() const { return role::input <= kind && kind <= role::inout; }
  constexpr bool is_read_only() const { return kind == role::input || kind == role::table; }
  constexpr bool is_variable() const { return rank == 0 && is_scratch(); }
  // Nothing but its own reads can observe it.
  constexpr bool is_scratch() const { return kind == role::transient && !persistent && group == 0 && !travels; }
  constexpr int contiguous_axis() const { return column_major ? 0 : rank - 1; }
  // Position 0 is the axis with the largest stride.
  constexpr int axis_in_memory(int position) const { return column_major ? rank - 1 - position : position; }
};

enum class act : std::uint8_t {
  none,
  read,        // result = container(index)
  store,       // container(index) = value
  accumulate,  // container(index) = combine(container(index), value), safely. A fetch has a result.
  declare,     // The container's life starts here.
  measure,     // result = extent `axis` of a reference, or its binding if the axis is -1.
  bind,        // The reference becomes the view of `other` at `index`, with the extents `value`.
  swap,        // The references `container` and `other` change places.
  check,       // An error unless `value` holds. `index` has two numbers for the message.
  call,        // Host function `other`, on the references in `value`: twice the id, plus one if it is written.
  label,       //
  jump,        // To the label `other`, which is in this list or one around it.
  branch,      // `body` if `value` holds, else `otherwise`.
  map,         // `body` for each value of the counter `value`, in any order.
  loop,        // The same, in order. If it is tiled in time, `other` is what it was before.
  repeat,      // `body`, until a jump leaves it.
};

// The most ranges that count as one map.
inline constexpr int max_band = 8;

// What a check is about.
enum class demand : std::uint8_t {
  index,
  slice,
  shape,
  size,
  step,
  divisor,
  bound,
  writable,
  room,
  requirement,
  capacity,
  drain,
  workers,
  peer,
  tag,
  cells,
  shares
};

// What a call does in place of running the user's code. ir/message.hpp has the whole picture.
// clang-format off
enum class message : std::uint8_t {
  none,
  allreduce, reduce, reduce_scatter, broadcast, allgather, alltoall, alltoallv, barrier,
  send, receive, sendrecv,
  exchange,
  wait,
  outdate,          // The fields have changed.
  keep_corners,     // Sets aside their ghost cells that lie beside a neighbour's, at an edge that is not periodic.
  restore_corners,
  distribute, force, assume_fresh,  // As the program wrote them.
};
// clang-format on

// What an access has to do with streams. ir/streams.hpp has the whole picture.
enum class stream_use : std::uint8_t {
  none,
  push,   // The fetch of a slot, and the stores to it.
  take,   // The same for an element that is consumed, and the reads of it. The slot is negative if there is none.
  watch,  // A read of what other workers may be accumulating into.
};

// Which of the equal terms of a minimum or a maximum get its gradient.
enum class tie_rule : std::uint8_t {
  shared,
  first,
  none,  // The result is a shift that cancels, as in a softmax.
};

// What a pass knows of the nest that a map heads. It means the same with or without.
enum class purpose : std::uint8_t {
  none,
  contraction,    // It holds a matrix product with `axis` outputs. Its band must stay whole until that is tiled.
  tasks,          // Each iteration is a tile: few, large, and for whichever thread is free.
  splits,         // Tasks that share one sum, when there are too few of the others.
  window,         // One iteration, which declares transients that its maps pass on. It is yet to be cut into tiles.
  sliding_tiles,  // The tiles of a window.
  second_row,     // A branch with the rest of a loop's body, for the next row if there is one.
  time_tiles,     // Tasks that each run several steps of a time loop, on cells that stay in cache.
  tile_steps,     // The loop over those steps.
  columns,        // A map whose iterations are columns that lie side by side in vectors, or a loop along them.
  split_row,      // A branch that is the whole body of a map, with the parts that analysis/split_row.hpp names.
  parts,          // A loop over the interior of a map and its edges, with the wait for an exchange after the first.
  workers,        // A consume scope. This one does change the meaning: its iterations share out a stream's elements.
  blocks,         // A branch whose sides do the same: a gradient runs the second, and reverses the first.
  product,        // Rows, columns, then loops over the depth, which a target may run with a kernel of its own.
  library,        // A branch with a whole product on its first side. The other is for when a library declines that.
                  // For a GPU the first side is empty, and `index` is a library_description.
};

struct hints {
  id name = 0;
  int tile = 0;
  sdfgxx::schedule schedule = schedule::automatic;
  bool no_fusion = false;
  int depth = -1;          // Of `compute_at`.
  bool recompute = false;  // That depth is the consumer's innermost.
};

struct statement {
  act kind = act::none;
  id container = 0, index = 0, value = 0;
  id combine = 0;  // An expression of placeholders 0 and 1. A loop has one if it was written as a scan.
  id result = 0;
  id other = 0;
  id next = 0, body = 0, otherwise = 0;
  int axis = 0;
  demand about = demand::index;
  purpose heads = purpose::none;
  stream_use stream = stream_use::none;
  message sends = message::none;
  tie_rule ties = tie_rule::shared;
  bool keeps_copy = false;      // A message whose buffer may be touched in flight.
  bool in_bounds = false;       // An access whose view has checked the index.
  bool of_view = false;         // A check of a view's axis and extent, or a read that only such checks guard.
  bool blind = false;           // A read that only carries a cell along, whether it was written or not.
  bool is_uncontended = false;  // An accumulation into a cell that no other task of its kernel touches.
  bool vector = false;          // A loop whose iterations are the lanes of vectors.
  bool is_hot = false;          // A loop inside a tile that takes much of the time.
  bool backward = false;        // A label that a later jump returns to.
  place where{};
  hints hint{};

  constexpr bool is_access() const { return act::read <= kind && kind <= act::accumulate; }
  constexpr bool is_write() const { return kind == act::store || kind == act::accumulate; }
  constexpr bool is_loop() const { return kind >= act::map; }
};

// What the passes did or declined to do, for sx::explain.
enum class verdict : std::uint8_t {
  merged,
  recomputed,
  contracted,
  copy_removed,
  parallelised,
  reordered,
  interchanged,
  swept,
  tiled,
  split,
  product_lifted,
  attention_tiled,
  offered_to_library,
  windowed,
  tiled_in_time,
  staged,
  gathered,
  compacted,
  started_early,
  waited_late,
  split_at_exchange,
  deepened,
  refused_by_hint,
  different_ranges,
  too_wide,
  dependence,
  separated,
  inputs_overwritten,
  too_costly,
  not_covered,
  irregular_producer,
  splits_product,
  scores_needed,
  irregular_statement,
  too_many_stages,
  value_carried,
  no_grid,
  unbounded_reach,
  shared_accumulation,
  shifted_reference,
  long_swap_cycle,
  uncounted_loop,
  beyond_budget,
  stays_outside,
};

// As the figure of a refusal: its first statement is a loop that stays untiled because of the second.
inline constexpr int64_t untiled_loop = -1;
// As the figure of a merger: the second map's tiles are lost.
inline constexpr int64_t tiles_differ = 1;

struct note {
  verdict kind = verdict::merged;
  id first = 0, second = 0;  // Statements.
  id container = 0;
  int64_t figure = 0;
};

}  // namespace sdfgxx::detail
