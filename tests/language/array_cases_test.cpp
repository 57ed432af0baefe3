// What each operation on whole arrays gives at its edges, and what it refuses.
#include <complex>
#include <limits>

#include "language/at_run_time.hpp"

namespace {

using sx::detail::fault;
using complex = std::complex<float>;
using vector = sx::array<double, 1>;
constexpr double inf = std::numeric_limits<double>::infinity(), none = std::numeric_limits<double>::quiet_NaN();

sx::array<int, 1> three(sx::graph& g) { return array_of(g, {1, 2, 3}); }
sx::array<int, 2> two_rows(sx::graph& g) { return array_of(g, {1, 2, 3, 4, 5, 6}, 2, 3); }
sx::array<int, 2> square(sx::graph& g) { return array_of(g, {1, 2, 3, 4}, 2, 2); }
sx::array<int, 2> no_columns(sx::graph& g) { return two_rows(g).slice(sx::all, {0, 0}); }
vector reals(sx::graph& g, std::initializer_list<double> cells) { return array_of<double>(g, cells); }
sx::array<complex, 1> points(sx::graph& g) { return array_of<complex>(g, {{1, 2}, {3, -1}}); }
sx::array<int, 3> signal(sx::graph& g) { return array_of(g, {-1, -2, -3, -4, -5}, 1, 1, 5); }

template <class T>
sx::array<T, 2>& matrix_of();

template <class Made, class T, int Rank>
constexpr bool is_array = std::same_as<Made, sx::array<T, Rank>>;

static_assert(is_array<decltype(0.5 * matrix_of<float>()), float, 2>);
static_assert(is_array<decltype(matrix_of<sx::half>() + matrix_of<sx::bfloat16>()), float, 2>);
static_assert(is_array<decltype(sx::sum<0>(matrix_of<std::uint8_t>())), std::uint64_t, 1>);
static_assert(is_array<decltype(sx::amax<0>(matrix_of<sx::half>(), sx::keepdims)), sx::half, 2>);
static_assert(is_array<decltype(sx::matmul(matrix_of<sx::half>(), matrix_of<sx::half>())), float, 2>);
static_assert(std::same_as<decltype(sx::mean<0, 1>(matrix_of<int>())), sx::value<double>>);

}  // namespace

TEST_CASE("every function on values applies to arrays") {
  const doubles cells{0.3, 2.5, 1.25};
  const auto agrees = [&](const auto& f) {
    const any_program difference = [&](sx::graph& g) {
      const auto x = g.input<double>("x", 3), out = g.output<double>("out", 3);
      out = f(x);
      g.map(3, [&](sx::index i) { out(i) -= f(sx::value<double>(x(i))); });
    };
    return interpreted(difference, {cells, cells}) == doubles(3, 0);
  };
  CHECK(agrees([](auto x) { return sx::exp(x) + sx::log(x) * sx::sqrt(x) - sx::expm1(x) / sx::log1p(x); }));
  CHECK(agrees([](auto x) { return sx::sin(x) + sx::cos(x) * sx::tan(x) - sx::tanh(x) / sx::erf(x); }));
  CHECK(agrees([](auto x) { return sx::floor(x) + sx::ceil(x) * sx::round(x) - sx::abs(-x) / sx::rsqrt(x); }));
  CHECK(agrees([](auto x) { return sx::pow(2, x) + sx::atan2(x, 2) * sx::copysign(x, -1) + sx::clamp(x, 1, 2); }));
  CHECK(agrees([](auto x) { return sx::mod(7, x) + sx::floor_div(7, x) * sx::min(x, 1) + sx::max(2, x); }));
  CHECK(agrees([](auto x) { return sx::imag(sx::conj(sx::complex(1, x))) + sx::real(x) * sx::isnan(x); }));
  CHECK(agrees([](auto x) { return sx::relu(x - 1) + sx::gelu(x); }));
  CHECK(agrees([](auto x) { return sx::tasklet([](double a, int b) { return a * a + b; }, x, 2); }));
}

TEST_CASE("views and elements of an expression") {
  CHECK_CELLS(sx::transpose(two_rows(g) * 10), 10, 40, 20, 50, 30, 60);
  CHECK_CELLS((two_rows(g) + three(g))[1].slice({2, -1, -1}), 9, 7, 5);
  CHECK_CELLS((-two_rows(g))(1, 2), -6);
  const sx::range odd{1, 3, 2};
  CHECK_CELLS((-two_rows(g)).slice(sx::all, odd), -2, -5);
  CHECK_CELLS(sx::expand<1>(sx::iota(three(g).extent(0))) >= sx::iota(2), 1, 0, 1, 1, 1, 1);
  CHECK_CELLS(three(g) * (sx::expand<1>(sx::iota(2)) + sx::reshape(sx::iota(3), 1, 3)), 0, 2, 6, 1, 4, 9);
  CHECK(gives({0, 0.5, 1}, [](sx::graph&, vector out) { out = sx::cast<float>(sx::iota(3)) / 2; }));
}

TEST_CASE("an expression takes a variable's value at once, and may be very long") {
  CHECK(gives({2, 4, 6}, [](sx::graph& g, vector out) {
    auto factor = g.local<int>(2);
    const auto scaled = three(g) * factor;
    factor = 5;
    out = scaled;
  }));
  CHECK(gives({3001, 3002, 3003}, [](sx::graph& g, vector out) {
    std::vector<vector> sums{reals(g, {1, 2, 3})};
    while (sums.size() <= 3000) sums.push_back(sums.back() + 1);
    out = sums.back();
  }));
}

TEST_CASE("the function of sx::elementwise may read arrays and loop") {
  CHECK(gives({1, 3, 6, 4, 9, 15}, [](sx::graph& g, vector out) {
    const auto table = two_rows(g);
    const auto prefix = [&](sx::index y, sx::index n) { return g.sum(n, [&](sx::index x) { return table(y, x); }); };
    store_flat(out, sx::elementwise(prefix, sx::expand<1>(sx::iota(2)), three(g)));
  }));
}

TEST_CASE("reductions over nothing give their identities") {
  CHECK_CELLS(sx::sum<1>(no_columns(g)) + 10 * sx::prod<1>(no_columns(g)), 10, 10);
  CHECK_CELLS(sx::mean(no_columns(g)), none);
  CHECK_CELLS(sx::amax(no_columns(g)), -2147483648.0);
  CHECK_CELLS(sx::amin(no_columns(g) * 0.5), inf);
  CHECK_CELLS(sx::argmax<1>(no_columns(g)), 0, 0);
  CHECK_CELLS(sx::all_of<1>(no_columns(g)) && !sx::any<1>(no_columns(g)), 1, 1);
  CHECK_CELLS(sx::sum(sx::scan<1>(no_columns(g), sx::plus)), 0);
  CHECK_CELLS(sx::matmul(no_columns(g), sx::transpose(no_columns(g))), 0, 0, 0, 0);
}

TEST_CASE("reductions take several axes, and keep them on request") {
  CHECK_CELLS(two_rows(g) - sx::mean(two_rows(g), sx::keepdims), -2.5, -1.5, -0.5, 0.5, 1.5, 2.5);
  CHECK_CELLS((sx::argmin<-1, 0>(array_of(g, {5, 4, 9, 8, 3, 7, 8, 8}, 2, 2, 2))), 2, 1);
  CHECK_CELLS(two_rows(g) * sx::reduce<1>(two_rows(g), 8, std::bit_or{}, sx::keepdims), 11, 22, 33, 60, 75, 90);
}

TEST_CASE("integers pile up in 64 bits") {
  const auto large = [](sx::graph& g) { return array_of(g, {2'000'000'000, 2'000'000'000}); };
  CHECK_CELLS(sx::scan<0>(large(g), sx::plus), 2e9, 4e9);
  CHECK_CELLS(sx::prod(large(g)), 4e18);
  CHECK_CELLS(sx::matmul(large(g), large(g)), 8e18);
  CHECK_CELLS(sx::sum(large(g) > 0), 2);
  CHECK_CELLS(sx::reduce(large(g), 0, sx::plus), 4e9);
  CHECK_CELLS(sx::reduce(large(g) > 0, false, sx::plus), 2);
}

TEST_CASE("products and joins of signed and unsigned integers keep the signs") {
  CHECK_CELLS(sx::matmul(-three(g), sx::cast<unsigned>(three(g))), -14);
  CHECK_CELLS(sx::concat<0>(sx::cast<unsigned>(three(g)), -three(g)), 1, 2, 3, -1, -2, -3);
}

TEST_CASE("an assignment reads its own cells first, through any operation") {
  const auto turns_into = [](const doubles& expected, const std::function<void(const vector&)>& update) {
    return gives(expected, [&](sx::graph& g, vector a) { a = reals(g, {2, 4, 6, 8}), update(a); });
  };
  CHECK(turns_into({1, 2, 3, 4}, [](const vector& a) { a /= a[0]; }));
  CHECK(turns_into({8, 6, 4, 2}, [](const vector& a) { a = sx::gather<0>(a, 3 - sx::iota(4)); }));
  CHECK(turns_into({2, 6, 12, 20}, [](const vector& a) { a = sx::scan<0>(a, sx::plus); }));
  CHECK(turns_into({2, 6, 10, 14}, [](const vector& a) { a += sx::pad<0>(a, 1, -1); }));
  CHECK(turns_into({2, 6, 4, 8}, [](const vector& a) { sx::reshape(a, 2, 2) = sx::transpose(sx::reshape(a, 2, 2)); }));
}

TEST_CASE("a scan keeps the order of its operands") {
  CHECK_CELLS(sx::scan<-1>(two_rows(g), [](auto before, auto own) { return 10 * before + own; }), 1, 12, 123, 4, 45,
              456);
  CHECK_CELLS(sx::scan<0>(three(g) == 2, sx::logical_or), 0, 1, 1);
}

TEST_CASE("complex arrays") {
  CHECK_CELLS(sx::imag(sx::matmul(points(g), points(g))), -2);
  CHECK_CELLS(sx::imag(sx::matmul(square(g), points(g))), 0, 2);
  CHECK_CELLS(sx::imag(sx::prod(points(g)) + sx::mean(points(g))), 5.5);
  CHECK_CELLS(sx::real(sx::scan<0>(points(g) * 2, sx::times)), 2, 20);
}

TEST_CASE("sx::matmul stretches batches, and drops a vector's axis") {
  CHECK_CELLS(sx::matmul(array_of(g, {1, 2, 3, 4}, 2, 1, 1, 2), array_of(g, {1, 0, 0, 1, 1, 1}, 3, 2, 1)), 1, 2, 3, 3,
              4, 7);
  CHECK_CELLS(sx::matmul(three(g), array_of(g, {1, 2, 3, 4, 5, 6}, 2, 3, 1)), 14, 32);
}

TEST_CASE("sx::einsum") {
  CHECK_CELLS(sx::einsum<"ii">(square(g)), 5);
  CHECK_CELLS(sx::einsum<"ii->i">(square(g)), 1, 4);
  CHECK_CELLS(sx::einsum<"ba">(two_rows(g)), 1, 4, 2, 5, 3, 6);
  CHECK_CELLS(sx::einsum<"a, B">(three(g), square(g)[1]), 3, 6, 9, 4, 8, 12);
  CHECK_CELLS(sx::einsum<"i...,i->...">(two_rows(g), square(g)[0]), 9, 12, 15);
  CHECK_CELLS(sx::einsum<"ij,ij->j">(two_rows(g), sx::expand<0>(three(g))), 5, 14, 27);
  CHECK_CELLS(sx::einsum<"ij,jk,k,i->i">(square(g), two_rows(g), three(g), square(g)[0]), 78, 340);
}

TEST_CASE("normalisations") {
  CHECK_CELLS(sx::softmax<0>(reals(g, {none, 1})), none, none);
  CHECK_CELLS(sx::log_softmax<0>(reals(g, {-inf, 1e300})), -inf, 0);
  CHECK_CELLS(sx::log_softmax<0>(reals(g, {-inf, -inf})), none, none);
  CHECK_CELLS(sx::relu(reals(g, {none, -inf, 2})), none, 0, 2);
  CHECK_CELLS(sx::layer_norm(reals(g, {1e9 - 3, 1e9 + 3}), reals(g, {4, 8}), 1, 7), -2, 7);
}

TEST_CASE("sx::attention's options may be values of the graph") {
  const auto attend = [](sx::graph& g, int causal) {
    const auto settings = array_of(g, {causal, 0});
    const auto x = square(g);
    return sx::attention(x, x, x, {.causal = settings(0), .scale = settings(1)});
  };
  CHECK_CELLS(attend(g, 0), 2, 3, 2, 3);
  CHECK_CELLS(attend(g, 1), 1, 2, 2, 3);
}

TEST_CASE("attention without keys gives zeros, and without features the mean of the values") {
  CHECK_CELLS(sx::attention(square(g), square(g).slice({0, 0}), square(g).slice({0, 0})), 0, 0, 0, 0);
  CHECK_CELLS(sx::attention(no_columns(g), no_columns(g), square(g)), 2, 3, 2, 3);
}

TEST_CASE("consecutive query heads share a key head") {
  const auto heads = [](sx::graph& g, int count) { return sx::reshape(two_rows(g), 6, 1, 1).slice({0, count}); };
  CHECK_CELLS(sx::attention(heads(g, 6), heads(g, 2), heads(g, 2)), 1, 1, 1, 2, 2, 2);
}

TEST_CASE("sx::pad, sx::concat and sx::gather") {
  CHECK_CELLS(sx::pad<1>(two_rows(g), -1, 1, 9), 2, 3, 9, 5, 6, 9);
  CHECK_CELLS(sx::pad<-1>(no_columns(g), 1, 0), 0, 0);
  CHECK_CELLS(sx::concat<1>(square(g), no_columns(g), square(g) / 2.0), 1, 2, 0.5, 1, 3, 4, 1.5, 2);
  CHECK_CELLS(sx::gather<1>(two_rows(g), array_of(g, {-1, 0}, 2, 1)), 3, 1, 6, 4);
  CHECK_CELLS(sx::gather<0>(two_rows(g), -1), 4, 5, 6);
  CHECK_CELLS(sx::gather<0>(three(g), 2 - sx::iota(2)), 3, 2);
}

TEST_CASE("convolution and pooling") {
  CHECK_CELLS(sx::conv(signal(g), array_of(g, {1, 10}, 1, 1, 2), {.stride = 2, .padding = 1, .dilation = 2}), -20, -42,
              -4);
  CHECK_CELLS(sx::conv(sx::expand<0>(square(g)), sx::expand<1>(square(g)), square(g)[0], {.groups = 2}), 6, 27);
  CHECK_CELLS(sx::conv(square(g), sx::expand<1>(square(g)), square(g)[0], {.groups = square(g).extent(0)}), 6, 27);
  CHECK_CELLS(sx::max_pool(signal(g), {.window = 2, .padding = 1}), -1, -2, -4);
  CHECK_CELLS(sx::avg_pool(signal(g), {.window = 2, .padding = 1}), -0.5, -2.5, -4.5);
  CHECK_CELLS(sx::max_pool(two_rows(g), {.window = {2, 2}, .stride = 1}), 5, 6);
}

TEST_CASE("options and shapes that can never work are faults") {
  CHECK(fault_of([](sx::graph& g) { sx::conv(signal(g), signal(g), {.stride = 0}); }) == fault::bad_window);
  CHECK(fault_of([](sx::graph& g) { sx::conv(signal(g), signal(g), {.padding = {1, 1}}); }) == fault::bad_window);
  CHECK(fault_of([](sx::graph& g) { sx::conv(signal(g), signal(g), {.groups = 0}); }) == fault::bad_window);
  CHECK(fault_of([](sx::graph& g) { sx::max_pool(signal(g), {}); }) == fault::bad_window);
  CHECK(fault_of([](sx::graph& g) { sx::avg_pool(signal(g), {.window = 3, .padding = 2}); }) == fault::bad_window);
  CHECK(fault_of([](sx::graph& g) { sx::max_pool(signal(g), {.window = 7, .stride = 1}); }) == fault::negative_extent);
  CHECK(fault_of([](sx::graph& g) { sx::concat<0>(square(g), two_rows(g)); }) == fault::shapes_never_agree);
  CHECK(fault_of([](sx::graph& g) { sx::matmul(sx::expand<1>(three(g)), square(g)); }) == fault::shapes_never_agree);
  CHECK(fault_of([](sx::graph& g) { sx::conv(signal(g), signal(g), three(g)); }) == fault::shapes_never_agree);
  CHECK(fault_of([](sx::graph& g) { sx::layer_norm(sx::expand<1>(three(g)), three(g)); }) == fault::shapes_never_agree);
  CHECK(fault_of([](sx::graph& g) { sx::iota(2 * g.symbol("N") + 1) + sx::iota(g.symbol("N")); }) ==
        fault::shapes_never_agree);
  CHECK(fault_of([](sx::graph& g) { (-three(g))(0) += 1; }) == fault::write_to_expression);
  CHECK(fault_of([](sx::graph& g) { g.reference<int, 1>("r").bind(-three(g)); }) == fault::unbindable_view);
}

TEST_CASE("a call whose shapes disagree names both arrays") {
  const auto run = [](const std::function<void(const vector&, const vector&, const vector&)>& write) {
    const any_program program = [&](sx::graph& g) {
      const auto a = g.input<double>("a", g.symbol("A"));
      const auto b = g.input<double>("b", g.symbol("B"));
      write(a, b, g.output<double>("out", g.symbol("N")));
    };
    interpreted(program, {{3, 1, -4}, {0, 1}, {0, 0, 0}});
  };
  using v = const vector&;
  const auto heads = [](v x) { return sx::reshape(x, x.extent(0), 1, 1); };
  CHECK_REFUSED("'a' has extent 3, but the other side, from 'b', has 2", run([](v a, v b, v out) { out = a + b; }));
  CHECK_REFUSED("'out' has extent 3, but the other side, from 'b', has 2",
                run([](v a, v b, v out) { out = sx::matmul(a, sx::expand<1>(a) * b); }));
  CHECK_REFUSED("'a' has extent 3, but the other side, from 'b',", run([](v a, v b, v) { sx::matmul(a, b); }));
  CHECK_REFUSED("'a' has extent 3, which 2, from 'b', does not divide",
                run([&](v a, v b, v) { sx::attention(heads(a), heads(b), heads(b)); }));
  CHECK_REFUSED("index 3 is out of bounds", run([](v a, v, v out) { out = (a + 1)(3); }));
  CHECK_REFUSED("index -4 is out of bounds for axis 0 of 'a'",
                run([](v a, v, v out) { out = sx::gather<0>(a, sx::cast<int>(sx::min(a, 0))); }));
  CHECK_REFUSED("divided by zero", run([](v, v b, v out) { out = (1 / sx::cast<int>(b))[0]; }));
  CHECK_NOTHROW(run([](v, v b, v out) { out = (1 / sx::cast<int>(b))[1]; }));
}
