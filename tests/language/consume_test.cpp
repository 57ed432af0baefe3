// What a consume scope's body and condition may hold.
#include <numeric>
#include <tuple>

#include "language/harness.hpp"
#include "language/threads.hpp"

namespace {

constexpr void add_squares_below(sx::graph& g, sx::value<int> limit, sx::array<int, 1> to) {
  auto squares = g.transient<int>("squares", 8);
  g.map(8, [&](sx::index k) { squares(k) = sx::select(k < limit, k * k, 0); });
  g.loop(8, [&](sx::index k) { to(limit) += squares(7 - k); });
}

constexpr void rich_bodies(sx::graph& g) {
  auto N = g.scalar<int>("N");
  auto workers = g.symbol("workers");
  auto sums = g.inout<int>("sums", 8);
  auto latest = g.inout<int>("latest", workers);
  auto total = g.inout<int>("total");
  auto first = g.stream<int>("first", N);
  auto second = g.stream<std::tuple<int, int>>("second", 8 * N);
  g.map(N, [&](sx::index i) { first.push(i % 8); });
  g.consume(first, workers, [&](sx::value<int> limit, sx::index worker) {
    add_squares_below(g, limit, sums);
    g.map(limit, [&](sx::index k) { second.push(limit, k); });
    latest(worker) = latest(worker) + 1;
  });
  g.consume(second, workers, [&](auto pair, sx::index) {
    const auto [limit, k] = pair;
    total() += limit * k;
  });
}

// The first scope stops early, and the second must find all that it left.
constexpr void stop_and_resume(sx::graph& g) {
  auto N = g.symbol("N");
  auto workers = g.scalar<int>("workers"), enough = g.scalar<int>("enough");
  auto visits = g.inout<int>("visits", N);
  auto counts = g.inout<int>("counts", 3);
  auto nodes = g.stream<int>("nodes", N);
  const auto visit = [&](int counter) {
    return [&, counter](sx::value<int> node, sx::index) {
      visits(node) += 1;
      counts(counter) += 1;
      for (const int child : {1, 2}) g.if_(2 * node + child < N, [&] { nodes.push(2 * node + child); });
    };
  };
  nodes.push(0);
  g.consume(nodes, workers, visit(0), [&] { return counts(0) >= enough; });
  counts(1) = nodes.size();
  g.consume(nodes, workers, visit(2));
}

constexpr void stop_on_sizes(sx::graph& g) {
  auto left = g.output<int>("left", 2);
  auto growing = g.stream<int>("growing", 100000), results = g.stream<int>("results", 100000);
  const auto split = [&](sx::value<int> k, sx::index) {
    for (const int step : {1, 2}) growing.push(k + step);
  };
  growing.push(0);
  g.consume(growing, 3, split, [&] { return growing.size() >= 500; });
  left(0) = growing.size();
  g.consume(growing, 3, [&](sx::value<int> k, sx::index) { results.push(k); }, [&] { return results.size() >= 100; });
  left(1) = growing.size() + results.size();
}

constexpr void private_streams(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.inout<int>("x", N);
  g.map(N, [&](sx::index i) {
    auto pending = g.stream<int>("pending", 64);
    auto sum = g.local<int>(0);
    pending.push(x(i));
    g.consume(pending, 2, [&](sx::value<int> k, sx::index) {
      g.if_(k < 2, [&] { sum += k; }, [&] { g.loop({1, 3}, [&](sx::index less) { pending.push(k - less); }); });
    });
    x(i) = sum;
  });
}

}  // namespace

ON_EACH_TARGET("a body holds maps, loops, transients, subprograms and pushes to other streams") {
  auto run = sx::compile<rich_bodies, Target>();
  const thread_count threads(4);
  for (const auto& [size, workers] : {std::pair{0, 2}, {5, 1}, {149, 300}, {5003, 3}}) {
    ints sums(8), latest(workers), wanted(8);
    int total = 0, wanted_total = 0;
    run(size, sums, latest, sx::view(&total));
    for (int i = 0; i < size; ++i)
      for (int k = 0; k < i % 8; ++k) {
        wanted[i % 8] += k * k;
        wanted_total += i % 8 * k;
      }
    CHECK(sums == wanted);
    CHECK(total == wanted_total);
    CHECK(std::accumulate(latest.begin(), latest.end(), 0) == size);
  }
  ints sums(8), none;
  int total = 0;
  CHECK_REFUSED("the stream 'first' is consumed by 0 workers", run(1, sums, none, sx::view(&total)));
}

ON_EACH_TARGET("what a condition leaves over stays in the stream") {
  auto run = sx::compile<stop_and_resume, Target>();
  const thread_count threads(4);
  constexpr int size = 20001;
  for (const int workers : {1, 4, 70})
    for (const int enough : {0, 1, 900}) {
      ints visits(size), counts(3);
      run(workers, enough, visits, counts);
      CHECK((visits == ints(size, 1)));
      CHECK(counts[0] >= enough);
      CHECK(counts[0] < enough + workers);
      CHECK(counts[1] == counts[0] + 1);
      CHECK(counts[0] + counts[2] == size);
    }
}

ON_EACH_TARGET("a condition may measure the scope's own stream, or another") {
  const thread_count threads(3);
  ints left(2);
  sx::run<stop_on_sizes, Target>(left);
  CHECK(left[0] >= 500);
  CHECK(left[0] <= 506);
  CHECK(left[1] == left[0]);
}

ON_EACH_TARGET("each iteration of a map may consume a stream of its own") {
  auto run = sx::compile<private_streams, Target>();
  constexpr int fibonacci[] = {0, 1, 1, 2, 3, 5, 8, 13, 21};
  ints x = table_of(149, [](int i) { return i % 9; });
  run(x);
  CHECK(x == table_of(149, [&](int i) { return fibonacci[i % 9]; }));
  x.assign(3, 200);
  CHECK_REFUSED("the stream 'pending' overflows its capacity of 64", run(x));
}
