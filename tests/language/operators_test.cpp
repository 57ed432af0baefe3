// Operators and conversions. Where the spelling is C++'s, the same lambda on plain numbers gives the expected value.
#include "language/formulas.hpp"

// C++'s implicit conversions are the subject here.
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"

namespace {

using std::int16_t, std::int64_t, std::int8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t, std::tuple;

constexpr auto integer_operators = [](auto x, auto y) {
  return tuple{x + y,     x - y,  x * y,  x / y,  x % y,  x & y,  x | y,   x ^ y,        -x,           +x,    ~x,   !x,
               x<y, x> y, x <= y, x >= y, x == y, x != y, x && y, x || !y, x << (y & 7), x >> (y & 7), x / 4, x % 8};
};

constexpr auto real_operators = [](auto x, auto y) {
  return tuple{x + y,  x - y,  x * y,  x / y, -x,    !x,    x<y, x> y, x <= y, x >= y,   x == y,
               x != y, x && y, x || y, x + 0, 0 - x, x * 0, x * 1,     x - x,  !(x < y), x / 3};
};

constexpr auto logical_operators = [](auto x, auto y) {
  return tuple{x + y, x - y, x & y, x | y, x ^ y, -x, !x, x < y, x >= y, x == y, x && y, x || y};
};

template <class... T>
constexpr auto casts = [](auto x, auto) { return tuple{sx::cast<T>(x)...}; };
template <class... T>
constexpr auto static_casts = [](auto x, auto) { return tuple{static_cast<T>(x)...}; };

template <class Target, class Out, class... To, class From>
void check_casts(std::initializer_list<From> numbers) {
  check_formulas<Target, Out, casts<To...>, static_casts<To...>>(numbers, {0, 0, 0});
}

constexpr auto beside_values = [](auto x, auto n) {
  return tuple{0.2 * x, x / 3, n * 0.5, n * 0.1f, n + int64_t{300}, 1 << (n & 3), sx::select(n > 2, 0.1, x), x + n};
};
constexpr auto beside_numbers = [](float x, uint8_t n) {
  return tuple{0.2f * x, x / 3, n * 0.5, n * double{0.1f}, n + 300, 1 << (n & 3), n > 2 ? 0.1f : x, x + n};
};

constexpr void converting_stores(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<double>("x", N);
  auto flags = g.output<bool>("flags", N);
  auto bytes = g.output<uint8_t>("bytes", N);
  auto shorts = g.output<int16_t>("shorts", N);
  auto halves = g.output<sx::half>("halves", N);
  auto brains = g.output<sx::bfloat16>("brains", N);
  auto points = g.output<std::complex<float>>("points", N);
  g.map(N, [&](sx::index i) {
    flags(i) = x(i);
    bytes(i) = i * 5 - 3;
    shorts(i) = x(i);
    halves(i) = x(i);
    brains(i) = x(i);
  });
  g.map(N, [&](sx::index i) { points(i) = halves(i) + bytes(i); });
}

constexpr auto wrapping = [](auto x, auto y) { return tuple{x + y, x * y, -x, x / y, x % y, x << y, x + 1 > x}; };
constexpr auto in_64_bits = [](int64_t x, int64_t y) {
  return tuple{int(x + y), int(x * y), int(-x), int(x / y), int(x % y), int(x << (y & 31)), int(x + 1) > x};
};
constexpr auto on_halves = [](auto x, auto y) { return tuple{x + y, x * x, x / y, -y, x < y, x == y, 0.1 * x}; };
constexpr auto on_halves_in_c = [](float x, float y) {
  return tuple{x + y, x * x, x / y, -y, x < y, x == y, 0.1f * x};
};

}  // namespace

ON_EACH_TARGET("integer operators are C++'s") {
  check_formulas<Target, int64_t, integer_operators, integer_operators, int8_t, uint16_t>({0, 1, -1, 7, -9, 127, -128},
                                                                                          {1, 2, 7, 255, 65535});
  check_formulas<Target, int64_t, integer_operators>({0, 1, -1, 7, -9, 70001, -70001},
                                                     {1u, 2u, 7u, 1u << 31, UINT32_MAX});
  check_formulas<Target, int64_t, integer_operators>({0UL, 1UL, 7UL, 1UL << 63, UINT64_MAX},
                                                     {1L, -1L, 7L, -3L, 2L, INT64_MAX, INT64_MIN});
  check_formulas<Target, int64_t, logical_operators>({false, true, true, false, true},
                                                     {true, false, false, true, false});
}

ON_EACH_TARGET("integer overflow wraps, and a shift count is taken modulo the width") {
  check_formulas<Target, int64_t, wrapping, in_64_bits>({INT32_MAX, INT32_MIN, 5, -7, 0},
                                                        {1, -1, 33, INT32_MAX, INT32_MIN});
}

ON_EACH_TARGET("floating operators honour NaN, infinities and signed zeros") {
  check_formulas<Target, double, real_operators>(awkward_reals<float>, awkward_reals<float>);
  check_formulas<Target, double, real_operators>(awkward_reals<double>, awkward_reals<float>);
}

ON_EACH_TARGET("16-bit floats compute in float") {
  using h = sx::half;
  using b = sx::bfloat16;
  check_formulas<Target, double, on_halves, on_halves_in_c>(
      {h(0.1f), h(-0.f), h(65504), h(6e-8f), h(INFINITY), h(NAN), h(3)}, {b(0.1f), b(0.f), b(3e38f), b(3), b(NAN)});
}

ON_EACH_TARGET("a plain number takes the type of the value beside it") {
  check_formulas<Target, double, beside_values, beside_numbers>(awkward_reals<float>,
                                                                {uint8_t{0}, uint8_t{3}, uint8_t{255}});
}

ON_EACH_TARGET("sx::cast converts as static_cast does") {
  check_casts<Target, int64_t, bool, int8_t, uint8_t, int16_t, uint16_t, int, uint32_t, uint64_t>(
      {0L, 1L, -1L, 128L, 256L, -129L, 40000L, 65536L, 1L << 31, 1L << 32, INT64_MIN});
  check_casts<Target, double, float, double, sx::half, sx::bfloat16>(
      {0UL, 2049UL, 257UL, 65520UL, (1UL << 24) + 1, (1UL << 60) + (1UL << 36) + 1, UINT64_MAX});
  check_casts<Target, double, bool, float, sx::half, sx::bfloat16>(
      {0., -0., 0.1, 1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-8 + 0x1p-40, 1e-60, 7e4, -double(INFINITY), double(NAN)});
  check_casts<Target, int64_t, int8_t, int16_t, int, int64_t>({0.f, 0.9f, -0.9f, 1.5f, -2.5f, 127.9f, -128.9f});
  check_casts<Target, int64_t, uint32_t, uint64_t>({0., -0.9, 2.5, 0x1p31, 0x1p31 + 1, 4294967295.5, 77.});
}

ON_EACH_TARGET("a store converts as assignment does") {
  auto run = sx::compile<converting_stores, Target>();
  for (const int n : sizes) {
    const auto x = table_of(n, [](int i) { return scrambled(i) * 33.3; });
    sx::buffer<bool, 1> flags(n);
    std::vector<uint8_t> bytes(n);
    std::vector<int16_t> shorts(n);
    std::vector<sx::half> halves(n);
    std::vector<sx::bfloat16> brains(n);
    std::vector<std::complex<float>> points(n);
    run(x, flags, bytes, shorts, halves, brains, points);
    CHECK(ints(flags.data(), flags.data() + n) == table_of(n, [&](int i) { return int{x[i] != 0}; }));
    CHECK(bytes == table_of(n, [](int i) { return uint8_t(i * 5 - 3); }));
    CHECK(shorts == table_of(n, [&](int i) { return int16_t(x[i]); }));
    CHECK(halves == table_of(n, [&](int i) { return sx::half(x[i]); }));
    CHECK(brains == table_of(n, [&](int i) { return sx::bfloat16(x[i]); }));
    CHECK(points == table_of(n, [&](int i) { return std::complex<float>(float(halves[i]) + bytes[i]); }));
  }
}
