// Vertical advection, with the levels of a column contiguous, and with them outermost.
#include "comparison.hpp"
#include "scaling.hpp"
#include "vertical_advection_problem.hpp"

namespace {

using levels_last = advection_problem<sx::layout::row_major>;
using levels_first = advection_problem<sx::layout::column_major>;

// Loops that are vectorised across rows by hand do what the compiler does, so it need only keep up with them.
const bool registered =
    compare<levels_last>("vertical_advection", {.must = 2, .aim = 4}) &&
    compare<levels_first>("vertical_advection_by_level", {.must = 2, .aim = 4}) &&
    compare<levels_first, &levels_first::run_by_rows>("vertical_advection_by_level", {.peer = "rows", .must = 0.9}) &&
    scale<levels_last, advection_problem<sx::layout::row_major, 810, 810>>("vertical_advection");

}  // namespace
