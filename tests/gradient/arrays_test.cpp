// Reductions, views, products and the operators of neural networks.
#include "differences.hpp"

namespace {

using matrix = sx::array<double, 2>;

// Stores the expression, of `a` and `b`, to an output of its shape.
template <class Formula>
any_program of_matrices(Formula formula) {
  return [formula](sx::graph& g) {
    auto H = g.symbol("H");
    auto W = g.symbol("W");
    auto a = g.input<double>("a", H, W);
    auto b = g.input<double>("b", H, W);
    auto total = g.output<double>("total");
    const auto result = formula(g, a, b);
    if constexpr (detail::whole<decltype(result)>)
      total() = sx::sum(sx::sin(result));
    else
      total() = result;
  };
}

cell_values slopes_at(const cell_values& cells, const std::function<sx::value<double>(sx::array<double, 1>)>& formula) {
  const any_program program = [&](sx::graph& g) {
    auto x = g.input<double>("x", g.symbol("N"));
    auto y = g.output<double>("y");
    y() = formula(x);
  };
  return graph_caller(graph_of(gradient_by_all(program)),
                      {static_cast<int>(cells.size())})({cells, {0}, {1}, cells})[3];
}

}  // namespace

#define CHECK_ARRAYS(...)                                                                                            \
  SUBCASE(#__VA_ARGS__) {                                                                                            \
    check_against_differences(                                                                                       \
        of_matrices([]([[maybe_unused]] sx::graph& g, matrix a, [[maybe_unused]] matrix b) { return __VA_ARGS__; }), \
        {6, 8});                                                                                                     \
  }

TEST_CASE("reductions and scans") {
  CHECK_ARRAYS(sx::sum<0>(a * b) + sx::mean<0>(a));
  CHECK_ARRAYS(sx::prod<1>(a + b) + sx::prod(1 + a / 9));
  CHECK_ARRAYS(sx::amax<0>(a * b) * sx::amin<0>(a) + sx::amax(b));
  CHECK_ARRAYS(sx::reduce<1>(a, 0.0, [](auto x, auto y) { return x + y + x * y; }));
  CHECK_ARRAYS(sx::scan<0>(a, sx::times) + sx::scan<1>(b, sx::plus) + sx::scan<1>(a * b, sx::max));
  CHECK_ARRAYS(sx::gather<1>(a, sx::argmax<1>(b)));
  CHECK_ARRAYS(g.reduce(a.extent(0), b(0, 0), sx::max, [&](sx::index i) { return a(i, 0) - 1; }));
}

TEST_CASE("views, broadcasting and rearrangement") {
  CHECK_ARRAYS(sx::reshape(sx::transpose(a), a.extent(0), a.extent(1)) * b[1] * sx::expand<1>(sx::at<1>(b, 2)));
  CHECK_ARRAYS(a.slice({4, -1, -2}, sx::all) * b.slice({1, 4}, sx::all));
  CHECK_ARRAYS(sx::concat<0>(a, b * b, a));
  CHECK_ARRAYS(sx::pad<1>(a, 2, -1, b(0, 0)));
}

TEST_CASE("products") {
  CHECK_ARRAYS(sx::matmul(a, sx::transpose(b)));
  CHECK_ARRAYS(sx::matmul(sx::tanh(a) * b, sx::transpose(-a)));
  CHECK_ARRAYS(sx::matmul(a, b[0]));
  CHECK_ARRAYS(sx::einsum<"ij,kj,kl->il">(a, b, a));
}

TEST_CASE("neural networks") {
  CHECK_ARRAYS(sx::softmax<0>(a) * b + sx::log_softmax<1>(b));
  CHECK_ARRAYS(sx::layer_norm(a, b[0], b[1]));
  CHECK_ARRAYS(
      sx::conv(sx::reshape(a, 1, 4, 3, 4), sx::reshape(b, 6, 2, 2, 2), {.stride = {1, 2}, .padding = 1, .groups = 2}));
  CHECK_ARRAYS(sx::conv(sx::reshape(a * a, 2, 2, 12), sx::reshape(b, 8, 2, 3), {.dilation = 2}));
  CHECK_ARRAYS(sx::max_pool(sx::reshape(a, 1, 2, 4, 6), {.window = 3, .stride = 2, .padding = 1}));
  CHECK_ARRAYS(sx::avg_pool(sx::reshape(a, 1, 2, 4, 6), {.window = 2, .stride = 1}));
  CHECK_ARRAYS(sx::attention(a, b, a * b));
  CHECK_ARRAYS(sx::attention(sx::reshape(a, 2, 2, 4, 3), sx::reshape(b, 2, 1, 8, 3), sx::reshape(a, 2, 1, 8, 3),
                             {.causal = true}));
}

TEST_CASE("ties share the gradient of amax, a pool gives it to the first, and a product may hold zeros") {
  CHECK(slopes_at({3, 1, 3, 3, 3}, [](auto x) { return sx::amax(x); }) == cell_values{0.25, 0, 0.25, 0.25, 0.25});
  CHECK(slopes_at({1, 3, 3, 2}, [](auto x) { return sx::sum(sx::max_pool(sx::reshape(x, 1, 1, 4), {.window = 4})); }) ==
        cell_values{0, 1, 0, 0});
  CHECK(slopes_at({2, 0, 3}, [](auto x) { return sx::prod(x); }) == cell_values{0, 6, 0});
  CHECK(slopes_at({0, 0, 3}, [](auto x) { return sx::prod(x); }) == cell_values{0, 0, 0});
}
