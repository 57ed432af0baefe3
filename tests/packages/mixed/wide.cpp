#include "program.hpp"

void with_avx2(const floats& x, floats& y) { sx::run<difference>(x, y); }
