// Chooses an engine for a graph, among those that compute what the program says, and runs it.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_graph.hpp"

#ifdef SDFGXX_CUDNN
#include <array>

namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

struct engine_rules {
  bool allows_tensor_cores = true;  // On floats they mean TF32.
  bool must_keep_nan = false;       // A ReLU may otherwise turn a NaN into zero.

  // Transforms round differently, and spread a NaN or an infinity to other cells.
  bool admit(const cudnnBackendNumericalNote_t* notes, int count) const {
    bool keeps_nan = false;
    for (int i = 0; i < count; ++i) {
      const bool is_harmless = notes[i] == CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC ||
                               notes[i] == CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP ||
                               (notes[i] == CUDNN_NUMERICAL_NOTE_TENSOR_CORE && allows_tensor_cores);
      if (!is_harmless) return false;
      keeps_nan = keeps_nan || notes[i] == CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP;
    }
    return count >= 0 && (keeps_nan || !must_keep_nan);
  }

  bool admit(const descriptor& engine) const {
    constexpr int most_notes = 64;
    cudnnBackendNumericalNote_t notes[most_notes]{};
    return admit(notes, engine.get(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, notes, most_notes));
  }

  bool admit_engine_of(const descriptor& configuration) const {
    const descriptor engine(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
    cudnnBackendDescriptor_t handle = engine.handle();
    return configuration.get(CUDNN_ATTR_ENGINECFG_ENGINE, &handle, 1) == 1 && admit(engine);
  }
};

// The configurations that a heuristic proposes, best first.
inline list<descriptor> proposals(graph::part whole, cudnnBackendHeurMode_t mode) {
  constexpr int most_proposals = 128;
  descriptor heuristic(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
  heuristic.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, whole).set(CUDNN_ATTR_ENGINEHEUR_MODE, mode);
  list<descriptor> found;
  if (!heuristic.finalize()) return found;
  cudnnBackendDescriptor_t handles[most_proposals];
  for (cudnnBackendDescriptor_t& handle : handles)
    handle = found[found.push(descriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR))].handle();
  const int count = heuristic.get(CUDNN_ATTR_ENGINEHEUR_RESULTS, handles, most_proposals);
  found.truncate(count > 0 ? count : 0);
  return found;
}

// In the graph's order.
using addresses = std::array<void*, 6>;

// It serves every call with the same sizes, strides and alignments.
class plan {
 public:
  plan() = default;

  plan(graph operations, engine_rules rules, cudnnHandle_t handle) : graph_(std::move(operations)) {
    const graph::part whole = graph_.finalize(handle);
    if (whole == nullptr) return;
    for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK})
      for (descriptor& configuration : proposals(whole, mode))
        if (rules.admit_engine_of(configuration) && adopt(configuration, handle)) return;
  }

  explicit operator bool() const { return static_cast<bool>(execution_); }
  std::size_t workspace_bytes() const { return static_cast<std::size_t>(workspace_bytes_); }

  bool run(cudnnHandle_t handle, const addresses& operands, void* workspace) {
    if ((!pack_ || operands != packed_ || workspace != packed_workspace_) && !pack(operands, workspace)) return false;
    return is_supported(cudnnBackendExecute(handle, execution_.handle(), pack_.handle()), "cudnnBackendExecute");
  }

 private:
  // An engine that unfolds its input may ask for many times the problem's size, where the next one needs nothing.
  static constexpr int64_t largest_workspace = int64_t{1} << 30;

  bool adopt(descriptor& configuration, cudnnHandle_t handle) {
    descriptor execution(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    execution.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, handle);
    execution.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration.handle());
    if (!execution.finalize() || execution.get(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, &workspace_bytes_, 1) != 1)
      return false;
    if (workspace_bytes_ > largest_workspace) return false;
    configuration_ = std::move(configuration);
    execution_ = std::move(execution);
    return true;
  }

  bool pack(const addresses& operands, void* workspace) {
    const int64_t names[]{1, 2, 3, 4, 5, 6};
    descriptor fresh(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    fresh.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, names, graph_.operands());
    fresh.set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, graph_.operands(),
              static_cast<const void*>(operands.data()));
    fresh.set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, 1, static_cast<const void*>(&workspace));
    if (!fresh.finalize()) return false;
    pack_ = std::move(fresh);
    packed_ = operands;
    packed_workspace_ = workspace;
    return true;
  }

  graph graph_;
  descriptor configuration_, execution_, pack_;
  int64_t workspace_bytes_ = 0;
  addresses packed_{};
  void* packed_workspace_ = nullptr;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
