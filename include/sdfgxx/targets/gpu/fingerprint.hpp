// nvcc plans a program for the device, and its host compiler plans it again for the launcher. If the two differ after
// all, the file must not compile.
#pragma once

#include "sdfgxx/targets/kernel/plan_items.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <planned Program>
inline constexpr uint64_t fingerprint_of = [] {
  uint64_t hash = 0;
#ifdef __NVCC__
  const auto mix = [&hash](auto... number) { ((hash = (hash ^ uint64_t(number)) * 0x100000001B3 + 1), ...); };
  for (int n = 0; n < Program::code.instructions.size; ++n) {
    const instruction& i = Program::code.instructions[n];
    mix(i.kind, i.operation, i.type, i.to, i.a, i.b, i.c, i.d, i.entry, i.immediate, i.mask, i.first, i.count);
  }
  for (int n = 0; n < Program::code.operands.size; ++n) mix(Program::code.operands[n]);
#endif
  return hash;
}();

// nvcc writes each kernel's name into the host compiler's file, and with it its own fingerprint. A second one defines
// this function again, and its name is then the message.
template <planned Program, uint64_t Fingerprint>
struct only_plan {
  friend void sdfgxx_compilers_disagree_on_an_assignment_so_give_its_right_side_a_name_first(const Program*) {}
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
