// A program that nvcc cannot compile, and must say why.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr auto triple = [](sx::graph& g) { g.inout<float>("x", 9) *= 3; };

int main() { sx::run<triple, sx::cuda>(sx::buffer<float, 1>(9)); }
