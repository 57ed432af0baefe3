// Faults in a call's arguments.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void fill(sx::graph& g) {
  auto n = g.scalar<int>("n");
  g.output<float>("out", 4) = n;
}

int main() {
  auto run = sx::compile<fill, sx::interpreter>();
  float cells[4]{};
#if FAULT == 1
  run(cells);  // error 1: wrong number of arguments
#elif FAULT == 2
  run(cells, cells);  // error 2: g.scalar declares a number
#elif FAULT == 3
  run(1.5, cells);  // error 3: this scalar is an integer
#elif FAULT == 4
  run(1, &cells[0]);  // error 4: this argument is an array
#elif FAULT == 5
  run(1, sx::view(cells, 2, 2));  // error 5: an argument has another rank than declared
#elif FAULT == 6
  run(1, sx::buffer<double, 1>(4));  // error 6: an argument has another element type than declared
#elif FAULT == 7
  run(1, sx::view<const float, 1>(cells, 4));  // error 7: an output or inout has const cells
#elif FAULT == 8
  run(sx::arg<"n">(1), sx::arg<"output">(cells));  // error 8: the program has no argument of this name
#elif FAULT == 9
  run(1, sx::arg<"n">(1));  // error 9: an argument is passed twice
#elif FAULT == 10
  sx::buffer<const float, 1> constant(4);  // error 10: a buffer holds plain, mutable cells
#elif FAULT == 11
  sx::view<float, 7> deep;  // error 11: an array has rank 0 to 6
#elif FAULT == 12
  run(1, sx::device_view(cells, 4));  // error 12: this argument is on a GPU, but the target is none
#else
  run(1, cells);
  run(sx::arg<"out">(sx::view(cells, 4)), sx::arg<"n">(1));
  run(1, sx::buffer<float, 1>(4));
#endif
}
