// Accumulation, and reductions in expressions.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "language/harness.hpp"
#include "language/threads.hpp"

namespace {

using std::int64_t;

// Enough cells for several threads.
constexpr int many = 100003;

constexpr auto bit_xor = [](auto a, auto b) { return a ^ b; };

// One operator per row. The first column takes every term, and data chooses among the others.
constexpr void every_operator(sx::graph& g) {
  auto x = g.input<int>("x", g.symbol("N"));
  auto out = g.inout<int>("out", 8, 4);
  const auto accumulate = [&](sx::index column, sx::value<int> term) {
    out(0, column) += term * 0.75;
    out(1, column) -= term;
    out(2, column) *= term | 1;
    out(3, column).accumulate(term, sx::min);
    out(4, column).accumulate(term, sx::max);
    out(5, column).accumulate(term > 10, sx::logical_or);
    out(6, column).accumulate(term + 11, sx::logical_and);
    out(7, column).accumulate(term, bit_xor);
  };
  g.map(x.extent(0), [&](sx::index i) { accumulate(0, x(i)); });
  g.map(x.extent(0), [&](sx::index i) { accumulate(1 + sx::mod(x(i), 3), x(i)); });
}

void accumulate_in_c(sx::view<int, 2> out, int column, int term) {
  out(0, column) += int(term * 0.75);
  out(1, column) -= term;
  out(2, column) = int(unsigned(out(2, column)) * unsigned(term | 1));
  out(3, column) = std::min(out(3, column), term);
  out(4, column) = std::max(out(4, column), term);
  out(5, column) = out(5, column) != 0 || term > 10;
  out(6, column) = out(6, column) != 0 && term != -11;
  out(7, column) ^= term;
}

constexpr void compact(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
  auto kept = g.output<int>("kept", N);
  auto tickets = g.output<int>("tickets", N);
  auto counts = g.inout<int>("counts", 2);
  auto next = g.local<int>(0);
  g.map(N, [&](sx::index i) {
    g.if_(x(i) > 0, [&] { kept(next.fetch(1, sx::plus)) = i; });
    tickets(i) = counts(i % 2).fetch(2, sx::plus);
  });
}

constexpr void in_expressions(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto out = g.output<double>("out", 9);
  const auto term = [&](sx::index i) { return x(i); };
  out(0) = g.sum(N, term);
  out(1) = g.reduce(N, INFINITY, sx::min, term);
  out(2) = g.reduce({N - 1, -1, -1}, -INFINITY, sx::max, term);
  out(3) = g.reduce(N, 1, sx::times, [&](sx::index i) { return sx::copysign(1, x(i)); });
  out(4) = g.reduce(N, false, sx::logical_or, [&](sx::index i) { return sx::isnan(x(i)); });
  out(5) = g.reduce(N, 0, [](auto a, auto b) { return sx::max(sx::abs(a), sx::abs(b)); }, term);
  out(6) = g.sum(N, [&](sx::index i) { return x(i) > 0; });
  out(7) = sx::imag(g.sum(N, [&](sx::index i) { return sx::complex(1, x(i)); }));
  out(8) = g.sum(3, [&](sx::index row) { return row * g.sum({row, N, 3}, term); });
}

constexpr void unusual_operators(sx::graph& g) {
  auto x = g.input<int>("x", g.symbol("N"));
  auto modulus = g.scalar<int>("modulus");
  auto product = g.inout<int>("product");
  auto flags = g.inout<bool>("flags", 2, 2);
  g.map(x.extent(0), [&](sx::index i) {
    product().accumulate(x(i), [&](auto a, auto b) { return a * b % modulus; });
    flags(0, i % 2) -= x(i);
    flags[1] -= x(i);
  });
}

// In 16 bits a sum of ones stalls at 256 or 2048.
constexpr void narrow_terms(sx::graph& g) {
  auto N = g.symbol("N");
  auto ones = g.input<sx::half>("ones", N);
  auto bytes = g.input<std::uint8_t>("bytes", N);
  auto piles = g.output<sx::bfloat16>("piles", 4);
  auto out = g.output<double>("out", 4);
  piles = 0;
  g.map(N, [&](sx::index i) { piles(bytes(i) % 2) += ones(i); });
  g.loop(N, [&](sx::index i) {
    g.if_(i == 4096, [&] { g.break_(); });
    piles(2) += ones(i);
  });
  auto turns = g.local<int>(0);
  g.while_([&] { return turns < N; },
           [&] {
             piles(3) += 1;
             turns += 1;
           });
  out(0) = g.sum(N, [&](sx::index i) { return ones(i); });
  out(1) = sx::sum(ones);
  out(2) = sx::sum(bytes) << 32;
  out(3) = g.reduce(3, 1, sx::times, [&](sx::index i) { return sx::cast<sx::half>(ones(i) * 256); });
}

template <bool ByData>
constexpr void float_sums(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto x = g.input<float>("x", H, W);
  auto sums = g.output<float>("sums", W + 1);
  sums = 0;
  g.map(H, W, [&](sx::index i, sx::index j) { sums(ByData ? sx::cast<int64_t>(1 / x(i, j)) % W : j) += x(i, j); });
  sums(W) = sx::sum(x);
}

floats sums_on(int threads, auto& run) {
  const thread_count scope(threads);
  const floats x = table_of(many * 3, [](int i) { return 1.f / float(i % 1000 + 1); });
  floats sums(4);
  run(sx::view(x.data(), many, 3), sums);
  CHECK(sums[3] == doctest::Approx(std::accumulate(x.begin(), x.end(), 0.)).epsilon(1e-3));
  return sums;
}

}  // namespace

ON_EACH_TARGET("colliding iterations accumulate, with every operator") {
  const thread_count scope(3);
  auto run = sx::compile<every_operator, Target>();
  for (const int n : {0, 1, 3, 64, 149, many}) {
    const ints x = table_of(n, scrambled);
    ints out = table_of(32, [](int cell) { return cell / 4 == 5 ? 0 : 3; }), expected = out;
    run(x, sx::view(out.data(), 8, 4));
    for (const int term : x)
      for (const int column : {0, 1 + (term + 12) % 3}) accumulate_in_c(sx::view(expected.data(), 8, 4), column, term);
    CHECK(out == expected);
  }
}

ON_EACH_TARGET("fetch gives each iteration a different old value") {
  const thread_count scope(3);
  auto run = sx::compile<compact, Target>();
  for (const int n : {0, 149, many}) {
    const ints x = table_of(n, scrambled);
    ints kept(n, -1), tickets(n), counts{0, 1}, expected = table_of(n, [&](int i) { return x[i] > 0 ? i : -1; });
    run(x, kept, tickets, counts);
    for (ints* unordered : {&kept, &tickets, &expected}) std::sort(unordered->begin(), unordered->end());
    CHECK(kept == expected);
    CHECK(tickets == counting(n));
    CHECK(counts == ints{(n + 1) / 2 * 2, 1 + n / 2 * 2});
  }
}

ON_EACH_TARGET("g.sum and g.reduce start from the identity, and NaN propagates") {
  const thread_count scope(3);
  auto run = sx::compile<in_expressions, Target>();
  std::vector<double> out(9);
  for (const int n : {0, 1, 3, 64, 149, many}) {
    floats x = table_of(n, [](int i) { return float(scrambled(i)); });
    std::vector<double> e{0, INFINITY, -INFINITY, 1, 0, 0, 0, 0, 0};
    for (int i = 0; const double t : x)
      e = {e[0] + t,       std::min(e[1], t), std::max(e[2], t), t < 0 ? -e[3] : e[3], 0, std::max(e[5], std::abs(t)),
           e[6] + (t > 0), e[7] + t,          e[8] + i++ % 3 * t};
    run(x, out);
    CHECK(out == e);
    if (n == 0) continue;
    x[n * 2 / 3] = NAN;
    run(x, out);
    CHECK(table_of(9, [&](int k) { return int{std::isnan(out[k])}; }) == ints{1, 1, 1, 0, 0, 1, 0, 1, 1});
    CHECK(out[4] == 1);
  }
}

ON_EACH_TARGET("an operator may divide by a scalar, and bool subtracts as in C++") {
  auto run = sx::compile<unusual_operators, Target>();
  int product = 5;
  bool flags[] = {true, true, true, false};
  run(counting(99, 1), 101, sx::view(&product), sx::view(flags, 2, 2));
  CHECK(product == 5);  // 99! is 1 modulo 101, by Wilson's theorem.
  CHECK(ints(flags, flags + 4) == ints{1, 0, 0, 1});
  CHECK_REFUSED("divided by zero", run(counting(3), 0, sx::view(&product), sx::view(flags, 2, 2)));
}

ON_EACH_TARGET("16-bit floats accumulate in float, and whole arrays of integers in 64 bits") {
  const std::vector<sx::half> ones(8192, sx::half(1));
  const auto bytes = table_of(8192, [](int i) { return std::uint8_t(254 + i % 2); });
  std::vector<sx::bfloat16> piles(4);
  std::vector<double> out(4);
  sx::run<narrow_terms, Target>(ones, bytes, piles, out);
  CHECK(floats(piles.begin(), piles.end()) == floats{4096, 4096, 4096, 8192});
  CHECK(out == std::vector<double>{8192, 8192, 4096 * 509 * 0x1p32, 0x1p24});
}

TEST_CASE_TEMPLATE("a sum has the same bits on every run, except on a GPU", Target, sx::cpu, sx::interpreter) {
  auto run = sx::compile<float_sums<false>, Target>();
  const floats first = sums_on(3, run);
  for (int repeat = 0; repeat < 3; ++repeat) CHECK(sums_on(3, run) == first);
}

ON_EACH_TARGET("a reproducible sum has the same bits at any thread count, even where data chooses its cell") {
  auto run = sx::compile<float_sums<true>, Target, sx::options{.reproducible = true}>();
  const floats alone = sums_on(1, run);
  for (const int threads : {2, 3, 7}) CHECK(sums_on(threads, run) == alone);
}
