// Faults in views and in statements on whole arrays.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void rearrange(sx::graph& g) {
  auto N = g.symbol("N");
  auto row = g.inout<float>("row", N);
  auto square = g.inout<float>("square", N, N);
  auto points = g.inout<std::complex<float>>("points", N);
#if FAULT == 1
  g.output<float>("longer", N + 1) = row;  // error 1: these shapes can never agree
#elif FAULT == 2
  row.slice({1, -1}) = 0;  // error 2: a slice has a negative bound
#elif FAULT == 3
  row(0) = row.extent(1);  // error 3: the array has no such axis
#elif FAULT == 4
  row = sx::at<2>(square, 0);  // error 4: the array has no such axis
#elif FAULT == 5
  square = sx::permute<1, 1>(square);  // error 5: sx::permute lists each axis once
#elif FAULT == 6
  square = sx::transpose(row);  // error 6: sx::transpose needs two axes
#elif FAULT == 7
  row = square;  // error 7: the right side has more axes than the left
#elif FAULT == 8
  row = points;  // error 8: a complex number does not convert to a real one
#elif FAULT == 9
  square.slice(0, {0, 2}) = 0;  // error 9: slice_range
#else
  row.slice({1, N - 1}) = row.extent(0);
  square.slice(sx::all, {N - 1, -1, -1}) = sx::transpose(sx::expand<0>(row));
  points = sx::at<1>(sx::permute<1, 0>(square), 0);
#endif
}

int main() { sx::compile<rearrange, sx::interpreter>(); }
