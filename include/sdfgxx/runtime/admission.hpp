// Decides whether a call may run, before it writes anything, and solves its symbols.
#pragma once

#include <cstdint>

#include "sdfgxx/runtime/overlap.hpp"
#include "sdfgxx/runtime/preconditions.hpp"
#include "sdfgxx/runtime/workspace.hpp"

namespace sdfgxx::detail {

inline strided_cells cells_in(const container& declared, const array_state& array) {
  strided_cells cells{array.data, declared.rank, bytes_of(declared.type)};
  std::memcpy(cells.extent, array.extent, sizeof cells.extent);
  std::memcpy(cells.stride, array.stride, sizeof cells.stride);
  return cells;
}

class admission {
 public:
  SDFGXX_COMPACT void prepare(const sdfg_view& g) {
    arguments_.truncate(0);
    sizes_accepted_ = false;
    for (id c = 1; c < g.container_count; ++c)
      if (g.containers[c].is_argument()) arguments_.push({.container = c});
  }

  // `arrays` holds the arguments, and the symbols of the last call.
  SDFGXX_COMPACT void admit(const sdfg_view& g, array_state* arrays) {
    for (argument& own : arguments_) look_at(g, arrays[own.container], own);
    if (!sizes_accepted_) {
      for (int i = 0; i < g.equation_count; ++i) solve(g, arrays, g.equations[i]);
      for (const argument& own : arguments_) check_shape(g, arrays, own.container);
      precondition_checker(g, arrays).check_list(g.preconditions);
      sizes_accepted_ = true;
    }
    for (const argument& own : arguments_)
      if (own.is_written) check_sharing(g, arrays, own);
  }

 private:
  struct argument {
    id container = 0;
    int64_t sizes[max_rank]{};          // At the last call.
    std::uintptr_t begin = 0, end = 0;  // Its cells lie between these addresses.
    bool is_written = false;
  };

  SDFGXX_COMPACT static int64_t evaluate(const sdfg_view& g, const array_state* arrays, id formula) {
    return evaluate_formula(g.nodes, formula, [&](const node& leaf) { return arrays[leaf.immediate].integer(); });
  }

  SDFGXX_COMPACT void look_at(const sdfg_view& g, array_state& array, argument& own) {
    const container& declared = g.containers[own.container];
    const char* const name = g.name_of(own.container);
    const int sizes = declared.kind != role::scalar ? declared.rank : is_integer(declared.type) ? 1 : 0;
    for (int axis = 0; axis < sizes; ++axis) {
      sizes_accepted_ = sizes_accepted_ && own.sizes[axis] == array.extent[axis];
      own.sizes[axis] = array.extent[axis];
    }
    if (declared.kind == role::scalar) return;
    for (int axis = 0; axis < declared.rank; ++axis) {
      if (array.extent[axis] < 0)
        refuse({"'", name, "' has the negative extent ", array.extent[axis], " on axis ", axis});
      if (array.extent[axis] <= 1) array.stride[axis] = 1;  // It is never used, and this one suits the fast version.
    }
    const byte_span span = span_of(cells_in(declared, array));
    if (span.absurd) refuse({"the extents and strides of '", name, "' reach further than any memory"});
    if (!span.empty && array.data == nullptr) refuse({"'", name, "' has cells, but its pointer is null"});
    const auto address = reinterpret_cast<std::uintptr_t>(array.data);
    own.begin = address + static_cast<std::uintptr_t>(span.first);
    own.end = span.empty ? own.begin : address + static_cast<std::uintptr_t>(span.last) + 1;
    own.is_written = declared.kind != role::input;
    array.bound = own.is_written ? binding::writable : binding::read_only;
  }

  SDFGXX_COLD static void solve(const sdfg_view& g, array_state* arrays, const equation& known) {
    const int64_t extent = arrays[known.argument].extent[known.axis];
    const int64_t factor = evaluate(g, arrays, known.factor), rest = evaluate(g, arrays, known.rest);
    const int64_t gap = wrapping_add(extent, wrapping_multiply(rest, -1));
    const int64_t size = divide_integers(op::divide, scalar::i64, gap, factor);
    if (size < 0 || wrapping_multiply(size, factor) != gap)
      refuse({"axis ", known.axis, " of '", g.name_of(known.argument), "' has extent ", extent, ", which is ", factor,
              " * ", g.name_of(known.symbol), " + ", rest, " for no size ", g.name_of(known.symbol)});
    arrays[known.symbol].set_number(size);
  }

  SDFGXX_COLD static void check_shape(const sdfg_view& g, const array_state* arrays, id c) {
    int axis = 0;
    for (id extents = g.containers[c].extents; extents != 0; extents = g.nodes[extents].b, ++axis) {
      const int64_t expected = evaluate(g, arrays, g.nodes[extents].a);
      if (arrays[c].extent[axis] == expected) continue;
      std::string symbols;
      for (int i = 0; i < g.equation_count; ++i) {
        const equation& known = g.equations[i];
        symbols += join({i == 0 ? "; " : ", ", g.name_of(known.symbol), " is ", arrays[known.symbol].integer(), " by '",
                         g.name_of(known.argument), "'"});
      }
      refuse({"axis ", axis, " of '", g.name_of(c), "' has extent ", arrays[c].extent[axis], ", but must have ",
              expected, symbols});
    }
  }

  SDFGXX_COMPACT void check_sharing(const sdfg_view& g, const array_state* arrays, const argument& written) const {
    const id c = written.container;
    const strided_cells cells = cells_in(g.containers[c], arrays[c]);
    refuse_if_shared(repeats_cells(cells), g, c, c);
    for (const argument& other : arguments_)
      if (other.container != c && other.begin < written.end && written.begin < other.end)
        refuse_if_shared(shares_cells(cells, cells_in(g.containers[other.container], arrays[other.container])), g, c,
                         other.container);
  }

  SDFGXX_COMPACT static void refuse_if_shared(sharing found, const sdfg_view& g, id written, id other) {
    if (found == sharing::none) return;
    refuse({"'", g.name_of(written), "' is written, but ", found == sharing::some ? "shares" : "may share",
            " a cell with ", written == other ? "itself" : quoted_name(g, other)});
  }

  list<argument> arguments_;
  bool sizes_accepted_ = false;
};

}  // namespace sdfgxx::detail
