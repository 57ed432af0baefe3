// Faults in scopes, jumps and host calls.
#include <sdfgxx/sdfgxx.hpp>
#include <utility>

namespace sx = sdfgxx;

constexpr void nest(sx::graph& g, int depth) {
  if (depth > 0) g.loop(1, [&](sx::index) { nest(g, depth - 1); });  // error 10: maps and loops nest more than 24 deep
}

constexpr void steer(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<int>("a", N);
  auto b = g.inout<int>("b", N);
  auto done = g.label("done");
  int count = 0;
#if FAULT == 1
  g.loop({0, N, 0}, [](sx::index) {});  // error 1: a range has a step of zero
#elif FAULT == 2
  g.loop(N, [&](sx::index) { g.map(N, [&](sx::index) { g.break_(); }); });  // error 2: a jump would leave a map
#elif FAULT == 3
  g.if_(N > 0, [&] { g.continue_(); });  // error 3: stands outside any loop
#elif FAULT == 4
  g.goto_(done);  // error 4: a label must be placed once
#elif FAULT == 5
  g.map(N, [&](sx::index) { g.call([] {}); });  // error 5: g.call stands in a map
#elif FAULT == 6
  g.loop(N, [&](sx::index) { std::swap(a, b); });  // error 6: array handles are swapped from an inner scope
#elif FAULT == 7
  g.map(N, N, [](sx::index) {});  // error 7: a map's body takes one sx::index for each range
#elif FAULT == 8
  g.call([](sx::view<int, 1>) {}, sx::reads(a));  // error 8: g.call's function takes an sx::view of each array
#elif FAULT == 9
  g.call([&count] { ++count; });  // error 9: g.call's function runs after the program's locals are gone
#elif FAULT == 10
  nest(g, 25);
#elif FAULT == 11
  g.if_(N > 0, [&] { g.goto_(done); });
  std::swap(a, b);
  g.place(done);
  a(0) = 1;  // error 11: a value or array is used outside its scope
#else
  nest(g, 24);
  std::swap(a, b);
  g.map(N, N, [&](sx::index, sx::index) { g.loop({0, N, 1}, [&](sx::index) { g.break_(); }); });
  g.if_(N > 0, [&] { g.goto_(done); });
  g.place(done);
  g.call([count](sx::view<int, 1> cells) { cells(0) = count; }, sx::writes(b));
#endif
}

int main() { sx::compile<steer, sx::interpreter>(); }
