// What can be wrong with a program. A fault is data: compiling turns it into an error, sx::diagnose into text.
#pragma once

#include <cstdint>

#include "sdfgxx/support/id_map.hpp"

// A static_assert needs a literal, so the one list of sentences is a macro.
// clang-format off
#define SDFGXX_FAULTS(X) \
  X(write_to_input, "an input or a constant is written; declare it with g.inout, or write to a transient") \
  X(unwritten_read, "scratch or an output is read but was never written; store to it first, or declare it g.inout") \
  X(race, "iterations of a map race on a cell; accumulate with one operator, use a transient, or use g.loop") \
  X(reassigned_value, "a value is reassigned from an inner scope or past a label; use a variable from g.local") \
  X(reassigned_number, "a value that holds a plain number is given another; use a variable from g.local") \
  X(out_of_scope, "a value or array is used outside its scope; carry it out in a variable from g.local") \
  X(value_as_condition, "a value is the condition of a C++ statement; use g.if_, g.loop, g.while_ or sx::select") \
  X(number_does_not_fit, "a plain number does not fit the type of the value beside it; widen that with sx::cast") \
  X(shapes_never_agree, "these shapes can never agree; correct an extent, or assign to a slice") \
  X(write_to_expression, "an expression is written; give the new one its own name, or store it in a transient") \
  X(stale_expression, "an expression is used after its operand is written; store it in a transient before the write") \
  X(division_by_zero, "an integer is divided by the constant zero; correct the divisor") \
  X(zero_step, "a range has a step of zero; give it a positive or negative one") \
  X(negative_extent, "an extent is a negative constant; correct it") \
  X(negative_slice_bound, "a slice has a negative bound; count from the extent, as in {1, N - 1}") \
  X(no_such_axis, "the array has no such axis; axes count from 0 to below the rank") \
  X(bad_window, "a window, stride, dilation or count of groups must be positive and a padding not negative, " \
                "with one number or one per spatial axis; a pool's padding is at most half its window") \
  X(unsolvable_symbol, "no argument's shape determines a symbol; use it in an extent, or declare it with g.scalar") \
  X(duplicate_name, "two arguments have the same name; rename one") \
  X(extent_not_a_size, "an argument or a persistent array needs extents made of symbols and integer scalars only") \
  X(misplaced_hint, "this hint does not apply here; a lifetime or a storage needs a whole transient, " \
                    "a layout a whole array, and a tile one positive constant per range") \
  X(persistent_in_loop, "a persistent transient is declared in a map or loop; declare it outside") \
  X(jump_out_of_map, "a jump would leave a map or a consume scope; put the rest of its body under g.if_, or use " \
                     "g.loop") \
  X(jump_outside_loop, "g.break_ or g.continue_ stands outside any loop; use g.return_") \
  X(misplaced_label, "a label must be placed once, outside maps, in a scope that holds every g.goto_ to it") \
  X(call_in_map, "g.call stands in a map; use sx::tasklet there, or g.loop") \
  X(shared_stream, "a stream from outside a map or a consume scope is drained or consumed in it; " \
                   "do that after it, or declare the stream in it") \
  X(swapped_handles, "array handles are swapped from an inner scope or past a label; use g.reference and g.swap") \
  X(rebound_in_map, "a reference from outside a map is bound in it; declare the reference in the map") \
  X(unbindable_view, "this view or expression cannot be bound or passed to g.call; " \
                     "copy it to a transient that lives long enough") \
  X(impure_operator, "an accumulation operator does more than compute a value; move its other work outside it") \
  X(narrow_sum_by_reference, "16-bit floats are summed in an array that a reference or g.call names; sum in float") \
  X(unreachable_storage, "a GPU's threads cannot reach this storage; declare shared memory and registers in a map, " \
                         "pinned memory outside maps, and registers with constant extents, for one thread") \
  X(message_in_map, "a message stands in a map; move it outside, or use g.loop") \
  X(never_waited, "a request may never be waited for; call wait() on every way out of its scope") \
  X(touched_in_flight, "a buffer is written, or a receive buffer read, in flight; wait for its request first") \
  X(bad_field, "a distributed field is a whole array of one grid, with extents known at the call and 0 to 127 layers " \
               "on distinct axes; distribute it first, and bind a reference only to whole fields that are cut alike") \
  X(stale_input, "an input's ghost cells are stale and cannot be written; declare it g.inout, or use assume_fresh") \
  X(unsafe_exchange, "an exchange is needed in a map, or under a condition that may differ between ranks; " \
                     "use g.loop, or allreduce the condition") \
  X(gradient_as_subprogram, "sx::gradient is a whole program; put the other statements in the program that it is of") \
  X(bad_gradient_name, "sx::gradient takes the names of floating-point arguments, once each; spell them as declared") \
  X(no_derivative, "a gradient passes through a tasklet with no derivative; give it one with sx::differentiable") \
  X(stream_in_gradient, "a program with a stream has no gradient; use arrays, or run that part as a program of its " \
                        "own") \
  X(goto_in_gradient, "a program with g.goto_ has no gradient; use g.while_, g.break_ or g.return_") \
  X(call_in_gradient, "a gradient cannot pass through g.call, nor repeat it; let it write only arrays that are " \
                      "declared outside loops and branches, and that the gradient does not flow through") \
  X(reference_in_gradient, "a gradient cannot follow these references; bind them to views that sizes alone " \
                           "determine, in at most 64 combinations") \
  X(message_in_gradient, "a gradient cannot reverse this message; give it extents that sizes alone determine, and " \
                         "wait for it in its own scope, in the order of the starts, outside any loop that data ends") \
  X(too_deep, "maps and loops nest more than 24 deep; merge some of their ranges") \
  X(too_large, "the program has more than 8192 statements or 65536 expressions; " \
               "turn a C++ for into g.loop, or split the program")
// clang-format on

namespace sdfgxx::detail {

inline constexpr int max_depth = 24;
inline constexpr int max_statements = 8192, max_nodes = 65536;

// As a default argument, this is the caller's place.
struct place {
  const char* file = "";
  int line = 0;

  static constexpr place here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) { return {file, line}; }
};

#define SDFGXX_FAULT_NAME(name, sentence) name,
enum class fault : std::uint8_t { none, SDFGXX_FAULTS(SDFGXX_FAULT_NAME) };
#undef SDFGXX_FAULT_NAME

constexpr const char* sentence_for(fault kind) {
#define SDFGXX_FAULT_SENTENCE(name, sentence) (sentence),
  constexpr const char* sentences[] = {"", SDFGXX_FAULTS(SDFGXX_FAULT_SENTENCE)};
#undef SDFGXX_FAULT_SENTENCE
  return sentences[static_cast<int>(kind)];
}

struct finding {
  fault kind = fault::none;
  place where{};
  id name = 0;  // Of the array, symbol or label concerned.
};

}  // namespace sdfgxx::detail
