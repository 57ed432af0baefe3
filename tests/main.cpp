#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

// libomp leaks a block for each thread that ends or leaves a team.
extern "C" const char* __lsan_default_suppressions() { return "leak:libomp.so"; }
