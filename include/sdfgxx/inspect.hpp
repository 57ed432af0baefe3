// Reports on what the compiler made of a program.
#pragma once

#include "sdfgxx/inspect/explain.hpp"
#include "sdfgxx/inspect/formats.hpp"
#include "sdfgxx/sdfgxx.hpp"
