// The language, and the targets sx::cpu and sx::interpreter. Under nvcc it has sx::cuda too, and under hipcc sx::hip.
#pragma once

#include "sdfgxx/driver/executable.hpp"
#include "sdfgxx/driver/gradient.hpp"
#include "sdfgxx/driver/stats.hpp"
#include "sdfgxx/frontend/array_operators.hpp"
#include "sdfgxx/frontend/graph.hpp"
#include "sdfgxx/frontend/iota.hpp"
#include "sdfgxx/frontend/products.hpp"
#include "sdfgxx/frontend/reductions.hpp"
#include "sdfgxx/frontend/scan.hpp"
#include "sdfgxx/frontend/tasklet.hpp"
#include "sdfgxx/frontend/views.hpp"
#include "sdfgxx/ops/activations.hpp"
#include "sdfgxx/ops/attention.hpp"
#include "sdfgxx/ops/convolution.hpp"
#include "sdfgxx/ops/normalisation.hpp"
#include "sdfgxx/ops/pooling.hpp"
#include "sdfgxx/ops/rearrangement.hpp"
#include "sdfgxx/runtime/buffer.hpp"

#ifdef SDFGXX_GPU_COMPILER
#include "sdfgxx/driver/gpu.hpp"
#include "sdfgxx/targets/gpu/vendor/backend.hpp"
#endif

#if defined(__NVCC__) && (defined(SDFGXX_CUBLAS) || defined(SDFGXX_CUDNN))
#include "sdfgxx/targets/gpu/libraries/nvidia.hpp"
#endif
