// Faults in streams and consume scopes.
#include <complex>
#include <sdfgxx/sdfgxx.hpp>
#include <tuple>

namespace sx = sdfgxx;

constexpr void queue_up(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<int>("a", N);
  auto numbers = g.stream<int>("numbers", N);
  auto pairs = g.stream<std::tuple<int, std::complex<float>>>("pairs", N);
  const auto ignore = [](sx::value<int>, sx::index) {};
  numbers.push(a(0));
  pairs.push(1, 2.0F);
#if FAULT == 1
  g.map(N, [&](sx::index) { numbers.drain(a); });  // error 1: a stream from outside a map or a consume scope
#elif FAULT == 2
  g.map(N, [&](sx::index) { g.consume(numbers, 2, ignore); });  // error 2: is drained or consumed in it
#elif FAULT == 3
  g.consume(numbers, 2, [&](sx::value<int>, sx::index) { g.return_(); });  // error 3: would leave a map or a consume
#elif FAULT == 4
  g.consume(numbers, 2, [&](sx::value<int>, sx::index) { g.break_(); });  // error 4: would leave a map or a consume
#elif FAULT == 5
  g.consume(numbers, 2, [](sx::value<int>) {});  // error 5: a consume scope's body takes the element, and an sx::index
#elif FAULT == 6
  pairs.drain(a);  // error 6: a stream drains into one array of rank 1 for each field
#elif FAULT == 7
  pairs.drain(a, a);  // error 7: a complex number does not convert to a real one
#elif FAULT == 8
  numbers.drain(g.input<int>("given", N));  // error 8: an input or a constant is written
#elif FAULT == 9
  g.consume(numbers, 2, [&](sx::value<int> k, sx::index) { a(0) = k; });  // error 9: iterations of a map race on a cell
#elif FAULT == 10
  g.map(N, [&](sx::index i) { numbers.push(i + numbers.size()); });  // error 10: iterations of a map race on a cell
#endif
  g.consume(numbers, 2, ignore);
}

int main() { sx::compile<queue_up, sx::interpreter>(); }
