// Many workers, little room and many elements: none is lost or repeated, and an overflow is reported only if it is
// real.
#include <algorithm>
#include <tuple>

#include "language/harness.hpp"
#include "language/threads.hpp"
#include "random/dice.hpp"

namespace {

// An element is a range. Its body visits the first cell, and pushes the rest: as two ranges if it can book a second
// place in the stream, or else as one. So the stream never holds more than `places`, but often just that many.
constexpr void visit_ranges(sx::graph& g) {
  auto N = g.symbol("N");
  auto workers = g.scalar<int>("workers"), capacity = g.scalar<int>("capacity"), places = g.scalar<int>("places");
  auto seed = g.scalar<unsigned>("seed");
  auto visits = g.inout<int>("visits", N);
  auto ranges = g.stream<std::tuple<int, int>>("ranges", capacity);
  auto booked = g.local<int>(1);
  ranges.push(0, N);
  g.consume(ranges, workers, [&](sx::value<int> begin, sx::value<int> end, sx::index) {
    const auto rest = end - begin - 1;
    auto cut = g.local<int>(end);
    visits(begin) += 1;
    g.if_(rest == 0, [&] { booked.fetch(-1, sx::plus); });
    g.if_(rest > 1, [&] {
      const auto chance = sx::cast<int>((sx::cast<unsigned>(begin) + seed) * 2654435761U >> 1U);
      const auto split = [&] {
        cut = begin + 2 + chance % (rest - 1);
        ranges.push(cut, end);
      };
      g.if_(booked.fetch(1, sx::plus) < places, split, [&] { booked.fetch(-1, sx::plus); });
    });
    g.if_(rest > 0, [&] { ranges.push(begin + 1, cut); });
  });
}

constexpr void fill_and_drain(sx::graph& g) {
  auto N = g.symbol("N");
  auto capacity = g.scalar<int>("capacity");
  auto visits = g.inout<int>("visits", N);
  auto held = g.transient<int>("held", N);
  auto numbers = g.stream<int>("numbers", capacity);
  g.map(N, [&](sx::index i) { g.if_(i % 7 != 0, [&] { numbers.push(i); }); });
  g.map({0, N, 7}, [&](sx::index i) { numbers.push(i); });
  g.map(numbers.drain(held), [&](sx::index i) { visits(held(i)) += 1; });
}

bool all_are_one(const ints& visits) { return std::count(visits.begin(), visits.end(), 1) == std::ssize(visits); }

}  // namespace

TEST_CASE("a consume scope loses and repeats nothing, with 1 to 16 workers and any capacity") {
  auto run = sx::compile<visit_ranges>();
  dice roll(6);
  const auto check = [&](int size, int workers, int capacity) {
    CAPTURE(workers);
    CAPTURE(capacity);
    const thread_count threads(workers);
    ints visits(size);
    run(workers, capacity, capacity, unsigned(roll.below(1000)), visits);
    CHECK(all_are_one(visits));
  };
  for (int workers = 1; workers <= 16; ++workers)
    for (const int capacity : {1, 2, 3, roll.between(4, 40), roll.between(500, 1100), roll.between(5000, 90000)})
      check(roll.between(1, 60000), workers, capacity);
  check(10'000'000, 16, 3000);
}

TEST_CASE("an overflow stops every worker, and the next call is sound") {
  auto run = sx::compile<visit_ranges>();
  constexpr int size = 400000;
  for (const int workers : {1, 2, 7, 16}) {
    const thread_count threads(workers);
    for (const int capacity : {1, 3}) {
      ints visits(size);
      CHECK_REFUSED("the stream 'ranges' overflows its capacity of " + std::to_string(capacity),
                    run(workers, capacity, size, 1U, visits));
      CHECK(std::count(visits.begin(), visits.end(), 0) > size / 2);
      visits.assign(size / 100, 0);
      run(workers, capacity, capacity, 1U, visits);
      CHECK(all_are_one(visits));
    }
  }
}

TEST_CASE("maps fill a stream to the brim on any number of threads") {
  auto run = sx::compile<fill_and_drain>();
  for (const auto& [threads, size] : {std::pair{1, 1}, {2, 100003}, {5, 300007}, {16, 10'000'000}}) {
    const thread_count team(threads);
    ints visits(size);
    CHECK_REFUSED("the stream 'numbers' overflows", run(size - 1, visits));
    run(size, visits);
    CHECK(all_are_one(visits));
  }
}
