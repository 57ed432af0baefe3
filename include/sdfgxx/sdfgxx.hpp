// The language, and the targets sx::cpu and sx::interpreter.
#pragma once

#include "sdfgxx/driver/executable.hpp"
#include "sdfgxx/driver/stats.hpp"
#include "sdfgxx/frontend/graph.hpp"
#include "sdfgxx/frontend/products.hpp"
#include "sdfgxx/frontend/reductions.hpp"
#include "sdfgxx/frontend/scan.hpp"
#include "sdfgxx/frontend/tasklet.hpp"
#include "sdfgxx/frontend/views.hpp"
#include "sdfgxx/ops/activations.hpp"
#include "sdfgxx/ops/attention.hpp"
#include "sdfgxx/ops/normalisation.hpp"
#include "sdfgxx/runtime/buffer.hpp"
