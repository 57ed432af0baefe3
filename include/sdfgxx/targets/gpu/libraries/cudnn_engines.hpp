// The engines that cuDNN proposes for a graph, and which of them compute what the program says.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_graph.hpp"

#ifdef SDFGXX_CUDNN
namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

// One bit for each of an engine's numerical notes. All are set if they are not known.
using note_set = std::uint64_t;

constexpr note_set note_bit(cudnnBackendNumericalNote_t note) { return note_set{1} << note; }

inline note_set notes_of(const descriptor& configuration) {
  const descriptor engine(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
  cudnnBackendDescriptor_t handle = engine.handle();
  cudnnBackendNumericalNote_t notes[64]{};
  const bool has_engine = configuration.get(CUDNN_ATTR_ENGINECFG_ENGINE, &handle, 1) == 1;
  const int count = has_engine ? engine.get(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, notes, 64) : -1;
  note_set all = count < 0 ? ~note_set{0} : 0;
  for (int i = 0; i < count; ++i) all |= note_bit(notes[i]);
  return all;
}

struct engine_rules {
  bool allows_tensor_cores = true;  // On floats they mean TF32.
  bool must_keep_nan = false;       // A ReLU may otherwise turn a NaN into zero.

  // The others down-convert, reduce in less precision, or use a transform, which spreads a NaN to other cells.
  bool allow_arithmetic(note_set notes) const {
    const note_set harmless = note_bit(CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC) |
                              note_bit(CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP) |
                              (allows_tensor_cores ? note_bit(CUDNN_NUMERICAL_NOTE_TENSOR_CORE) : 0);
    return (notes & ~harmless) == 0;
  }

  bool allow_epilogue(note_set notes) const {
    return !must_keep_nan || (notes & note_bit(CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP)) != 0;
  }
};

// What a plan is for: a device's handle, or only its properties, with which the plan can be made but not run.
struct machine {
  cudnnHandle_t handle = nullptr;
  cudnnBackendDescriptor_t properties = nullptr;
};

// The configurations that a heuristic proposes, best first.
inline list<descriptor> proposals(graph::part whole, cudnnBackendHeurMode_t mode, machine target) {
  constexpr int most_proposals = 128;
  descriptor heuristic(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
  heuristic.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, whole).set(CUDNN_ATTR_ENGINEHEUR_MODE, mode);
  if (target.handle == nullptr) heuristic.set(CUDNN_ATTR_ENGINEHEUR_DEVICEPROP, target.properties);
  list<descriptor> found;
  if (!heuristic.finalize()) return found;
  cudnnBackendDescriptor_t handles[most_proposals];
  for (cudnnBackendDescriptor_t& handle : handles)
    handle = found[found.push(descriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR))].handle();
  const int count = heuristic.get(CUDNN_ATTR_ENGINEHEUR_RESULTS, handles, most_proposals);
  found.truncate(count > 0 ? count : 0);
  return found;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
