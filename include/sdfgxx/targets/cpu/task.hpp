// What a routine is given when it runs on the CPU.
#pragma once

#include "sdfgxx/ir/frozen_plan.hpp"
#include "sdfgxx/runtime/messenger.hpp"
#include "sdfgxx/runtime/profile/stopwatch.hpp"
#include "sdfgxx/runtime/workspace.hpp"

namespace sdfgxx::detail {

struct box {
  int64_t begin[max_band], end[max_band];
};

struct cpu_task;
using cpu_routine = void (*)(const cpu_task&);

// One call of an executable.
struct cpu_call {
  const sdfg_view& graph;
  const plan_view& plan;
  const cpu_routine* routines;
  workspace& memory;
  const void* const* host_states;
  messenger* messages;
  stopwatch* clock = nullptr;
};

struct cpu_task {
  const cpu_call& call;
  array_state* arrays;
  block* blocks;
  const box* share = nullptr;
};

}  // namespace sdfgxx::detail
