// Lowers the call to a GPU's library to one instruction, whose operands are the numbers of its description.
#pragma once

#include "sdfgxx/passes/gpu/libraries/description.hpp"
#include "sdfgxx/passes/lower/products.hpp"

namespace sdfgxx::detail {

class library_call_lowering : public product_lowering {
 public:
  using product_lowering::product_lowering;

 protected:
  // Returns whether the library has taken it.
  constexpr slot lower_library_call(const statement& branch) {
    const library_description call(g, branch.index);
    if (!keeps_arrays_alive(branch, call)) return 0;
    const slot is_done = emit({.kind = code::assign, .to = fresh(scalar::boolean), .a = one_value(g.truth(false))});
    when(one_value(call.condition), 1, [&] {
      list<slot> words;
      const auto add = [&](id number) { words.push(one_value(number)); };
      add(g.integer(static_cast<int>(call.job)));
      add(g.integer(call.numbers.size()));
      for (const id number : call.numbers) add(number);
      add(g.integer(call.tensors.size()));
      for (const id tensor : call.tensors) {
        const tensor_description own(g, tensor);
        add(g.integer(own.container));
        add(offset_of(own.container, own.origin));
        add(g.integer(own.axes.size()));
        for (const id axis : own.axes) {
          add(g[axis].a);
          add(offset_of(own.container, g[axis].b));
        }
      }
      emit({.kind = code::library_call, .to = is_done, .first = p.made.operands.size(), .count = words.size()});
      p.made.operands.append(words);
    });
    return is_done;
  }

 private:
  // The passes allocate and copy only what the other side uses.
  constexpr bool keeps_arrays_alive(const statement& branch, const library_description& call) const {
    id_set used;
    for (const id s : g.everything(branch.otherwise))
      if (g.at(s).is_access()) used.insert(g.at(s).container);
    for (const id tensor : call.tensors)
      if (!used.contains(tensor_description(g, tensor).container)) return false;
    return true;
  }
};

}  // namespace sdfgxx::detail
