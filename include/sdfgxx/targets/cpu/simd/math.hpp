// Elementary functions of float and double vectors. docs/math.md has their error bounds.
#pragma once

#include "sdfgxx/targets/cpu/simd/division.hpp"
#include "sdfgxx/targets/cpu/simd/erf.hpp"
#include "sdfgxx/targets/cpu/simd/exp.hpp"
#include "sdfgxx/targets/cpu/simd/log.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"
#include "sdfgxx/targets/cpu/simd/rounding.hpp"
#include "sdfgxx/targets/cpu/simd/tanh.hpp"
#include "sdfgxx/targets/cpu/simd/trigonometry.hpp"
