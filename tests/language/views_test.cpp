// Views, slices, and statements on whole arrays.
#include "language/harness.hpp"

namespace {

constexpr void rearrange(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto a = g.input<int>("a", 2, H, W);
  auto permuted = g.output<int>("permuted", W, 2, H);
  auto flat = g.output<int>("flat", 2 * H * W);
  auto folded = g.output<int>("folded", W, H);
  auto corners = g.output<int>("corners", (H + 1) / 2, W);
  permuted = sx::permute<2, 0, 1>(a);
  flat = sx::reshape(sx::transpose(a), 2 * W * H);
  sx::reshape(folded, H, W) = a[1];
  corners = sx::at<0>(a, 1).slice({0, H, 2}, {W - 1, -1, -1});
}

constexpr void stretch(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto column = g.input<int>("column", H);
  auto row = g.input<float>("row", W);
  auto out = g.output<double>("out", H, W);
  auto truncated = g.output<int>("truncated", W);
  out = sx::expand<1>(column);
  out *= row;
  out -= sx::expand<0>(row);
  out /= 4;
  out.slice(sx::all, {1, W, 3}) = 0.5;
  g.map(H, [&](sx::index i) { out[i] += i; });
  truncated = row;
  truncated /= 0.5;
}

constexpr void overlapping(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<int>("a", 4, N);
  auto square = g.inout<int>("square", N, N);
  a[0].slice({1, N}) = a[0].slice({0, N - 1});
  a[1].slice({0, N - 1}) += a[1].slice({1, N});
  a[2] = a[2].slice({N - 1, -1, -1});
  g.if_(N > 0, [&] { a[3] -= a[3].slice({0, 1}); });
  square += sx::transpose(square);
}

constexpr void sliced(sx::graph& g) {
  auto bounds = g.input<int>("bounds", 3);
  auto a = g.inout<int>("a", g.symbol("N"));
  auto total = g.output<std::int64_t>("total");
  auto part = a.slice({bounds(0), bounds(1), bounds(2)});
  total() = sx::sum(part) + 1000 * part.extent(0);
  part = -1;
}

}  // namespace

ON_EACH_TARGET("views rearrange the cells") {
  auto run = sx::compile<rearrange, Target>();
  for (const int h : {0, 1, 5})
    for (const int w : sizes) {
      const int cells = h * w, rows = (h + 1) / 2;
      const ints a = counting(2 * cells);
      ints permuted(2 * cells), flat(2 * cells), folded(cells), corners(rows * w);
      run(sx::view(a.data(), 2, h, w), sx::view(permuted.data(), w, 2, h), flat, sx::view(folded.data(), w, h),
          sx::view(corners.data(), rows, w));
      CHECK(permuted == table_of(2 * cells, [&](int c) { return c % (2 * h) * w + c / (2 * h); }));
      CHECK(flat == table_of(2 * cells, [&](int c) { return c / cells * cells + c % h * w + c % cells / h; }));
      CHECK(folded == counting(cells, cells));
      CHECK(corners == table_of(rows * w, [&](int c) { return cells + c / w * 2 * w + w - 1 - c % w; }));
    }
}

ON_EACH_TARGET("fills, copies and updates broadcast and convert") {
  auto run = sx::compile<stretch, Target>();
  for (const int w : sizes) {
    const ints column{3, -2, 5};
    const floats row = table_of(w, [](int j) { return float(scrambled(j)) / 2; });
    std::vector<double> out(3 * w);
    ints truncated(w);
    run(column, row, sx::view(out.data(), 3, w), truncated);
    CHECK(out == table_of(3 * w, [&](int c) {
            const int i = c / w, j = c % w;
            return i + (j % 3 == 1 ? 0.5 : (column[i] - 1.0) * row[j] / 4);
          }));
    CHECK(truncated == table_of(w, [](int j) { return scrambled(j) / 2 * 2; }));
  }
}

ON_EACH_TARGET("the right side is read before the left is written") {
  auto run = sx::compile<overlapping, Target>();
  for (const int n : sizes) {
    ints a = counting(4 * n), square = counting(n * n);
    run(sx::view(a.data(), 4, n), sx::view(square.data(), n, n));
    CHECK(a == table_of(4 * n, [&](int c) {
            const int i = c % n;
            return ints{i > 0 ? c - 1 : c, i < n - 1 ? 2 * c + 1 : c, 3 * n - 1 - i, i}[c / n];
          }));
    CHECK(square == table_of(n * n, [&](int c) { return c + c % n * n + c / n; }));
  }
}

ON_EACH_TARGET("a slice neither wraps nor clamps, and may be empty anywhere") {
  auto run = sx::compile<sliced, Target>();
  for (const int begin : {-3, 0, 4, 39, 45})
    for (const int end : {-2, -1, 0, 40, 41})
      for (const int step : {1, 3, -1, -4}) {
        ints a = counting(40), expected = a;
        std::int64_t total = -1, expected_total = 0;
        bool fits = true;
        for (int i = begin; step > 0 ? i < end : i > end; i += step) {
          fits = fits && 0 <= i && i < 40;
          if (fits) expected_total += 1000 + std::exchange(expected[i], -1);
        }
        if (fits) {
          run(ints{begin, end, step}, a, sx::view(&total));
          CHECK(total == expected_total);
        } else {
          CHECK_REFUSED("on axis 0 of 'a', of extent 40", run(ints{begin, end, step}, a, sx::view(&total)));
        }
        CHECK(a == (fits ? expected : counting(40)));
      }
}
