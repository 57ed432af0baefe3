// Lets the interpreter do at a library branch what a GPU's host does: offer the call, and else run the other side.
#pragma once

#include <bit>
#include <sdfgxx/sdfgxx.hpp>

#include "gpu_libraries/reference_library.hpp"
#include "sdfgxx/targets/gpu/libraries/dispatch.hpp"

namespace reference {

using namespace sx::detail;

// The interpreter calls the one that was made last.
class interpreted_calls {
 public:
  sdfg g;
  plain_library vendor;

  // With `skips_first_choice`, as if the library had declined the outer of two nested branches.
  interpreted_calls(const sdfg& optimised, bool skips_first_choice) : g(optimised), skips_(skips_first_choice) {
    current = this;
    rewrite_list(g.body, {});
  }

 private:
  static inline interpreted_calls* current = nullptr;

  // The array that a call gets holds its answer, its description, and the counters around it.
  enum { answer, description, first_counter };

  void rewrite_list(id first, const list<id>& counters) {
    for (const id s : g.members(first)) {
      const statement own = g.at(s);
      rewrite_list(own.body, own.is_loop() ? counters + ids(own.value) : counters);
      const bool is_skipped = skips_ && g.at(own.otherwise).heads == purpose::library;
      rewrite_list(own.otherwise, counters);
      if (own.heads == purpose::library && !is_skipped) rewrite(s, counters);
    }
  }

  void rewrite(id s, const list<id>& counters) {
    const statement own = g.at(s);
    const library_description call(g, own.index);
    const auto at = [&](int cell) { return g.prepend(g.integer(cell), 0); };
    builder code(g, counters.size(), own.where);
    const id cells = code.declare(scalar::i64, 0, at(first_counter + counters.size()));
    code.store(cells, at(answer), g.integer(0));
    code.store(cells, at(description), g.integer(own.index));
    for (int level = 0; level < counters.size(); ++level) code.store(cells, at(first_counter + level), counters[level]);
    const id written = tensor_description(g, call.tensors[position_of_result(call.job)]).container;
    code.when(call.condition, [&] {
      code.add({.kind = act::call,
                .value = g.tuple(ids(g.integer(2 * cells + 1), g.integer(2 * written + 1))),
                .other = g.foreign.push({.host_call = enter})});
    });
    code.when(is_equal(g, code.read(cells, at(answer)), g.integer(0)), [&] { code.adopt(own.otherwise); });
    code.replace(s);
  }

  static void enter(const void*, const array_state* const* arrays) {
    auto* const cells = static_cast<int64_t*>(arrays[0]->data);
    const sdfg& g = current->g;
    const library_description call(g, static_cast<id>(cells[description]));
    const array_state* const table =
        arrays[1] - tensor_description(g, call.tensors[position_of_result(call.job)]).container;
    value_table values(g, table);
    for (const statement& loop : g.statements)
      if (loop.is_loop() && first_counter + g.level_of(loop.value) < arrays[0]->extent[0])
        values.set_counter(loop.value, cells[first_counter + g.level_of(loop.value)]);
    const std::vector<int64_t> words = words_of(g, call, values, table);
    cells[answer] = library_operands(words.data(), g.containers.begin(), table).offer_to(current->vendor, {}) ? 1 : 0;
  }

  static std::vector<int64_t> words_of(const sdfg& g, const library_description& call, value_table& values,
                                       const array_state* table) {
    std::vector<int64_t> words{static_cast<int>(call.job), call.numbers.size()};
    for (const id n : call.numbers)
      words.push_back(is_real(g[n].type) ? std::bit_cast<std::int32_t>(float(values(n).real)) : values.integer(n));
    words.push_back(call.tensors.size());
    for (const id described : call.tensors) {
      const tensor_description t(g, described);
      const auto offset = [&](id index) {
        int64_t sum = 0, axis = 0;
        for (const id position : g.items(index)) sum += values.integer(position) * table[t.container].stride[axis++];
        return sum;
      };
      words.insert(words.end(), {t.container, offset(t.origin), t.axes.size()});
      for (const id axis : t.axes) words.insert(words.end(), {values.integer(g[axis].a), offset(g[axis].b)});
    }
    return words;
  }

  bool skips_;
};

}  // namespace reference
