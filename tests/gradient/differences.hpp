// Differentiates a program at run time, by all its floating-point arguments, and compares with central differences.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <functional>
#include <vector>

#include "compiled_passes.hpp"
#include "random/dice.hpp"

namespace sx = sdfgxx;
namespace detail = sx::detail;

using any_program = std::function<void(sx::graph&)>;
using cell_values = std::vector<std::complex<double>>;
using call_values = std::vector<cell_values>;  // For each argument, in row-major order.

inline std::vector<detail::container> arguments_of(const detail::sdfg& g) {
  std::vector<detail::container> all;
  for (const detail::container& c : g.containers)
    if (c.is_argument()) all.push_back(c);
  return all;
}

// By every floating-point input, inout and scalar.
inline any_program gradient_by_all(const any_program& program) {
  return [program](sx::graph& g) {
    program(g);
    detail::tracer& t = detail::inside::target(g);
    detail::list<detail::id> wanted;
    for (detail::id c = 1; c < t.g.containers.size(); ++c) {
      const detail::container& own = t.g.containers[c];
      if (own.is_argument() && !is_integer(own.type) && own.kind != detail::role::output) wanted.push(c);
    }
    request_gradient(t, wanted);
  };
}

// It may have a fault. Attention and products get tiles of `tile_limit`, unless that is zero.
inline detail::sdfg graph_of(const any_program& program, int tile_limit = 0) {
  detail::sdfg g = detail::trace(program);
  g.tile_limit = tile_limit;
  compiled::prepare_with_gradients(g);
  return g;
}

// Where a graph runs: on its own, unless a test of several ranks says otherwise.
struct surroundings {
  std::function<void(const detail::sdfg&, detail::workspace&)> describe = [](const auto&, auto&) {};
  std::function<void(const detail::sdfg&, detail::workspace&)> run = [](const auto& g, auto& memory) {
    detail::graph_interpreter(g, memory, nullptr).run();
  };
  std::function<double(double)> add_up = [](double own) { return own; };
  int rank = 0;
};

// Symbols take these sizes in turn, and so do integer scalars. Integer cells are from 0 to 2.
class graph_caller {
 public:
  graph_caller(const detail::sdfg& graph, const std::vector<int>& sizes, surroundings around = {})
      : g(graph), around_(std::move(around)) {
    if (g.problem.kind != detail::fault::none) throw sx::error(sentence_for(g.problem.kind));
    detail::grow_to(memory_.arrays, g.containers.size());
    around_.describe(g, memory_);
    std::size_t next = 0;
    for (detail::id c = 1; c < g.containers.size(); ++c) {
      const detail::container& own = g.containers[c];
      if (own.is_argument()) arguments_.push_back(c);
      if (own.kind > detail::role::scalar || !is_integer(own.type) || own.communicator != 0) continue;
      memory_.arrays[c].extent[0] = sizes[next++ % sizes.size()];
      store_number(own.type, memory_.arrays[c].own_cell, {memory_.arrays[c].integer(), 0, 0});
    }
    detail::value_table values(g, memory_.arrays.begin());
    for (const detail::id c : arguments_) {
      const detail::container& own = g.containers[c];
      for (int axis = 0; axis < own.rank; ++axis) memory_.arrays[c].extent[axis] = values.integer(g.extent(c, axis));
      if (own.kind != detail::role::scalar) pack(memory_.arrays[c], own.rank, false);
    }
  }

  call_values random_arguments(dice& roll) const {
    call_values all;
    for (const detail::id c : arguments_) {
      const detail::container& own = g.containers[c];
      std::int64_t cells = 1;
      for (int axis = 0; axis < own.rank; ++axis) cells *= memory_.arrays[c].extent[axis];
      cell_values& values = all.emplace_back(static_cast<std::size_t>(cells));
      const auto fraction = [&] { return roll.between(-999'999, 999'999) / 1e6; };
      for (std::complex<double>& value : values) {
        value.real(is_integer(own.type) ? roll.below(3) : fraction());
        value.imag(is_complex(own.type) ? fraction() : 0);
      }
    }
    return all;
  }

  call_values operator()(call_values values) {
    std::vector<cell_values> storage = values;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const detail::container& own = g.containers[arguments_[i]];
      detail::array_state& entry = memory_.arrays[arguments_[i]];
      if (own.kind == detail::role::scalar && is_integer(own.type)) continue;
      void* const cells = own.kind == detail::role::scalar ? entry.own_cell : entry.data = storage[i].data();
      std::int64_t at = 0;
      for (const std::complex<double> value : values[i])
        store_number(own.type, detail::cell_address(cells, at++, bytes_of(own.type)),
                     {static_cast<std::int64_t>(is_integer(own.type) ? value.real() : 0), value.real(), value.imag()});
    }
    detail::admission door;
    door.prepare(view_of(g));
    door.admit(view_of(g), memory_.arrays.begin());
    around_.run(g, memory_);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const detail::container& own = g.containers[arguments_[i]];
      if (own.kind < detail::role::output) continue;
      std::int64_t at = 0;
      for (std::complex<double>& value : values[i]) {
        const detail::number cell =
            load_number(own.type, detail::cell_address(storage[i].data(), at++, bytes_of(own.type)));
        value = {is_integer(own.type) ? static_cast<double>(cell.integer) : cell.real, cell.imag};
      }
    }
    return values;
  }

  std::size_t workspace_bytes() const { return memory_.bytes(); }

 private:
  detail::sdfg g;
  surroundings around_;
  detail::workspace memory_;
  std::vector<detail::id> arguments_;
};

inline double inner_product(const cell_values& a, const cell_values& b) {
  double total = 0;
  for (std::size_t i = 0; i < a.size(); ++i) total += (std::conj(a[i]) * b[i]).real();
  return total;
}

inline bool are_close(std::complex<double> got, std::complex<double> want, double tolerance) {
  return got == want || std::abs(got - want) <= tolerance * (1 + std::abs(want));
}

inline bool are_close(const cell_values& got, const cell_values& want, double tolerance = 1e-9) {
  for (std::size_t i = 0; i < want.size(); ++i)
    if (!are_close(got[i], want[i], tolerance)) return false;
  return got.size() == want.size();
}

// Along a random direction for each argument. The gradient runs as it was made, and after the passes.
inline void check_against_differences(const any_program& program, const std::vector<int>& sizes = {5, 7, 4},
                                      int seed = 1, const surroundings& around = {}) {
  constexpr double nudge = 1e-7;
  dice roll(seed + 1000 * around.rank);
  const detail::sdfg plain = graph_of(program);
  detail::sdfg both = graph_of(gradient_by_all(program), seed % 4);
  graph_caller forward(plain, sizes, around), backward(both, sizes, around);
  const std::vector<detail::container> declared = arguments_of(plain);
  const call_values before = backward.random_arguments(roll), directions = backward.random_arguments(roll);
  const call_values after = backward(before), own(before.begin(), before.begin() + std::ssize(declared));

  const auto loss = [&](std::size_t moved, double distance) {
    call_values values = own;
    for (std::size_t i = 0; i < values[moved].size(); ++i) values[moved][i] += distance * directions[moved][i];
    values = forward(values);
    double total = 0;
    for (std::size_t i = 0, next_seed = declared.size(); i < declared.size(); ++i)
      if (declared[i].kind >= detail::role::output && !is_integer(declared[i].type))
        total += inner_product(before[next_seed++], values[i]);
    return around.add_up(total);
  };
  const call_values expected = forward(own);
  for (std::size_t i = declared.size(), result = after.size(); i-- > 0;) {
    const std::string argument = plain.text_of(declared[i].name);
    CAPTURE(argument);
    CHECK(are_close(after[i], expected[i]));
    if (is_integer(declared[i].type) || declared[i].kind == detail::role::output) continue;
    const double slope = around.add_up(inner_product(after[--result], directions[i]));
    const double difference = (loss(i, nudge) - loss(i, -nudge)) / (2 * nudge);
    CHECK_MESSAGE(are_close(slope, difference, 1e-4), slope << " against " << difference);
  }

  compiled::run_steps(both);
  const call_values optimised = graph_caller(both, sizes, around)(before);
  for (std::size_t i = 0; i < after.size(); ++i) CHECK_MESSAGE(are_close(optimised[i], after[i]), "argument " << i);
}
