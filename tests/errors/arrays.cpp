// Faults in expressions, reductions and products of whole arrays.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void combine(sx::graph& g) {
  auto N = g.symbol("N");
  auto row = g.inout<float>("row", N);
  auto square = g.inout<float>("square", N, N);
  auto doubled = 2 * row;
#if FAULT == 1
  row = 0;
  square = doubled(0);  // error 1: an expression is used after its operand is written
#elif FAULT == 2
  doubled[0] = 1;  // error 2: an expression is written
#elif FAULT == 3
  row = sx::matmul(square, sx::iota(N + 1));  // error 3: these shapes can never agree
#elif FAULT == 4
  row = sx::sum<1, -1>(square);  // error 4: a reduction names an axis twice
#elif FAULT == 5
  row = sx::amax(sx::complex(row, row));  // error 5: complex numbers have no order
#elif FAULT == 6
  row = sx::einsum<"ij,jk->i">(square, row);  // error 6: needs one letter for each axis
#elif FAULT == 7
  row = sx::einsum<"ij,j->k">(square, row);  // error 7: output names letters of the inputs
#elif FAULT == 8
  row = sx::einsum<"ij->i">(square, row);  // error 8: one array per group of letters
#elif FAULT == 9
  row = sx::einsum<"ij;j->i">(square, row);  // error 9: subscripts are letters
#elif FAULT == 10
  square = sx::max_pool(square, {.window = {2, 0}});  // error 10: must be positive
#elif FAULT == 11
  row = sx::real(sx::layer_norm(sx::complex(row, row)));  // error 11: sx::layer_norm takes real numbers
#elif FAULT == 12
  square = sx::layer_norm(row, square);  // error 12: has more axes than its input
#elif FAULT == 13
  square = sx::conv(square, square);  // error 13: sx::conv takes two arrays
#elif FAULT == 14
  square = sx::concat<0>(square, row);  // error 14: sx::concat joins arrays of one rank
#elif FAULT == 15
  row = sx::gather<0>(row, row);  // error 15: indices must be integers
#elif FAULT == 16
  row = sx::attention(row, square, square);  // error 16: needs an axis of positions
#else
  square = sx::einsum<"ij,j->i">(square, doubled);
#endif
}

int main() { sx::compile<combine, sx::interpreter>(); }
