// Programs for the parts of the language that the random ones leave out.
#pragma once

#include <complex>
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

inline void functions(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto x = g.input<double>("x", N), y = g.input<double>("y", N);
  const auto scale = g.scalar<float>("scale");
  const auto out = g.output<double>("out", 8, N);
  out[0] = sx::exp(x / 4) + sx::log(sx::abs(y) + 1) * sx::sqrt(sx::abs(x)) - sx::expm1(y / 8) / sx::log1p(x * x + 1);
  out[1] = sx::sin(x) + sx::cos(y) * sx::tan(x) - sx::tanh(y) / (2 + sx::erf(x));
  out[2] = sx::floor(x) - (sx::ceil(y) - sx::round(x)) + sx::copysign(x, -y) * sx::atan2(x, y);
  out[3] = sx::mod(x, 1.25) + sx::floor_div(y, -0.75) + sx::pow(sx::abs(x), 1.5);
  out[4] = sx::max(sx::select(x > 1, NAN, x), y) + sx::min(y, sx::select(y > 2, NAN, x));
  out[5] = 1 / sx::min(x * 0, -(y * 0));
  out[6] = sx::cast<float>(x) * scale / (y - 0.1F) / (x - 0.1);
  out[7] = sx::select((x < y && !(x == 1)) || y >= 2, -(-x), -INFINITY);
}

inline void integers(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto a = g.input<int>("a", N), b = g.input<int>("b", N);
  const auto bytes = g.inout<std::uint8_t>("bytes", N);
  const auto flags = g.output<bool>("flags", N);
  const auto step = g.scalar<int>("step");
  const auto out = g.output<std::int64_t>("out", 6, N);
  g.map(N, [&](sx::index i) {
    const sx::value<int> odd = b(i) | 1;
    out(0, i) = a(i) / odd * 100 + a(i) % odd * 10 + sx::floor_div(a(i), odd) * sx::mod(a(i), odd);
    out(1, i) = (sx::index(1) << (i + 30)) + (a(i) << b(i)) + ((a(i) ^ b(i)) >> 1 & 7);
    out(2, i) = sx::select(a(i) > 0, sx::index(3), sx::index(2)) * 2'000'000'000 * i * i;
    out(3, i) = a(sx::mod(i - step, N)) * 1'500'000'000 - sx::abs(b(N - 1 - i));
    out(4, i) = sx::cast<std::uint64_t>(a(i)) / 3U + sx::cast<unsigned>(b(i));
    out(5, i) = i * (N / 2) - i / 3 * 2 - (N - i) / (i + 1);
    bytes(i) += a(i) * 70;
    flags(i) = (a(i) < 0) != (b(i) < 0);
  });
}

inline void other_types(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto x = g.input<float>("x", N);
  const auto halves = g.inout<sx::half>("halves", N);
  const auto brains = g.inout<sx::bfloat16>("brains", N);
  const auto points = g.inout<std::complex<double>>("points", N);
  g.map(N, [&](sx::index i) {
    halves(i) = halves(sx::min(i, N)) * sx::exp(4 * x(i));
    brains(i) = brains(i) / 3 + x(i);
    points(i) = sx::conj(points(i)) * sx::complex(sx::cast<double>(x(i)), 0.5) + sx::abs(points(i));
  });
}

inline void control_flow(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto x = g.input<int>("x", N);
  const auto out = g.output<int>("out", 4);
  auto n = g.local<int>(27), turns = g.local<int>(0), sum = g.local<int>(0);
  g.while_([&] { return n != 1; }, [&] { n = sx::select(n % 2 == 0, n / 2, 3 * n + 1), turns += 1; });
  out(0) = turns;
  g.loop(N, [&](sx::index i) {
    g.if_(x(i) < 0, [&] { g.continue_(); });
    g.if_(sum > 6, [&] { g.break_(); }, [&] { sum += x(i); });
  });
  out(1) = sum;
  const auto again = g.label("again");
  g.place(again);
  turns = turns / 3;
  g.if_(turns > 5, [&] { g.goto_(again); });
  out(2) = turns;
  g.if_(turns == 4, [&] { g.return_(); });
  out(3) = 1;
}

inline void sized_by_data(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto x = g.input<int>("x", N);
  const auto out = g.output<int>("out", N);
  g.loop(N, [&](sx::index i) {
    const sx::index cells = sx::abs(x(i)) * 50 + i;
    const auto squares = g.transient<int>("squares", cells);
    g.map(cells, [&](sx::index j) { squares(j) = j * j; });
    g.if_(cells == 1, [&] { g.continue_(); });
    g.if_(i > 4, [&] { g.break_(); });
    out(i) = sx::sum(squares);
  });
}

inline void references(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto a = g.inout<double>("a", N, N), b = g.inout<double>("b", N, N);
  auto now = g.reference<double, 2>("now"), next = g.reference<double, 2>("next");
  const auto weights = g.constant<double>("weights", {0.25, 0.5, -2});
  now.bind(a);
  next.bind(sx::transpose(b));
  g.loop(3, [&](sx::index t) {
    g.map(now.extent(0), N - 1, [&](sx::index i, sx::index j) { next(i, j) = now(i, j + 1) * weights(t) + now(i, j); });
    g.swap(now, next);
  });
  now.bind(next.slice({1, N, 2}, sx::all));
  now(0, 0) = now.extent(0);
}

inline void reductions(sx::graph& g) {
  const auto N = g.symbol("N"), M = g.symbol("M");
  const auto a = g.input<float>("a", N, M).layout(sx::layout::column_major);
  const auto keys = g.input<int>("keys", N);
  const auto counts = g.inout<int>("counts", 4), order = g.output<int>("order", N);
  const auto square = g.output<float>("square", N, N), soft = g.output<float>("soft", N, M);
  const auto total = g.output<float>("total");
  const auto kept = g.transient<float>("kept", M).lifetime(sx::lifetime::persistent);
  g.map(N, [&](sx::index i) { counts(sx::mod(keys(i), 4)) += 1; });
  g.loop(N, [&](sx::index i) { order(i) = counts(0).fetch(keys(i), sx::max); });
  square = sx::matmul(a, sx::transpose(a));
  kept += sx::sum<0>(a);
  soft = sx::softmax<1>(a) + kept;
  total() = sx::sum(a) * sx::amax(a);
}

inline void windows(sx::graph& g) {
  const auto H = g.symbol("H"), W = g.symbol("W");
  const auto x = g.input<float>("x", 2, H, W);
  const auto w = g.input<float>("w", 3, 2, 3, 3);
  const auto out = g.output<float>("out", 3, (H - 1) / 2 + 1, (W - 1) / 2 + 1);
  out = sx::relu(sx::conv(x, w, {.stride = 2, .padding = 1}));
}

// Names that mean something in C++, Python, SymPy, JSON, HTML or Graphviz.
inline void awkward_names(sx::graph& g) {
  const auto I = g.symbol("I"), lambda = g.symbol("lambda"), degree = g.symbol("degree"), S = g.symbol("S");
  const auto first = g.input<double>("</script><img src=x onerror=alert(1)>", I + 1, lambda, S);
  const auto second = g.input<double>("a\"b\\N */ 'c' \n\xff → {x}", degree + 2);
  const auto out = g.output<double>("double", I, lambda);
  const auto one = g.transient<double>("i", I), two = g.transient<double>("i", I);
  g.map(I, [&](sx::index i) { one(i) = second(degree) + first(i + 1, 0, S - 1); }).named("<b>\"&amp;\\").no_fusion();
  two = one * one;
  g.require(lambda > 0, "\"); abort(); // \\");
  g.map(I, lambda, [&](sx::index i, sx::index j) { out(i, j) = two(i) + first(i, j, 0); }).named("");
}

// The exported file loads, but says that it cannot be compiled.
inline void opaque(sx::graph& g) {
  const auto x = g.inout<double>("x", g.symbol("N"));
  g.map(x.extent(0), [&](sx::index i) { x(i) = sx::tasklet([](double v) { return v + 1; }, x(i)); });
  g.call([](sx::view<double, 1> cells) { cells(0) = 0; }, sx::writes(x));
}
