// A compiled program with its workspace. This is where the front end, the passes and the targets meet.
#pragma once

#include <cstddef>
#include <utility>

#include "sdfgxx/driver/arguments.hpp"
#include "sdfgxx/driver/faults.hpp"
#include "sdfgxx/driver/planning.hpp"
#include "sdfgxx/runtime/admission.hpp"
#include "sdfgxx/runtime/attachment.hpp"
#include "sdfgxx/runtime/profile/profile.hpp"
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
      constexpr auto write = Program;
      trace(write, copier);
      return copier.host_states;
    }();
    return states->begin();
  } else {
    return nullptr;
  }
}

// The caller's cells may have another type of the same size, as `long long` is to `long`.
inline void forget_memory() { asm volatile("" ::: "memory"); }

inline namespace SDFGXX_BUILD {

// What an executable keeps on a GPU. driver/gpu.hpp has the one for each GPU that this file can run.
template <target Target>
struct accelerator {
  static_assert(!gpu_target<Target>, "sdfgxx: sx::cuda needs nvcc, sx::hip hipcc, and sx::simt <sdfgxx/simt.hpp>");
  template <stage Graph>
  static void provide_table(workspace& /*memory*/) {}

  static std::size_t bytes() { return 0; }
};

// What it keeps for its communicators. driver/communication.hpp has the one for a program that declares any.
template <target Target, stage Graph>
struct correspondence : attached_part {
  static_assert(outcome<Graph>().requests == 0, "sdfgxx: a communicator needs <sdfgxx/mpi.hpp> or <sdfgxx/nccl.hpp>");
  static void call(const auto&... /*anything*/) {}
};

}  // namespace SDFGXX_BUILD
}  // namespace detail

inline namespace SDFGXX_BUILD {

template <detail::program auto Program, detail::target Target = cpu, options Options = options{}>
class executable {
  // Only the functions' bodies may trace the program. If the class did, g++ would lose the user's line in some errors.
  static constexpr bool is_sound = detail::is_sound<Program, Target, Options>;
  static constexpr bool is_interpreted = std::same_as<Target, interpreter>, is_on_gpu = detail::gpu_target<Target>;
  using graph_stage = detail::final_stage<Program, Target, Options>;

 public:
  executable() {
    if constexpr (is_sound) prepare();
  }

  template <std::destructible... Arguments>
  void operator()(Arguments&&... arguments) {
    timed([&] {
      start({}, arguments...);
      if constexpr (is_on_gpu) wait();
    });
  }

  // A function of the arguments that only enqueues the call. It refers to this executable.
  auto on(gpu_stream stream)
    requires is_on_gpu
  {
    return [this, stream](auto&&... arguments) { this->timed([&] { this->start(stream, arguments...); }); };
  }

  // Returns when the enqueued calls are done, and throws the first error that any of them met.
  void wait()
    requires is_on_gpu
  {
    device_.wait();
    detail::forget_memory();
  }

  // The scratch memory held after the last call.
  std::size_t workspace_bytes() const { return memory_.bytes() + device_.bytes() + post_.bytes(); }

  // A table of the time and the rates of each kernel, over the calls so far.
  template <bool IsProfiled = Options.profile>
  std::string report() const {
    static_assert(IsProfiled, "sdfgxx: run.report() needs sx::compile<f, target, sx::options{.profile = true}>()");
    const auto* const known = profile_.template find<detail::profile>();
    return known != nullptr ? known->report() : detail::profile().report();
  }

  void clear_report() { profile_ = {}; }

 private:
  template <detail::callable Call>
  void timed(const Call& call) {
    if constexpr (Options.profile && is_sound) {
      auto& known = profile_.template as<detail::profile>();
      if (known.graph.body == 0) known.graph = detail::outcome<graph_stage>().thaw();
      const detail::profile::timing until_it_ends(known);
      call();
    } else {
      call();
    }
  }

  void prepare() {
    const detail::sdfg_view& g = detail::view_of_stage<graph_stage>;
    admission_.prepare(g);
    if constexpr (is_on_gpu) {
      device_.template provide_table<graph_stage>(memory_);
    } else if constexpr (is_interpreted) {
      detail::grow_to(memory_.arrays, g.container_count);
    } else {
      detail::prepare_workspace(memory_, detail::planned_program<graph_stage, Options.reproducible>::view);
    }
  }

  template <std::destructible... Arguments>
  void start([[maybe_unused]] gpu_stream stream, Arguments&... arguments) {
    if constexpr (is_sound && (detail::argument_bundle<Arguments> || ...)) {
      std::apply([&](auto&&... each) { start(stream, each...); },
                 std::tuple_cat(detail::unbundled<graph_stage>(arguments)...));
    } else if constexpr (is_sound) {
      if (memory_.arrays.empty()) prepare();  // It was moved from.
      const auto admit = [&] {
        detail::enter_arguments<graph_stage>(memory_.arrays.begin(),
                                             std::make_integer_sequence<int, sizeof...(Arguments)>{}, arguments...);
        detail::forget_memory();
        admission_.admit(detail::view_of_stage<graph_stage>, memory_.arrays.begin());
      };
      if constexpr (detail::outcome<graph_stage>().requests == 0) {
        admit();
        launch(nullptr, stream);
      } else {
        const auto run = [&](detail::messenger* messages) { launch(messages, stream); };
        post_.as<detail::correspondence<Target, graph_stage>>().call(memory_.arrays.begin(), device_, admit, run,
                                                                     arguments...);
      }
      detail::forget_memory();
    }
  }

  void launch(detail::messenger* messages, [[maybe_unused]] gpu_stream stream) {
    [[maybe_unused]] detail::stopwatch* clock = nullptr;
    if constexpr (Options.profile) clock = &profile_.template as<detail::profile>();
    if constexpr (is_interpreted) {
      const detail::sdfg thawed = detail::outcome<graph_stage>().thaw();
      detail::graph_interpreter(thawed, memory_, detail::host_states<Program>(), messages).run();
    } else if constexpr (is_on_gpu) {
      device_.template enqueue<graph_stage>(memory_, detail::host_states<Program>(), messages, clock, stream);
    } else {
      using planned = detail::planned_program<graph_stage, Options.reproducible>;
      detail::run_on_cpu<planned>(detail::view_of_stage<graph_stage>, memory_, detail::host_states<Program>(), messages,
                                  clock);
    }
  }

  detail::workspace memory_;
  detail::admission admission_;
  detail::accelerator<Target> device_;
  detail::attachment post_, profile_;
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
