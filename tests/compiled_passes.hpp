// The passes as ordinary functions, compiled once for all the tests that run them at run time.
#pragma once

#include <sdfgxx/sdfgxx.hpp>
#include <span>
#include <string>

namespace compiled {

std::span<const sdfgxx::detail::pass> passes();
void prepare_with_gradients(sdfgxx::detail::sdfg& g);  // Of a graph as traced. It stops at a fault.
void run_steps(sdfgxx::detail::sdfg& g, bool optimise = true);
sdfgxx::detail::plan plan_for_cpu(sdfgxx::detail::sdfg& g);
sdfgxx::detail::plan plan_for_gpu(sdfgxx::detail::sdfg& g);
std::string explanation_of(const sdfgxx::detail::sdfg& g);

}  // namespace compiled
