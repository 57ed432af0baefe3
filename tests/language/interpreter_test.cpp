// What only the interpreter reports. It names the array, the cell and the line.
#include "language/harness.hpp"

namespace {

enum mode { gather, two_stores, store_and_read, read_and_sum, two_operators, halve, scratch, output, by_reference };

constexpr int first_line = __LINE__;
constexpr void led_by_table(sx::graph& g) {
  auto N = g.symbol("N");
  auto chosen = g.scalar<int>("mode");
  auto table = g.input<int>("table", N);
  auto a = g.inout<int>("a", 2, N);
  auto out = g.output<int>("out", N);
  auto t = g.transient<int>("t", N);
  auto r = g.reference<int, 1>("r");
  r.bind(a[1]);
  t(0) = 1;
  out(0) = 1;
  g.map(N, [&](sx::index i) {
    const sx::index j = table(i);
    g.if_(chosen == gather, [&] { out(i) = a(1, j); });
    g.if_(chosen == two_stores, [&] { a(1, j) = i; });
    g.if_(chosen == store_and_read, [&] { a(1, i) = a(1, j); });
    g.if_(chosen == read_and_sum, [&] { a(1, i) += a(1, j); });
    g.if_(chosen == two_operators && i == 0, [&] { a(1, j) += 2; });
    g.if_(chosen == two_operators && i != 0, [&] { a(1, j) *= 2; });
    g.if_(chosen == halve, [&] { a(1, j) /= 2; });
    g.if_(chosen == scratch, [&] { a(0, i) = t(j); });
    g.if_(chosen == output, [&] { a(0, i) = out(j); });
    g.if_(chosen == by_reference, [&] { r(j) = a(1, i); });
  });
}

std::string line(int offset) { return std::to_string(first_line + offset); }
std::string at_line(int offset) { return " (" __FILE__ ":" + line(offset) + ")"; }

std::string race(const char* cell, int earlier, int later) {
  return cell + (" is in a race with another iteration's access at line " + line(earlier)) + at_line(later);
}

struct fixture {
  sx::executable<led_by_table, sx::interpreter> executable;
  ints a = counting(6), out = ints(3);

  void run(mode chosen, const ints& table) { executable(int{chosen}, table, sx::view(a.data(), 2, 3), out); }
};

}  // namespace

TEST_CASE_FIXTURE(fixture, "the interpreter reports an index from data that is out of bounds") {
  CHECK_REFUSED("index 3 is out of bounds for axis 1 of 'a', of extent 3" + at_line(14), run(gather, {0, 3, 1}));
  CHECK_REFUSED("index -1 is out of bounds for axis 0 of 'r', of extent 3" + at_line(23),
                run(by_reference, {-1, 1, 2}));
  run(gather, {2, 2, 0});
  CHECK(out == ints{5, 5, 3});
}

TEST_CASE_FIXTURE(fixture, "the interpreter reports a race that data causes") {
  CHECK_REFUSED(race("cell (1, 2) of 'a'", 15, 15), run(two_stores, {2, 0, 2}));
  CHECK_REFUSED(race("cell (1, 0) of 'a'", 16, 16), run(store_and_read, {0, 0, 2}));
  CHECK_REFUSED(race("cell (1, 2) of 'a'", 16, 16), run(store_and_read, {2, 1, 2}));
  CHECK_REFUSED(race("cell (1, 1) of 'a'", 17, 17), run(read_and_sum, {0, 1, 1}));
  CHECK_REFUSED(race("cell (1, 1) of 'a'", 18, 19), run(two_operators, {1, 0, 1}));
  CHECK_REFUSED(race("cell (1, 0) of 'a'", 20, 20), run(halve, {0, 0, 1}));
  CHECK_REFUSED(race("cell (1, 1) of 'a'", 23, 23), run(by_reference, {1, 0, 2}));
}

TEST_CASE_FIXTURE(fixture, "the interpreter accepts the same accesses where iterations do not collide") {
  run(two_stores, {2, 0, 1});
  CHECK(a == ints{0, 1, 2, 1, 2, 0});
  run(read_and_sum, {0, 1, 2});
  run(two_operators, {0, 1, 1});
  CHECK(a == ints{0, 1, 2, 4, 16, 0});
}

TEST_CASE_FIXTURE(fixture, "the interpreter reports a read of a cell that this call has not written") {
  run(gather, {0, 1, 2});
  CHECK_REFUSED("cell (2) of 't' is read, but was never written" + at_line(21), run(scratch, {0, 0, 2}));
  CHECK_REFUSED("cell (1) of 'out' is read, but was never written" + at_line(22), run(output, {0, 1, 0}));
  run(scratch, {0, 0, 0});
  CHECK(a == ints{1, 1, 1, 3, 4, 5});
}
