// Every function on values, and what happens at kinks and on sides that are not chosen.
#include "differences.hpp"

namespace {

using real = sx::value<double>;
using complex = sx::value<std::complex<double>>;

template <class T, class Formula>
any_program pointwise(Formula formula) {
  return [formula](sx::graph& g) {
    auto N = g.symbol("N");
    auto a = g.input<T>("a", N);
    auto b = g.input<T>("b", N);
    auto y = g.output<T>("y", N);
    g.map(N, [&](sx::index i) { y(i) = formula(a(i), b(i)); });
  };
}

// The gradients of the sum of the formula, by `a` and by `b`.
call_values slopes(const std::function<real(real, real)>& formula, const cell_values& a, const cell_values& b) {
  const cell_values ones(a.size(), 1);
  graph_caller call(graph_of(gradient_by_all(pointwise<double>(formula))), {static_cast<int>(a.size())});
  const call_values all = call({a, b, ones, ones, ones, ones});
  return {all[4], all[5]};
}

}  // namespace

#define CHECK_FORMULA(T, ...)                                                                                         \
  SUBCASE(#__VA_ARGS__) {                                                                                             \
    check_against_differences(                                                                                        \
        pointwise<T::value_type>([]([[maybe_unused]] T a, [[maybe_unused]] T b) -> T { return __VA_ARGS__; }), {20}); \
  }

TEST_CASE("each function of real numbers has its derivative") {
  CHECK_FORMULA(real, a * a * b - -b / (a + 2));
  CHECK_FORMULA(real, sx::min(a, b) + 2 * sx::max(a, b) + sx::clamp(a, -0.5, 0.5) + sx::select(a < b, a * b, b));
  CHECK_FORMULA(real, sx::abs(a) + sx::copysign(b, a));
  CHECK_FORMULA(real, sx::sqrt(a + 2) + sx::rsqrt(b + 2));
  CHECK_FORMULA(real, sx::exp(a) + sx::expm1(b));
  CHECK_FORMULA(real, sx::log(a + 2) + sx::log1p(b / 2));
  CHECK_FORMULA(real, sx::pow(a + 2, b) + sx::pow(b, 3));
  CHECK_FORMULA(real, sx::sin(a) + sx::cos(b) + sx::tan(a * b));
  CHECK_FORMULA(real, sx::atan2(a, b));
  CHECK_FORMULA(real, sx::tanh(a) + sx::erf(b));
  CHECK_FORMULA(real, sx::floor(3 * a) * b + sx::ceil(3 * b) * a + sx::round(3 * a) + sx::cast<int>(3 * b) * a);
  CHECK_FORMULA(real, sx::mod(5 * a, b) + sx::floor_div(5 * b, a));
  CHECK_FORMULA(real, sx::relu(a) + sx::gelu(b));
  CHECK_FORMULA(real, sx::abs(sx::exp(sx::complex(a, b)) + 1));
}

TEST_CASE("a complex gradient holds the derivatives by the real and the imaginary part") {
  CHECK_FORMULA(complex, a * b - b / (a + 2.0));
  CHECK_FORMULA(complex, sx::conj(a) * sx::real(b) + sx::imag(a) + sx::abs(b));
  CHECK_FORMULA(complex, sx::exp(a) + sx::log(b + 2.0) + sx::sqrt(a + 2.0) + sx::pow(a + 2.0, b));
  CHECK_FORMULA(complex, sx::sin(a) + sx::cos(b) + sx::tan(a) + sx::tanh(b));
}

TEST_CASE("a tasklet takes its derivative from the user") {
  constexpr auto polar =
      sx::differentiable([](double r, double angle,
                            int turns) { return std::tuple(r * std::cos(angle * turns), r * std::sin(angle * turns)); },
                         [](double r, double angle, int turns) {
                           const double c = std::cos(angle * turns), s = std::sin(angle * turns);
                           return std::tuple(c, -r * s * turns, 0.0, s, r * c * turns, 0.0);
                         });
  check_against_differences(pointwise<double>([&](real a, real b) {
    const auto [x, y] = sx::tasklet(polar, a, b, 3);
    return x + x * y;
  }));
}

TEST_CASE("a side that is not chosen gives no NaN") {
  const call_values safe = {{0, 0, 0.25}, {0, 0, 0}};
  const cell_values a = {-1, 0, 4}, b = {0, 0, 0};
  CHECK(slopes([](real x, real) { return sx::select(x > 0, sx::sqrt(x), 0); }, a, b) == safe);
  CHECK(slopes([](real x, real) { return sx::select(x > 0, sx::select(x > -9, 2 * sx::sqrt(x), x), 0) / 2; }, a, b) ==
        safe);
  CHECK(slopes([](real x, real y) { return sx::select(y != 0, x / y, 0); }, a, b) == call_values{b, b});

  const any_program over_a_scalar = [](sx::graph& g) {
    auto scale = g.scalar<float>("scale");
    auto x = g.input<double>("x", 3);
    auto y = g.output<double>("y", 3);
    y = sx::select(scale != 0, x / scale + x, x);
  };
  CHECK(graph_caller(graph_of(gradient_by_all(over_a_scalar)), {})({{0}, a, b, a, {0}, b})[5] == a);

  const any_program through_memory = [](sx::graph& g) {
    auto x = g.input<double>("x", 3);
    auto y = g.output<double>("y", 3);
    auto root = g.transient<double>("root", 3);
    root = sx::sqrt(x);
    g.map(3, [&](sx::index i) { g.if_(x(i) > 0, [&] { y(i) = root(i); }); });
  };
  CHECK(graph_caller(graph_of(gradient_by_all(through_memory)), {})({a, b, {1, 1, 1}, b})[3] == safe[0]);
}

TEST_CASE("kinks have PyTorch's slopes") {
  CHECK(slopes([](real a, real b) { return sx::max(a, b); }, {1, 2}, {1, 1}) == call_values{{0.5, 1}, {0.5, 0}});
  CHECK(slopes([](real a, real b) { return sx::relu(a) + sx::abs(b); }, {0, 2}, {0, -1}) ==
        call_values{{0, 1}, {0, -1}});
  CHECK(slopes([](real a, real b) { return sx::pow(a, b); }, {0, 0}, {0, 2}) == call_values{{0, 0}, {0, 0}});
}
