// The adjoint of a stencil is a stencil, and that of attention stores no scores.
#include "differences.hpp"

namespace {

using neighbour = std::function<sx::index(sx::index, sx::index)>;

// Two stages, so that an adjoint is itself gathered.
any_program stencil_with(const neighbour& at, bool has_taps) {
  return [at, has_taps](sx::graph& g) {
    auto H = g.symbol("H");
    auto W = g.symbol("W");
    auto x = g.input<double>("x", H, W);
    auto y = g.output<double>("y", H, W);
    auto t = g.transient<double>("t", H, W);
    const auto sweep = [&](const auto& to, const auto& from) {
      g.map(H, W, [&](sx::index i, sx::index j) {
        to(i, j) = sx::tanh(from(at(i - 1, H), j) * from(i, at(j + 2, W)));
        if (has_taps) to(i, j) += g.sum(3, [&](sx::index k) { return sx::sin(from(at(i + k, H), at(j - k, W))); });
      });
    };
    sweep(t, x);
    sweep(y, t);
  };
}

constexpr void interior(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<double>("x", N);
  auto y = g.output<double>("y", N);
  g.map({2, N - 1}, [&](sx::index i) { g.if_(x(i) > 0, [&] { y(i) = sx::exp(x(i - 2)) * x(i + 1); }); });
}

// Whether iterations of a map may add to the same cell of an array.
bool scatters(const any_program& program) {
  detail::sdfg g = graph_of(gradient_by_all(program));
  for (const detail::id nest : g.members(g.body)) {
    const detail::list<detail::access_site> sites = sites_in(g, nest);
    for (const detail::access_site& one : sites)
      for (const detail::access_site& other : sites) {
        const detail::statement a = g.at(one.statement), b = g.at(other.statement);
        if (a.kind != detail::act::accumulate || a.index == 0 || a.container != b.container) continue;
        for (const detail::id map : one.loops)
          if (const detail::id k = g.at(map).value; !meet_only_in_step(g, a.index, b.index, {k, k, g.level_of(k)}))
            return true;
      }
  }
  return false;
}

void attend(sx::graph& g) {
  auto L = g.symbol("L");
  auto q = g.input<double>("q", 2, L, 5);
  auto k = g.input<double>("k", 2, L, 5);
  auto out = g.output<double>("out", 2, L, 5);
  out = sx::attention(q, k, k, {.causal = true});
}

std::size_t workspace_of_attention(int length) {
  detail::sdfg g = graph_of(gradient_by_all(attend), 4);
  compiled::run_steps(g);
  graph_caller call(g, {length});
  dice roll(1);
  call(call.random_arguments(roll));
  return call.workspace_bytes();
}

}  // namespace

TEST_CASE("the adjoint of a stencil gathers") {
  const neighbour wrapped = [](sx::index i, sx::index n) { return sx::mod(i, n); };
  const neighbour clamped = [](sx::index i, sx::index n) { return sx::clamp(i, 0, n - 1); };
  const neighbour halved = [](sx::index i, sx::index n) { return sx::mod(i / 2, n); };
  for (const any_program& program :
       {stencil_with(wrapped, false), stencil_with(wrapped, true), stencil_with(clamped, false),
        stencil_with(clamped, true), any_program(interior)}) {
    CHECK(!scatters(program));
    for (const int size : {0, 1, 2, 3, 9}) check_against_differences(program, {size, 1 + size % 4});
  }
  CHECK(scatters(stencil_with(halved, false)));
  check_against_differences(stencil_with(halved, false));
}

TEST_CASE("the workspace of attention's gradient grows as the length, not as its square") {
  CHECK(workspace_of_attention(96) <= 4 * workspace_of_attention(24));
  check_against_differences(attend, {9}, 2);
}

TEST_CASE("the program's own sums keep their signed zeros") {
  const any_program program = [](sx::graph& g) {
    auto x = g.input<double>("x", 1);
    auto y = g.output<double>("y", 1);
    y = 0;
    y += x;
  };
  CHECK(!std::signbit(graph_caller(graph_of(gradient_by_all(program)), {})({{-0.0}, {1}, {1}, {1}})[1][0].real()));
}
