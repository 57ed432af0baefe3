// Operators and element types that the transports lack, and buffers of every kind.
#include <cmath>
#include <complex>
#include <numeric>

#include "ranks.hpp"

namespace {

using complex = std::complex<float>;

constexpr void narrow_types(sx::graph& g) {
  auto world = g.communicator("world");
  auto halves = g.inout<sx::half>("halves", 1);
  auto bytes = g.inout<std::int8_t>("bytes", 64), means = g.inout<std::int8_t>("means", 1);
  auto truths = g.inout<bool>("truths", 2);
  auto counts = g.inout<int>("counts", 2);
  world.allreduce(halves, halves, sx::plus);
  world.allreduce(bytes, bytes, sx::plus);
  world.allreduce(means, means, sx::average);
  world.allreduce(truths, truths, sx::logical_or);
  world.allreduce(counts, counts, sx::logical_and);
}

constexpr void complex_numbers(sx::graph& g) {
  auto world = g.communicator("world");
  auto z = g.input<complex>("z", 1);
  auto results = g.inout<complex>("results", 3);
  world.allreduce(results[0], z, sx::plus);
  world.allreduce(results[1], z, sx::times);
  world.reduce(results[2], z, sx::average, 0);
}

constexpr void extremes(sx::graph& g) {
  auto world = g.communicator("world");
  auto x = g.inout<float>("x", 4);
  auto y = g.inout<double>("y", 4);
  world.allreduce(x, x, sx::max);
  world.allreduce(y, y, sx::min);
}

constexpr void append_digits(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto x = g.input<int>("x", N);
  auto dealt = g.input<int>("dealt", world.size(), 2);
  auto everywhere = g.output<int>("everywhere", N), on_last = g.inout<int>("on_last", N);
  auto share = g.output<int>("share", 2);
  const auto append = [](auto number, auto digit) { return 10 * number + digit; };
  world.allreduce(everywhere, x, append);
  world.reduce(on_last, x, append, world.size() - 1);
  world.reduce_scatter(share, dealt, append);
}

constexpr void odd_buffers(sx::graph& g) {
  auto world = g.communicator("world");
  auto shifted = g.inout<long>("shifted", 5);
  auto rows = g.inout<long>("rows", world.size(), 2);
  auto folded = g.output<long>("folded", 2, 3);
  auto total = g.output<long>("total");
  world.allreduce(shifted.slice({1, 5}), shifted.slice({0, 4}), sx::plus);
  world.allgather(rows, rows[world.rank()]);
  world.allreduce(sx::reshape(sx::transpose(folded), 6), sx::iota(6) * 2, sx::plus);
  auto count = g.local<long>(0);
  world.allreduce(count, world.rank() + 1, sx::plus);
  total() = count;
}

constexpr void through_transients(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto x = g.input<int>("x", N);
  auto total = g.output<int>("total", N), first = g.output<int>("first", N);
  auto summed = g.transient<int>("summed", N), spread = g.transient<int>("spread", N);
  spread = x + 1;
  world.allreduce(summed, x, sx::plus);
  world.broadcast(spread, 0);
  total = summed;
  first = spread;
}

constexpr void everything(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto x = g.input<int>("x", world.size(), N);
  auto out = g.output<int>("out", 5, world.size(), N);
  out = 0;
  world.allreduce(out[0], x, sx::plus);
  world.reduce_scatter(out[1][0], x, sx::max);
  world.allgather(out[2], x[0]);
  world.alltoall(out[3], x);
  world.sendrecv(out[4], sx::mod(world.rank() - 1, world.size()), x, sx::mod(world.rank() + 1, world.size()));
  world.broadcast(out[1][0], 0);
}

constexpr void deal_into_odd_cells(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto a = g.inout<int>("a", 2 * N);
  auto counts = g.input<int>("counts", world.size());
  world.alltoallv(a.slice({1, 2 * N, 2}), counts, a.slice({0, 2 * N, 2}), counts);
}

void check_everything(const team& t, int n) {
  const auto cell = [&](int rank, int row, int i) { return 1000 * rank + 100 * row + i; };
  const auto x = cells_from(t.size * n, [&](int i) { return cell(t.rank, i / n, i % n); });
  std::vector<int> out(5 * x.size());
  t.run<everything>(sx::view(x.data(), t.size, n), sx::view(out.data(), 5, t.size, n));
  CHECK(out == cells_from(5 * t.size * n, [&](int at) {
          const int i = at % n, row = at / n % t.size;
          const int wanted[] = {t.size * cell(0, row, i) + 500 * t.size * (t.size - 1),
                                row == 0 ? cell(t.size - 1, 0, i) : 0, cell(row, 0, i), cell(row, t.rank, i),
                                cell(t.left(), row, i)};
          return wanted[at / n / t.size];
        }));
}

}  // namespace

TEST_CASE("16-bit floats add up in float, narrow integers wrap, and an average does not overflow") {
  const team t;
  std::vector<sx::half> halves{sx::half(t.rank == 0 ? 2048.0F : 1.0F)};
  std::vector<std::int8_t> bytes(64, 100), means{std::int8_t(t.rank == 0 ? 120 : 127)};
  bool truths[] = {t.is_last(), false};
  std::vector<int> counts{t.is_last() ? 0 : 5, 4 << t.rank};
  t.run<narrow_types>(halves, bytes, means, truths, counts);
  CHECK(float(halves[0]) == float(sx::half(float(2047 + t.size))));
  CHECK(bytes == std::vector<std::int8_t>(64, std::int8_t(100 * t.size)));
  CHECK(means[0] == (127 * t.size - 7) / t.size);
  CHECK((truths[0] && !truths[1]));
  CHECK(counts == std::vector{0, 1});
}

TEST_CASE("complex numbers are added, multiplied and averaged") {
  const team t;
  const auto all = cells_from(t.size, [](int rank) { return complex(float(rank), 2); });
  std::vector<complex> results(3);
  t.run<complex_numbers>(sx::view(&all[std::size_t(t.rank)], 1), results);
  const complex sum = std::accumulate(all.begin(), all.end(), complex());
  CHECK(results == std::vector{sum, std::accumulate(all.begin(), all.end(), complex(1), std::multiplies()),
                               t.rank == 0 ? sum / float(t.size) : complex()});
}

TEST_CASE("minima and maxima keep a NaN from any rank, and order the zeros") {
  const team t;
  for (int odd = 0; odd < t.size; ++odd) {
    const bool is_odd = t.rank == odd;
    std::vector<float> x{is_odd ? -NAN : 1, is_odd ? 0.0F : -0.0F, is_odd ? -1.0F : -2.0F, -INFINITY};
    std::vector<double> y{is_odd ? NAN : 1, is_odd ? -0.0 : 0.0, is_odd ? -2.0 : -1.0, INFINITY};
    t.run<extremes>(x, y);
    CHECK((std::isnan(x[0]) && x[1] == 0 && !std::signbit(x[1]) && x[2] == -1 && x[3] == -INFINITY));
    CHECK((std::isnan(y[0]) && y[1] == 0 && std::signbit(y[1]) && y[2] == -2 && y[3] == INFINITY));
  }
}

TEST_CASE("a lambda combines the terms in the order of the ranks") {
  const team t;
  const auto digits = [&](int i) {
    int number = 0;
    for (int rank = 0; rank < t.size; ++rank) number = 10 * number + (rank + i) % 10;
    return number;
  };
  const auto own = [&](int i) { return (t.rank + i) % 10; };
  for (const int n : {0, 1, 7, 12}) {
    const auto x = cells_from(n, own), dealt = cells_from(2 * t.size, own);
    std::vector<int> everywhere = x, on_last = x, share(2);
    t.run<append_digits>(x, sx::view(dealt.data(), t.size, 2), everywhere, on_last, share);
    CHECK(everywhere == cells_from(n, digits));
    CHECK(on_last == (t.is_last() ? everywhere : x));
    CHECK(share == std::vector{digits(2 * t.rank), digits(2 * t.rank + 1)});
  }
}

TEST_CASE("buffers may overlap, and be expressions, variables, or views that no strides describe") {
  const team t;
  const long p = t.size;
  std::vector<long> shifted{1, 2, 3, 4, 5}, folded(6);
  auto rows = cells_from(2 * t.size, [&](int i) { return i / 2 == t.rank ? long{i} : -1; });
  long total = 0;
  t.run<odd_buffers>(shifted, sx::view(rows.data(), t.size, 2), sx::view(folded.data(), 2, 3), sx::view(&total));
  CHECK(shifted == std::vector{1L, p, 2 * p, 3 * p, 4 * p});
  CHECK(rows == cells_from(2 * t.size, [](int i) { return long{i}; }));
  CHECK(folded == std::vector{0L, 4 * p, 8 * p, 2 * p, 6 * p, 10 * p});
  CHECK(total == p * (p + 1) / 2);
}

TEST_CASE("results arrive in the strided outputs that they would be copied to") {
  const team t;
  const int p = t.size, ranks = p * (p - 1) / 2;
  const std::vector x{t.rank, 10 + t.rank};
  std::vector<int> both(4);
  std::vector<int> first(2);
  t.run<through_transients>(x, sx::view(both.data(), 2).strided(2), sx::view(&first[1], 2).strided(-1));
  CHECK(both == std::vector{ranks, 0, 10 * p + ranks, 0});
  CHECK(first == std::vector{11, 1});
}

TEST_CASE("a message that is longer than MPI can count goes in pieces") {
  check_everything(team(), 23);
  const std::int64_t usual = std::exchange(sx::detail::largest_mpi_count, 5);
  check_everything(team(), 23);
  sx::detail::largest_mpi_count = usual;
}

TEST_CASE("alltoallv leaves the cells beyond its counts alone, and refuses counts that do not fit or match") {
  const team t;
  const int n = t.size + 1;
  auto a = cells_from(2 * n, [&](int i) { return 100 * t.rank + i; });
  const auto wanted = cells_from(
      2 * n, [&](int i) { return i % 2 == 1 && i / 2 < t.size ? 100 * (i / 2) + 2 * t.rank : 100 * t.rank + i; });
  std::vector<int> counts(std::size_t(t.size), 1);
  t.run<deal_into_odd_cells>(a, counts);
  CHECK(a == wanted);
  if (t.is_last()) counts[0] = n + 1;
  CHECK(
      fails_with([&] { t.run<deal_into_odd_cells>(a, counts); }, t.is_last() ? "cells of 'a' are left" : "has failed"));
  if (t.is_last()) counts[0] = 2;
  if (t.size > 1) CHECK(fails_with([&] { t.run<deal_into_odd_cells>(a, counts); }, "with matching counts"));
}
