// A compiled program with its workspace. This is where the front end, the passes and the targets meet.
#pragma once

#include <cstddef>
#include <utility>

#include "sdfgxx/driver/arguments.hpp"
#include "sdfgxx/driver/faults.hpp"
#include "sdfgxx/driver/planning.hpp"
#include "sdfgxx/runtime/admission.hpp"
#include "sdfgxx/targets/cpu/machine.hpp"
#include "sdfgxx/targets/interpreter/interpreter.hpp"

namespace sdfgxx {
namespace detail {

// A constant cannot hold what g.call's functions capture, so a program that has any is traced again, once, when it
// runs.
template <program auto Program>
const void* const* host_states() {
  constexpr bool has_states = [] {
    const auto& foreign = outcome<traced_stage<Program>>().foreign;
    for (int i = 0; i < foreign.size; ++i)
      if (foreign[i].has_state) return true;
    return false;
  }();
  if constexpr (has_states) {
    // Never destroyed, since a static executable may run while the process ends.
    static const list<const void*>* const states = [] {
      tracer copier;
      copier.host_states = new list<const void*>;
      trace(Program, copier);
      return copier.host_states;
    }();
    return states->begin();
  } else {
    return nullptr;
  }
}

// The caller's cells may have another type of the same size, as `long long` is to `long`.
inline void forget_memory() { asm volatile("" ::: "memory"); }

}  // namespace detail

inline namespace SDFGXX_BUILD {

template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
class executable {
  static constexpr bool is_sound = detail::is_sound<Program, Target, Options>;
  static constexpr bool is_interpreted = std::same_as<Target, interpreter>;
  using graph_stage = detail::final_stage<Program, Target, Options>;
  using planned = detail::planned_program<graph_stage, Options.reproducible>;

 public:
  executable() {
    if constexpr (is_sound) prepare();
  }

  template <std::destructible... Arguments>
  void operator()(Arguments&&... arguments) {
    if constexpr (is_sound) {
      if (memory_.arrays.empty()) prepare();  // It was moved from.
      detail::enter_arguments<graph_stage>(memory_.arrays.begin(),
                                           std::make_integer_sequence<int, sizeof...(Arguments)>{}, arguments...);
      detail::forget_memory();
      launch();
      detail::forget_memory();
    }
  }

  // The scratch memory held after the last call.
  std::size_t workspace_bytes() const { return memory_.bytes(); }

 private:
  void prepare() {
    const detail::sdfg_view& g = detail::view_of_stage<graph_stage>;
    admission_.prepare(g);
    if constexpr (is_interpreted) {
      detail::grow_to(memory_.arrays, g.container_count);
    } else {
      detail::prepare_workspace(memory_, planned::view);
    }
  }

  void launch() {
    const detail::sdfg_view& g = detail::view_of_stage<graph_stage>;
    admission_.admit(g, memory_.arrays.begin());
    if constexpr (is_interpreted) {
      const detail::sdfg thawed = detail::outcome<graph_stage>().thaw();
      detail::graph_interpreter(thawed, memory_, detail::host_states<Program>()).run();
    } else {
      detail::run_on_cpu<planned>(g, memory_, detail::host_states<Program>());
    }
  }

  detail::workspace memory_;
  detail::admission admission_;
};

template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
executable<Program, Target, Options> compile() {
  return {};
}

template <detail::program auto Program, detail::target Target = cpu, options Options = options{},
          std::destructible... Arguments>
void run(Arguments&&... arguments) {
  executable<Program, Target, Options>()(arguments...);
}

}  // namespace SDFGXX_BUILD
}  // namespace sdfgxx
