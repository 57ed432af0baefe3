// Which nests are offered to a GPU's libraries, and whether the calls compute what the programs say.
#include "gpu_libraries/offers.hpp"

#include <functional>

#include "random/interpret.hpp"

namespace {

using reference::offer_settings;
using reference::offers;
using sx::half;

template <sx::detail::element_type T>
struct matrices {
  sx::graph& g;
  sx::index B = g.symbol("B"), M = g.symbol("M"), N = g.symbol("N"), K = g.symbol("K");
  sx::array<T, 3> stack = g.input<T>("stack", B, M, K), out = g.inout<T>("out", B, M, N);
  sx::array<T, 2> a = g.input<T>("a", M, K), b = g.input<T>("b", K, N), c = g.inout<T>("c", M, N);
  sx::array<T, 1> bias = g.input<T>("bias", N), by_row = g.input<T>("by_row", M);
};

template <sx::detail::element_type T>
struct images {
  sx::graph& g;
  sx::index N = g.symbol("N"), C = g.symbol("C"), F = g.symbol("F"), H = g.symbol("H"), W = g.symbol("W");
  sx::array<T, 4> x = g.input<T>("x", N, C, H, W), w = g.input<T>("w", F, C, 3, 2);
  sx::array<T, 1> bias = g.input<T>("bias", F);

  void give(const auto& y) { g.output<T>("y", y.extent(0), y.extent(1), y.extent(2), y.extent(3)) = y; }
};

template <sx::detail::element_type T>
struct heads {
  sx::graph& g;
  sx::index B = g.symbol("B"), H = g.symbol("H"), L = g.symbol("L"), S = g.symbol("S"), D = g.symbol("D");
  sx::array<T, 4> q = g.input<T>("q", B, H, L, D), k = g.input<T>("k", B, H, S, D), v = g.input<T>("v", B, H, S, D);
  sx::array<T, 4> y = g.output<T>("y", B, H, L, D);

  auto scores() const { return sx::matmul(q, sx::transpose(k)); }
  auto query() const { return sx::expand<1>(sx::iota(L)); }
  auto key() const { return sx::iota(S); }
  void weigh(const auto& logits) { y = sx::matmul(sx::softmax<-1>(logits), v); }
};

template <class Operands>
  requires std::is_aggregate_v<Operands>
offers offers_of(const std::function<void(Operands&)>& body, offer_settings with = {}) {
  const auto program = [&](sx::graph& g) {
    Operands all{g};
    body(all);
  };
  return {program, with};
}

template <sx::detail::element_type T = float>
offers product(const std::function<void(matrices<T>&)>& body) {
  return offers_of(body);
}

template <sx::detail::element_type T = float>
offers convolution(const std::function<void(images<T>&)>& body, offer_settings with = {}) {
  return offers_of(body, with);
}

template <sx::detail::element_type T = half>
bool is_attention(const std::function<void(heads<T>&)>& body, int causal = 1) {
  return offers_of(body, {.jobs = {.attention = true}, .causal = causal}).calls == "attention";
}

constexpr float hidden = -std::numeric_limits<float>::infinity();

void check_one_call(const offers& found, const std::string& call, int kernels = 0, int transients = 0) {
  INFO(found.explanation);
  CHECK(found.calls == call);
  CHECK(found.stats.library_calls == 1);
  CHECK(found.stats.kernels == kernels);
  CHECK(found.stats.transients == transients);
}

}  // namespace

TEST_CASE("a product in any spelling is one gemm") {
  check_one_call(product<float>([](auto& m) { m.c = sx::matmul(m.a, m.b); }), "gemm");
  check_one_call(product<half>([](auto& m) { m.out = sx::matmul(m.stack, m.b); }), "gemm");
  check_one_call(product<std::complex<float>>([](auto& m) { m.c += sx::matmul(m.a, m.b); }), "gemm");
  check_one_call(product<float>([](auto& m) { m.c = m.c - sx::matmul(m.a, m.b); }), "gemm");
  check_one_call(product<float>([](auto& m) { sx::transpose(m.c) = sx::einsum<"ik,kj->ji">(m.a, m.b); }), "gemm");
  check_one_call(
      product<float>([](auto& m) { m.out = sx::matmul(m.stack, m.g.template input<float>("each", m.B, m.K, m.N)); }),
      "gemm");
  check_one_call(product<float>([](matrices<float>& m) {
                   m.g.map({1, m.K}, {1, m.M}, m.N,
                           [&](sx::index k, sx::index i, sx::index j) { m.c(i, j) -= m.a(i - 1, k) * m.b(k, j); });
                 }),
                 "gemm");
  check_one_call(product<float>([](matrices<float>& m) {
                   const auto flat = m.g.input<float>("flat", m.M * m.K);
                   m.c = 0;
                   m.g.map(m.M, m.N, m.K,
                           [&](sx::index i, sx::index j, sx::index k) { m.c(i, j) += flat(i * m.K + k) * m.b(k, j); });
                 }),
                 "gemm");
}

TEST_CASE("a bias goes with the product, and a ReLU follows it in place") {
  check_one_call(product<float>([](auto& m) { m.out = m.bias + sx::matmul(m.stack, m.b); }), "gemm+bias");
  check_one_call(product<half>([](auto& m) { m.c = sx::relu(sx::matmul(m.a, m.b) + m.bias); }), "gemm+bias", 1);
  check_one_call(product<float>([](matrices<float>& m) {
                   m.c = m.bias;
                   m.g.map(m.M, m.N, m.K,
                           [&](sx::index i, sx::index j, sx::index k) { m.c(i, j) += m.a(i, k) * m.b(k, j); });
                 }),
                 "gemm+bias");
}

TEST_CASE("any other epilogue is a kernel after the call") {
  check_one_call(product<half>([](auto& m) { m.c = sx::gelu(sx::matmul(m.a, m.b) + m.bias); }), "gemm", 1, 1);
  check_one_call(product<float>([](auto& m) { m.c = sx::matmul(m.a, m.b) + sx::expand<1>(m.by_row); }), "gemm", 1, 1);
  check_one_call(product<float>([](auto& m) { m.c += sx::relu(sx::matmul(m.a, m.b)); }), "gemm", 1, 1);
  check_one_call(product<float>([](auto& m) { m.c = sx::max(sx::matmul(m.a, m.b), 1); }), "gemm", 1, 1);
  check_one_call(product<float>([](auto& m) { m.c = sx::matmul(m.a, m.b) - m.c; }), "gemm", 1, 1);
  CHECK(product<float>([](matrices<float>& m) { m.c = sx::matmul(m.a, m.b) * sx::matmul(m.stack[1], m.b); }).calls ==
        "gemm gemm");
}

TEST_CASE("a product stays built in if a factor is a formula, its sums are not stored, or it is in a map") {
  CHECK(product<float>([](auto& m) { m.c = sx::matmul(sx::relu(m.a), m.b); }).calls.empty());
  CHECK(product<float>([](auto& m) { m.c(0, 0) = sx::amax(sx::matmul(m.a, m.b)); }).calls.empty());
  CHECK(product<float>([](matrices<float>& m) {
          m.g.map(m.B, [&](sx::index item) {
            const auto inner = m.g.transient<float>("inner", m.M, m.N);
            inner = sx::matmul(m.stack[item], m.b);
            m.out[item] = sx::softmax<-1>(inner);
          });
        }).stats.library_calls == 0);
  const auto plain = [](matrices<float>& m) { m.c = sx::matmul(m.a, m.b); };
  CHECK(offers_of<matrices<float>>(plain, {.jobs = {false, true, true}}).stats.library_calls == 0);
}

TEST_CASE("convolution, bias and ReLU are one call, or failing that a call and a kernel") {
  const auto layer = [](images<half>& m) { m.give(sx::relu(sx::conv(m.x, m.w, m.bias, {.padding = 1}))); };
  check_one_call(convolution<half>(layer), "conv+bias+relu");
  check_one_call(convolution<half>(layer, {.takes_second_choice = true}), "conv+bias");
  CHECK(convolution<half>(layer, {.jobs = {.products = true}}).stats.library_calls == 0);
  check_one_call(convolution<float>([](auto& m) { m.give(sx::gelu(sx::conv(m.x, m.w))); }), "conv", 1, 1);
}

TEST_CASE("a convolution has any stride, dilation, padding, groups and views") {
  const auto calls = [](const std::function<void(images<float>&)>& body) { return convolution(body).calls; };
  for (const int stride : {1, 2, 3})
    CHECK(calls([&](auto& m) {
            m.give(sx::conv(m.x, m.w, {.stride = {stride, 2}, .padding = {2, 0}, .dilation = {1, stride}}));
          }) == "conv");
  CHECK(calls([](images<float>& m) {
          m.give(sx::conv(m.x.slice(sx::all, sx::all, {1, m.H - 1}, {2, m.W}), m.w, m.bias, {.padding = 2}));
        }) == "conv+bias");
  CHECK(calls([](images<float>& m) { m.give(sx::conv(sx::pad<2>(m.x, 2, 0, 0), m.w)); }) == "conv");
  CHECK(calls([](images<float>& m) {
          m.give(sx::conv(m.g.input<float>("wide", m.N, 2 * m.C, m.H, m.W),
                          m.g.input<float>("both", 2 * m.F, m.C, 3, 3), {.padding = 1, .groups = 2}));
        }) == "conv");
  CHECK(calls([](images<float>& m) {
          m.g.output<float>("y", m.F, m.W + 1) = sx::conv(sx::at<1>(m.x[1], 2), sx::at<2>(m.w, 1), {.padding = 1});
        }) == "conv");
  CHECK(calls([](images<float>& m) { m.give(sx::conv(m.x, m.g.input<float>("point", m.F, m.C, 1, 1), m.bias)); }) ==
        "conv+bias");
}

TEST_CASE("a window over anything but cells and zeros is no convolution") {
  const auto is_offered = [](const std::function<void(images<float>&)>& body) {
    return !convolution(body).calls.empty();
  };
  CHECK(!is_offered([](auto& m) { m.give(sx::conv(sx::pad<2>(m.x, 1, 1, 1), m.w)); }));
  const auto by_hand = [&](const std::function<sx::value<bool>(sx::index, sx::index)>& is_seen, int way = 1) {
    return is_offered([&](images<float>& m) {
      const auto y = m.g.inout<float>("y", m.F, m.H - 2);
      m.g.map(m.F, m.H - 2, [&](sx::index f, sx::index i) {
        y(f, i) = 0;
        m.g.map(m.C, 3, [&](sx::index c, sx::index tap) {
          auto seen = m.g.local<float>(0);
          m.g.if_(is_seen(i, tap), [&] { seen = m.x(0, c, i + 1 + way * (tap - 1), 0); });
          y(f, i) += m.w(f, c, tap, 0) * seen;
        });
      });
    });
  };
  CHECK(by_hand([](sx::index i, sx::index tap) { return i + tap >= 1 && i + tap < 4; }));
  CHECK(!by_hand([](sx::index i, sx::index tap) { return i + tap >= 1; }, -1));
  CHECK(!by_hand([](sx::index i, sx::index tap) { return i >= tap; }));
  CHECK(!by_hand([](sx::index i, sx::index) { return i >= 1; }));
}

TEST_CASE("attention on 16-bit arrays is one call, causal or not, with shared heads too") {
  check_one_call(offers_of<heads<half>>([](auto& m) { m.y = sx::attention(m.q, m.k, m.v); }), "attention");
  for (const int causal : {0, 1})
    CHECK(is_attention<sx::bfloat16>(
        [](heads<sx::bfloat16>& m) {
          m.y =
              sx::attention(m.q, m.k, m.v, {.causal = m.g.scalar<bool>("causal"), .scale = m.g.scalar<float>("scale")});
        },
        causal));
  CHECK(is_attention<half>([](heads<half>& m) {
    m.g.output<half>("z", m.B, 2 * m.H, m.L, m.D) =
        sx::attention(m.g.input<half>("more", m.B, 2 * m.H, m.L, m.D), m.k, m.v, {.causal = true});
  }));
  CHECK(is_attention<half>([](heads<half>& m) { m.y[0] = sx::attention(m.q[1], m.k[0][1], m.v[1][0]); }));
  CHECK(is_attention<half>(
      [](auto& m) { m.weigh(sx::select(m.key() > m.query() + m.S - m.L, hidden, m.scores() / 4)); }));
  CHECK(is_attention<half>([](heads<half>& m) {
    const auto s = m.scores();
    const auto weights = sx::exp(s - sx::amax<-1>(s, sx::keepdims));
    m.y = sx::matmul(weights, m.v) / sx::sum<-1>(weights, sx::keepdims);
  }));
}

TEST_CASE("any other attention stays built in") {
  CHECK(!is_attention<float>([](auto& m) { m.y = sx::attention(m.q, m.k, m.v); }));
  CHECK(!is_attention<half>([](auto& m) { m.y = 2 * sx::attention(m.q, m.k, m.v); }));
  CHECK(!is_attention<half>([](auto& m) { m.weigh(sx::tanh(m.scores())); }));
  CHECK(!is_attention<half>([](auto& m) { m.weigh(m.scores() * m.key()); }));
  CHECK(!is_attention<half>([](auto& m) { m.weigh(sx::select(m.key() >= m.query(), m.scores(), hidden)); }));
  CHECK(!is_attention<half>([](auto& m) { m.weigh(sx::select(m.key() <= 2 * m.query(), m.scores(), hidden)); }));
  CHECK(!is_attention<half>([](auto& m) { m.weigh(sx::select(m.key() <= m.query(), m.scores(), -1)); }));
  CHECK(!is_attention<half>([](heads<half>& m) {
    const auto s = m.scores();
    m.y = sx::matmul(sx::exp(s - sx::amax<-1>(s, sx::keepdims)), m.v);
  }));
}

TEST_CASE("random programs keep their results, whichever calls the library takes") {
  int programs_with_calls = 0;
  for (int seed = 0; seed < seed_count(300); ++seed) {
    CAPTURE(seed);
    sx::detail::sdfg g = prepared_graph<double>(seed);
    const random_arguments<double> before(seed % 3, seed % 4), expected = interpret(g, before);
    g.for_gpu = true;
    g.gpu_libraries = {true, true, true};
    compiled::run_steps(g);
    if (statistics_of(g).library_calls == 0) continue;
    CHECK(interpret(g, before) == expected);
    reference::interpreted_calls with_library(g, false);
    CHECK(interpret(with_library.g, before) == expected);
    programs_with_calls += with_library.vendor.calls.empty() ? 0 : 1;
  }
  CHECK(programs_with_calls > seed_count(300) / 20);
}
