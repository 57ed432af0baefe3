// Runs a kernel on as many threads as its work is worth. One copy of this code serves all programs.
#pragma once

#include "sdfgxx/targets/cpu/partials.hpp"
#include "sdfgxx/targets/cpu/threads.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

SDFGXX_COMPACT inline void provide_workers(workspace& memory, const plan_view& plan, int workers, int reductions) {
  grow_to(memory.workers, workers);
  for (worker_memory& worker : memory.workers) {
    grow_to(worker.blocks, plan.worker_blocks);
    grow_to(worker.partials, 2 * reductions);
  }
}

SDFGXX_COMPACT inline void prepare_workspace(workspace& memory, const plan_view& plan) {
  grow_to(memory.arrays, plan.entries);
  grow_to(memory.blocks, plan.host_blocks);
  provide_workers(memory, plan, 1, 0);
}

class kernel_launch {
 public:
  kernel_launch(const cpu_task& from, const kernel& own)
      : from_(from), call_(from.call), memory_(from.call.memory), kernel_(own) {}

  void run() {
    const array_state* const inputs = from_.arrays + kernel_.first_input;
    for (int axis = 0; axis < kernel_.axes; ++axis) {
      whole_.end[axis] = inputs[1 + axis].integer();
      if (whole_.end[axis] <= 0) return;
    }
    if (kernel_.columns_input != 0) go_scalar_if_few(inputs[kernel_.columns_input].integer());
    routine_ = call_.routines[has_declared_layouts() ? kernel_.fast : kernel_.generic];
    if (from_.arrays != memory_.arrays.begin()) return run_share(from_.arrays, from_.blocks, whole_);  // In a worker.
    const auto work = inputs[0].get_number<double>();
    if (call_.messages != nullptr && call_.messages->needs_polling())
      polls_ = work != 0 ? work / work_between_polls : polls_of_unknown_work;
    const bool is_worth_sharing = kernel_.schedule == schedule::multicore || work >= 2 * least_work_per_worker;
    if (is_worth_sharing && kernel_.schedule != schedule::sequential) return run_shared(work);
    run_alone();
  }

 private:
  // A register takes no more terms than this before it is added to its cell, which bounds the rounding error.
  static constexpr int64_t longest_pile = 32'768;

  // Some tens of microseconds.
  static constexpr double work_between_polls = 100'000, polls_of_unknown_work = 1000;

  bool has_declared_layouts() const {
    for (int i = 0; i < kernel_.units; ++i) {
      const id c = call_.plan.operands[kernel_.first_unit + i];
      if (from_.arrays[c].stride[call_.graph.containers[c].contiguous_axis()] != 1) return false;
    }
    return true;
  }

  // A partial vector takes about as long as three columns do, and only one thread can work on it.
  SDFGXX_COMPACT void go_scalar_if_few(int64_t columns) {
    const int lanes = kernel_.vector_grain * SDFGXX_VECTOR_BYTES / line_bytes;
    const bool is_partial = kernel_.axes == 1 && kernel_.vector_axis == 0 && columns % lanes != 0;
    const bool threads_do_better = is_partial && !call_.plan.reproducible && columns <= 3 * available_threads();
    if (kernel_.generic == kernel_.fast || (columns >= fewest_columns && !threads_do_better)) return;
    kernel_.fast = kernel_.generic;
    kernel_.vector_axis = -1;
  }

  bool inner_kernels_do_better(double work, int workers, int threads) const {
    if (!kernel_.launches || kernel_.reductions != 0 || kernel_.schedule == schedule::multicore) return false;
    const auto iterations = from_.arrays[kernel_.first_input + 1 + kernel_.axes].get_number<double>();
    return lesser(lesser(threads, iterations), work / workers / least_work_per_worker) >= 2 * workers;
  }

  void run_alone() const { run_and_poll(memory_.arrays.begin(), memory_.workers[0].blocks.begin(), whole_); }

  // MPI moves a message only while it is called, and only the calling thread may call it.
  SDFGXX_COMPACT void run_and_poll(array_state* arrays, block* blocks, const box& share) const {
    if (polls_ < 1) return run_share(arrays, blocks, share);
    for_each_slice(kernel_, whole_, share, polls_, [&](const box& slice) {
      call_.messages->poll();
      run_share(arrays, blocks, slice);
    });
  }

  SDFGXX_COMPACT void run_share(array_state* arrays, block* blocks, const box& share) const {
    const int last = kernel_.axes - 1;
    box piece = share;
    for (; kernel_.piles_up_floats && share.end[last] - piece.begin[last] > longest_pile;
         piece.begin[last] = piece.end[last]) {
      piece.end[last] = piece.begin[last] + longest_pile;
      routine_({call_, arrays, blocks, &piece});
    }
    piece.end[last] = share.end[last];
    routine_({call_, arrays, blocks, &piece});
  }

  SDFGXX_COMPACT void run_shared(double work) {
    const int threads = call_.plan.reproducible && kernel_.reductions > 0 ? reproducible_threads : available_threads();
    const team crew(call_, kernel_, whole_, work, threads);
    if (crew.workers == 1 || inner_kernels_do_better(work, crew.workers, threads)) return run_alone();
    if (kernel_.only_generic_is_atomic && crew.uses_atomics()) routine_ = call_.routines[kernel_.generic];
    provide_workers(memory_, call_.plan, crew.workers, kernel_.reductions);
    partition tasks(kernel_, whole_, crew.axes, crew.workers);
    for_each_worker(crew.workers, [&](int number) {
      worker_memory& worker = memory_.workers[number];
      array_state* const arrays = table_for(worker, number, crew);
      tasks.for_each_share(number, [&](const box& share) {
        number == 0 ? run_and_poll(arrays, worker.blocks.begin(), share)
                    : run_share(arrays, worker.blocks.begin(), share);
      });
    });
    if (tasks.is_dealt_on_demand()) memory_.even_out(crew.workers);
    for (const reduction& shared : crew.reductions())
      if (crew.has_partials(shared)) merge(partial_result(call_, shared), crew.workers);
  }

  SDFGXX_COMPACT array_state* table_for(worker_memory& worker, int number, const team& crew) const {
    if (!kernel_.has_own_arrays && kernel_.reductions == 0) return memory_.arrays.begin();
    grow_to(worker.arrays, memory_.arrays.size());
    for (int entry = 0; entry < memory_.arrays.size(); ++entry) {
      // Other workers may already be updating a variable's cell, and this one too will reach it where it is.
      const bool is_shared = entry < call_.plan.containers && call_.graph.containers[entry].kind == role::transient;
      const std::size_t bytes = is_shared ? offsetof(array_state, own_cell) : sizeof(array_state);
      std::memcpy(&worker.arrays[entry], &memory_.arrays[entry], bytes);
    }
    block* home = worker.partials.begin();
    for (const reduction& shared : crew.reductions()) {
      if (number > 0 && crew.has_partials(shared)) partial_result(call_, shared).start(worker, home);
      home += 2;
    }
    return worker.arrays.begin();
  }

  static void merge(const partial_result& partials, int workers) {
    if (static_cast<double>(partials.cells()) * cost_of_partial_cell < least_work_per_worker)
      return partials.merge(workers, 0, 1);
    for_each_worker(workers, [&](int number) { partials.merge(workers, number, workers); });
  }

  const cpu_task& from_;
  const cpu_call& call_;
  workspace& memory_;
  kernel kernel_;
  box whole_{};
  cpu_routine routine_ = nullptr;
  double polls_ = 0;  // That the whole box is worth.
};

SDFGXX_COMPACT inline void launch_kernel(const cpu_task& from, int64_t position) {
  kernel_launch(from, from.call.plan.kernels[position]).run();
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
