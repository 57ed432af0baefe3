#include "compiled_passes.hpp"

#include <sdfgxx/inspect.hpp>
#include <sdfgxx/passes/gpu/make_plan.hpp>

namespace detail = sdfgxx::detail;

namespace compiled {

std::span<const detail::pass> passes() { return detail::passes; }

void prepare_with_gradients(detail::sdfg& g) {
  validate(g);
  if (g.problem.kind == detail::fault::none) prepare(g, false);
  differentiate(g);
}

void run_steps(detail::sdfg& g, bool optimise) {
  for (int step = 0; step < detail::step_count; ++step) run_step(g, step, optimise);
}

detail::plan plan_for_cpu(detail::sdfg& g) { return make_plan(g, false); }
detail::plan plan_for_gpu(detail::sdfg& g) { return make_gpu_plan(g); }

std::string explanation_of(const detail::sdfg& g) {
  const detail::text report = detail::explainer(g).explain();
  return {report.letters.begin(), report.letters.end()};
}

}  // namespace compiled
