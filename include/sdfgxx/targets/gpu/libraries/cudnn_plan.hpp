// A graph with the engine that runs it.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_engines.hpp"

#ifdef SDFGXX_CUDNN
#include <array>
#include <utility>

namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

// In the graph's order.
using addresses = std::array<void*, 6>;

// It serves every call with the same sizes, strides and alignments.
class plan {
 public:
  plan() = default;

  // If the best engine may lose a NaN, there is no plan: that engine and a ReLU of our own should beat a worse one.
  plan(graph operations, engine_rules rules, machine target) : graph_(std::move(operations)) {
    const graph::part whole = graph_.finalize(target.handle);
    if (whole == nullptr) return;
    for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK})
      for (descriptor& configuration : proposals(whole, mode, target)) {
        notes_ = notes_of(configuration);
        if (!rules.allow_arithmetic(notes_)) continue;
        if (!rules.allow_epilogue(notes_) || adopt(configuration, target)) return;
      }
  }

  note_set notes() const { return notes_; }
  explicit operator bool() const { return static_cast<bool>(execution_); }
  std::size_t workspace_bytes() const { return static_cast<std::size_t>(workspace_bytes_); }

  bool pack(const addresses& operands, void* workspace) {
    if (pack_ && operands == packed_ && workspace == packed_workspace_) return true;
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

  // On what was last packed.
  bool run(cudnnHandle_t handle) {
    return is_supported(cudnnBackendExecute(handle, execution_.handle(), pack_.handle()), "cudnnBackendExecute");
  }

 private:
  // An engine that unfolds its input may ask for many times the problem's size, where the next one needs nothing.
  static constexpr int64_t largest_workspace = int64_t{1} << 30;

  bool adopt(descriptor& configuration, machine target) {
    descriptor execution(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    if (target.handle != nullptr) execution.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, target.handle);
    if (target.handle == nullptr) execution.set(CUDNN_ATTR_EXECUTION_PLAN_DEVICEPROP, target.properties);
    execution.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration.handle());
    if (!execution.finalize() || execution.get(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, &workspace_bytes_, 1) != 1)
      return false;
    if (workspace_bytes_ > largest_workspace) return false;
    configuration_ = std::move(configuration);
    execution_ = std::move(execution);
    return true;
  }

  graph graph_;
  descriptor configuration_, execution_, pack_;
  note_set notes_ = 0;
  int64_t workspace_bytes_ = 0;
  addresses packed_{};
  void* packed_workspace_ = nullptr;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
