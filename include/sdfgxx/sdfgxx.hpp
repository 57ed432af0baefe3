// The language, and the targets sx::cpu and sx::interpreter.
#pragma once

#include "sdfgxx/driver/executable.hpp"
#include "sdfgxx/driver/stats.hpp"
#include "sdfgxx/frontend/graph.hpp"
#include "sdfgxx/frontend/tasklet.hpp"
#include "sdfgxx/frontend/views.hpp"
#include "sdfgxx/runtime/buffer.hpp"
