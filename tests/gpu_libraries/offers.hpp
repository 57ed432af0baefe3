// Runs the passes at run time, and then the interpreter three times: on the program as written, on the optimised graph,
// and on that graph with the reference library in place of each library branch. All must agree.
#pragma once

#include <map>
#include <random>
#include <sdfgxx/inspect.hpp>

#include "compiled_passes.hpp"
#include "gpu_libraries/interpreted_calls.hpp"

namespace reference {

struct offer_settings {
  library_jobs jobs{true, true, true};
  bool takes_second_choice = false;  // As if the library had declined the outer of two nested branches.
  int causal = 1;                    // The value of any scalar argument.
};

class offers {
 public:
  std::string calls, explanation;
  sx::statistics stats;

  offers(const program auto& write, offer_settings with) : with_(with) { run(trace(write)); }

 private:
  void run(sdfg g) {
    validate(g);
    REQUIRE(g.problem.kind == fault::none);
    make_canonical(g);
    prepare(g, false);
    const std::vector<wide> expected = interpret(g);
    g.gpu_libraries = with_.jobs;
    g.for_gpu = true;
    compiled::run_steps(g);
    stats = statistics_of(g);
    explanation = compiled::explanation_of(g);
    check_close(interpret(g), expected);
    interpreted_calls with_library(g, with_.takes_second_choice);
    check_close(interpret(with_library.g), expected);
    calls = with_library.vendor.calls;
  }

  // Sums of quarters are exact, so this allows only for a softmax, and its rounding to 16 bits.
  static void check_close(const std::vector<wide>& found, const std::vector<wide>& expected) {
    CHECK(std::ranges::equal(found, expected, [](wide x, wide y) { return std::abs(x - y) < 0.01; }));
  }

  // Symbols are 2, 3, 4 and so on. Returns the cells of all arguments.
  std::vector<wide> interpret(const sdfg& g) {
    workspace memory;
    grow_to(memory.arrays, g.containers.size());
    table_ = memory.arrays.begin();
    std::map<id, std::vector<wide>> storage;
    int64_t next_size = 2;
    for (id c = 1; c < g.containers.size(); ++c) {
      if (g.containers[c].kind == role::symbol) table_[c].set_number(next_size++);
      if (g.containers[c].kind == role::scalar)
        store_number(g.containers[c].type, table_[c].own_cell, {with_.causal, 0.5, 0});
      if (g.containers[c].is_array_argument()) fill(g, c, storage[c]);
    }
    graph_interpreter(g, memory, nullptr).run();
    std::vector<wide> cells;
    for (auto& [c, room] : storage)
      for (int64_t i = 0; i < std::ssize(room); ++i) cells.push_back(load(room.data(), g.containers[c].type, i));
    return cells;
  }

  void fill(const sdfg& g, id c, std::vector<wide>& room) {
    const container& own = g.containers[c];
    std::size_t count = 1;
    for (int axis = 0; axis < own.rank; ++axis)
      count *= static_cast<std::size_t>(table_[c].extent[axis] = value_table(g, table_).integer(g.extent(c, axis)));
    pack(table_[c], own.rank, own.column_major);
    room.resize(count);
    table_[c].data = room.data();
    table_[c].bound = binding::writable;
    std::minstd_rand random(static_cast<unsigned>(c));
    const auto quarter = [&] { return static_cast<double>(random() % 9) / 4 - 1; };
    for (int64_t i = 0; i < std::ssize(room); ++i) store(room.data(), own.type, i, {quarter(), quarter()});
  }

  offer_settings with_;
  array_state* table_ = nullptr;
};

}  // namespace reference
