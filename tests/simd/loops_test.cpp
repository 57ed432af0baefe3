// Whole vector loops: several registers for one reduction, hoisted values, converted indices and streamed results.
#include <algorithm>
#include <cmath>
#include <limits>

#include "language/harness.hpp"

namespace {

using std::int64_t;

constexpr void reductions(sx::graph& g) {
  const auto x = g.input<float>("x", g.symbol("N"));
  const auto out = g.inout<float>("out", 2);
  g.map(x.extent(0), [&](sx::index i) {
    out(0) += x(i);
    out(1).accumulate(x(i), sx::max);
  });
}

// The divisor exists only if the loop has a turn.
constexpr void divide_by_first(sx::graph& g) {
  const auto x = g.input<float>("x", g.symbol("N"));
  const auto out = g.output<float>("out", x.extent(0));
  g.map(x.extent(0), [&](sx::index i) { out(i) = x(i) * (1 / sx::sqrt(x(0))); });
}

constexpr void divide_by_constants(sx::graph& g) {
  const auto x = g.input<float>("x", g.symbol("N"));
  g.output<float>("odd", x.extent(0)) = x / 9;
  g.output<float>("even", x.extent(0)) = x / 6;
  g.output<float>("broken", x.extent(0)) = x / 3.5;
}

constexpr void positions(sx::graph& g) {
  const auto origin = g.symbol("origin"), N = g.symbol("N");
  const auto from = g.input<bool>("from", origin, 0);
  const auto out = g.output<float>("out", 4, N);
  g.map(N, [&](sx::index i) {
    const sx::index gap = 3 * i - from.extent(0);
    out(0, i) = sx::cast<float>(gap);
    out(1, i) = sx::cast<float>(sx::abs(gap));
    out(2, i) = sx::cast<float>(sx::min(gap, 7 - i));
    out(3, i) = sx::select(sx::abs(gap) <= 9, 1.0f, 0.0f) + sx::select(4 < sx::abs(gap), 2.0f, 0.0f) +
                sx::select(sx::min(gap, 7 - i) < -9, 4.0f, 0.0f) + sx::select(-30 <= sx::min(gap, 7 - i), 8.0f, 0.0f);
  });
}

constexpr void beyond_limit(sx::graph& g) {
  const auto limit = g.scalar<int64_t>("limit");
  const auto out = g.output<float>("out", g.symbol("N"));
  g.map(out.extent(0), [&](sx::index i) { out(i) = sx::select(i > limit, 1.0f, 0.0f); });
}

constexpr void centre_rows(sx::graph& g) {
  const auto x = g.input<float>("x", g.symbol("R"), g.symbol("C"));
  g.output<float>("out", x.extent(0), x.extent(1)) = x - sx::amax<-1>(x, sx::keepdims);
}

constexpr void scaled_softmax(sx::graph& g) {
  const auto x = g.input<float>("x", g.symbol("N"));
  const auto scale = g.input<float>("scale", 1);
  g.output<float>("weights", x.extent(0)) = sx::softmax<0>(x * scale(0));
  g.output<float>("logs", x.extent(0)) = sx::log_softmax<0>(x * scale(0));
}

}  // namespace

TEST_CASE("every term of a reduction counts, wherever it lies") {
  auto run = sx::compile<reductions>();
  for (int size = 1; size <= 140; ++size) {
    CAPTURE(size);
    floats x(size, -0.0f), out{-0.0f, -1};
    run(x, out);
    CHECK((std::signbit(out[0]) && std::signbit(out[1]) && out[1] == 0));
    int wrong = 0;
    for (int odd_one = 0; odd_one < size; ++odd_one) {
      for (const float term : {5.0f, std::numeric_limits<float>::quiet_NaN()}) {
        x.assign(size, 1);
        x[odd_one] = term;
        out = {0, 0};
        run(x, out);
        const bool is_right = std::isnan(term) ? std::isnan(out[0]) && std::isnan(out[1])
                                               : out[0] == static_cast<float>(size + 4) && out[1] == 5;
        wrong += is_right ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a division by a constant is rounded once, among the subnormals too") {
  auto run = sx::compile<divide_by_constants>();
  for (const float unit : {0.1f, std::numeric_limits<float>::denorm_min()}) {
    floats x = table_of(203, [=](int i) { return static_cast<float>(i) * unit; }), odd(203), even(203), broken(203);
    run(x, odd, even, broken);
    CHECK(odd == table_of(203, [&](int i) { return x[i] / 9; }));
    CHECK(even == table_of(203, [&](int i) { return x[i] / 6; }));
    CHECK(broken == table_of(203, [&](int i) { return x[i] / 3.5f; }));
  }
}

TEST_CASE("a read is hoisted only out of a loop that runs") {
  auto run = sx::compile<divide_by_first>();
  for (const int size : sizes) {
    floats x = table_of(size, [](int i) { return static_cast<float>(i + 4); }), out(size);
    run(x, out);
    CHECK(out == table_of(size, [&](int i) { return x[i] / 2; }));
  }
}

TEST_CASE("an index converts and compares exactly, however large it is") {
  constexpr int size = 37;
  auto run = sx::compile<positions>();
  for (const int64_t origin : {0LL, 40LL, (1LL << 24) + 51, (1LL << 30) + 50, (1LL << 31) + 50, (1LL << 40) + 65'590}) {
    CAPTURE(origin);
    floats out(4 * size), expected(4 * size);
    run(sx::view<const bool, 2>(nullptr, origin, 0), sx::view<float, 2>(out.data(), 4, size));
    for (int i = 0; i < size; ++i) {
      const int64_t gap = 3 * i - origin, least = std::min<int64_t>(gap, 7 - i);
      expected[i] = static_cast<float>(gap);
      expected[size + i] = static_cast<float>(std::abs(gap));
      expected[2 * size + i] = static_cast<float>(least);
      expected[3 * size + i] = static_cast<float>((std::abs(gap) <= 9 ? 1 : 0) + (4 < std::abs(gap) ? 2 : 0) +
                                                  (least < -9 ? 4 : 0) + (-30 <= least ? 8 : 0));
    }
    CHECK(out == expected);
  }
}

TEST_CASE("a boundary that a scalar sets may lie anywhere") {
  auto run = sx::compile<beyond_limit>();
  for (const int64_t limit : {INT64_MIN, int64_t{-1}, int64_t{2}, int64_t{60}, INT64_MAX - 1, INT64_MAX}) {
    floats out(100);
    run(limit, out);
    CHECK(out == table_of(100, [&](int i) { return i > limit ? 1.0f : 0.0f; }));
  }
}

TEST_CASE("an aligned or streamed result is whole, wherever its rows start") {
  auto run = sx::compile<centre_rows>();
  for (const auto& shape : {std::pair{17, 1027}, {4100, 1027}, {32'768, 129}, {26'300, 160}}) {
    const int rows = shape.first, columns = shape.second, cells = rows * columns, margin = 1 + rows % 7;
    CAPTURE(rows);
    const floats x = table_of(cells, [](int i) { return static_cast<float>(scrambled(i)); });
    floats out(x.size() + 16, 99), expected = out;
    for (int i = 0; i < cells; ++i) expected[margin + i] = x[i] - 11;
    run(sx::view<const float, 2>(x.data(), rows, columns), sx::view<float, 2>(out.data() + margin, rows, columns));
    CHECK(std::ranges::equal(out, expected));
  }
}

TEST_CASE("the largest of huge scaled logits cancels exactly") {
  constexpr int size = 32;
  auto run = sx::compile<scaled_softmax>();
  for (const float logit : {3e13f, 1e12f, -1e12f}) {
    for (const int stride : {1, 2}) {  // The second takes the scalar version.
      const floats x(2 * size, logit), scale{0.3f};
      floats weights(size), logs(size);
      run(sx::view<const float, 1>(x.data(), size).strided(stride), scale, weights, logs);
      CHECK(weights == floats(size, 1.0f / size));
      CHECK(logs[0] == doctest::Approx(-std::log(size)));
    }
  }
}
