// Plans a program for a GPU at run time, and runs it on the emulated device through the library's launcher.
#pragma once

#include <array>
#include <functional>

#include "counting.hpp"
#include "kernel_reader.hpp"
#include "random/interpret.hpp"

namespace plans {

inline constexpr int most_kernels = 128;
inline const program* running = nullptr;

template <int Version>
void run_version(emulation::simt_grid& grid, int index, const uint64_t* words) {
  const gpu_kernel& own = running->code.kernels[Version / 2].gpu;
  const simt_thread thread(grid, index);
  alignas(16) unsigned char local[2048];
  const gpu_version& version = Version % 2 == 0 ? own.fast : own.generic;
  if (version.local_bytes > int{sizeof local}) refuse({"the kernels' reader has too small a stack"});
  const thread_in_launch<simt_thread> machine{thread, words, local};
  kernel_reader(*running, version, machine).run();
}

inline sdfg for_gpu(sdfg g, bool optimise = true) {
  g.for_gpu = true;
  compiled::run_steps(g, optimise);
  return g;
}

class planned_graph : public program {
 public:
  explicit planned_graph(const sdfg& prepared, bool optimise = true) : program{for_gpu(prepared, optimise), {}} {
    code = compiled::plan_for_gpu(g);
    if (code.kernels.size() > most_kernels) refuse({"too many kernels for the reader"});
    constexpr auto functions = []<int... Version>(std::integer_sequence<int, Version...>) {
      return std::array{run_version<Version>...};
    }(std::make_integer_sequence<int, 2 * most_kernels>{});
    for (std::size_t k = 0; k < std::size_t(code.kernels.size()); ++k) {
      const gpu_kernel& own = code.kernels[int(k)].gpu;
      versions_[2 * k] = {functions[2 * k], own.fast.word_count};
      versions_[2 * k + 1] = {functions[2 * k + 1], own.generic.word_count};
      kernels_[k] = {&versions_[2 * k], &versions_[2 * k + 1]};
    }
  }

  explicit planned_graph(const std::function<void(sx::graph&)>& write) : planned_graph(prepared_for_gpu(write)) {}

  const gpu_kernel& last_kernel() const { return code.kernels.back().gpu; }

  int count(sx::detail::code kind) const {
    int found = 0;
    for (const instruction& own : code.instructions) found += own.kind == kind ? 1 : 0;
    return found;
  }

  template <std::copyable... Arguments>
  void operator()(Arguments... arguments) const {
    std::vector<array_state> arrays(std::size_t(code.entries));
    std::size_t next = 0;
    const auto enter = [&](auto argument) {
      while (!g.containers[int(next)].is_argument()) ++next;
      enter_argument(arrays[next++], argument);
    };
    (enter(arguments), ...);
    launch(arrays.data());
  }

 private:
  void launch(array_state* arrays) const {
    const sdfg_view graph = view_of(g);
    const plan_view view{code, code.operands.begin(), code.reductions.begin(), code.kernels.begin()};
    admission door;
    door.prepare(graph);
    door.admit(graph, arrays);
    running = this;
    gpu_queue queue(emulator(), graph, view);
    std::vector<mirror> mirrors(std::size_t(code.containers));
    enqueue_call({queue, arrays, mirrors.data(), kernels_.data(), nullptr},
                 [](const gpu_call& call) { host_reader(*running, call).run(); }, {});
    queue.wait();
  }

  std::array<emulation::simt_kernel, 2 * most_kernels> versions_{};
  std::array<kernel_code, most_kernels> kernels_{};
};

}  // namespace plans
