// Runs the passes at run time, and then the interpreter three times: on the program as written, on the optimised graph,
// and on that graph with the reference library in place of each library branch. All must agree.
#pragma once

#include <functional>
#include <map>
#include <random>
#include <sdfgxx/inspect.hpp>

#include "gpu_libraries/reference_library.hpp"
#include "sdfgxx/targets/gpu/libraries/dispatch.hpp"

namespace reference {

using namespace sx::detail;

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
    prepare(g, false);
    const std::vector<wide> expected = interpret(g);
    g.gpu_libraries = with_.jobs;
    g.for_gpu = true;
    for (int step = 0; step < step_count; ++step) run_step(g, step, true);
    stats = statistics_of(g);
    const text report = explainer(g).explain();
    explanation.assign(report.letters.begin(), report.letters.end());
    check_close(interpret(g), expected);
    call_the_library_in(g, g.body);
    check_close(interpret(g), expected);
    calls = library_.calls;
  }

  // Sums of quarters are exact, so this allows only for a softmax, and its rounding to 16 bits.
  static void check_close(const std::vector<wide>& found, const std::vector<wide>& expected) {
    CHECK(std::ranges::equal(found, expected, [](wide x, wide y) { return std::abs(x - y) < 0.01; }));
  }

  void call_the_library_in(sdfg& g, id first) {
    for (const id s : g.members(first)) {
      const statement own = g.at(s);
      if (own.heads != purpose::library) continue;
      if (with_.takes_second_choice && g.at(own.otherwise).heads == purpose::library) {
        call_the_library_in(g, own.otherwise);
        continue;
      }
      const library_description call(g, own.index);
      const id written = tensor_description(g, call.tensors[position_of_result(call.job)]).container;
      const auto enter = [](const void* state, const array_state* const*) {
        (*static_cast<const std::function<void()>*>(state))();
      };
      const int number = g.foreign.push({.host_call = enter, .has_state = true});
      host_calls_[number] = [this, &g, call] { make_call(g, call); };
      g.at(s) = {
          .kind = act::call, .value = g.prepend(g.integer(2 * written + 1), 0), .other = number, .next = own.next};
    }
  }

  void make_call(const sdfg& g, const library_description& call) {
    value_table values(g, table_);
    REQUIRE(values.integer(call.condition) == 1);
    std::vector<int64_t> words{static_cast<int>(call.job), call.numbers.size()};
    for (const id n : call.numbers)
      words.push_back(is_real(g[n].type) ? std::bit_cast<std::int32_t>(float(values(n).real)) : values.integer(n));
    words.push_back(call.tensors.size());
    for (const id described : call.tensors) {
      const tensor_description t(g, described);
      const auto offset = [&](id index) {
        int64_t sum = 0, axis = 0;
        for (const id position : g.items(index)) sum += values.integer(position) * table_[t.container].stride[axis++];
        return sum;
      };
      words.insert(words.end(), {t.container, offset(t.origin), t.axes.size()});
      for (const id axis : t.axes) words.insert(words.end(), {values.integer(g[axis].a), offset(g[axis].b)});
    }
    CHECK(library_operands(words.data(), g.containers.begin(), table_).offer_to(library_, {}));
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
    std::vector<const void*> states(static_cast<std::size_t>(g.foreign.size()));
    for (const auto& [number, function] : host_calls_) states[static_cast<std::size_t>(number)] = &function;
    graph_interpreter(g, memory, states.data()).run();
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
  plain_library library_;
  std::map<int, std::function<void()>> host_calls_;
  array_state* table_ = nullptr;
};

}  // namespace reference
