// The target sx::simt, which runs a GPU's plan and kernels on the CPU. Link with -lboost_context.
#pragma once

#include "sdfgxx/driver/gpu.hpp"
#include "sdfgxx/sdfgxx.hpp"
#include "sdfgxx/targets/gpu/simt/backend.hpp"
