// Which chains are tiled as attention, and which of their tiles are skipped.
#include <limits>

#include "passes/inspection.hpp"

namespace {

using sx::detail::verdict;

constexpr float hidden = -std::numeric_limits<float>::infinity();

struct head {
  sx::graph& g;
  sx::index L = g.symbol("L"), S = g.symbol("S"), D = g.symbol("D");
  sx::array<float, 2> q = g.input<float>("q", L, D), k = g.input<float>("k", S, D), v = g.input<float>("v", S, D);
  sx::array<float, 2> out = g.output<float>("out", L, D);

  auto scores() const { return sx::matmul(q, sx::transpose(k)); }
  auto query() const { return sx::expand<1>(sx::iota(L)); }
  auto key() const { return sx::iota(S); }
  void attend(const sx::array<float, 2>& logits) { out = sx::matmul(sx::softmax<-1>(logits), v); }
};

inspection of_head(const std::invocable<head&> auto& body) {
  return inspection([&](sx::graph& g) {
    head h{g};
    body(h);
  });
}

enum class keys : std::uint8_t { all, visible };

void check_tiled(keys seen, const std::invocable<head&> auto& body) {
  const inspection found = of_head(body);
  INFO(found.explanation);
  CHECK(found.count(verdict::attention_tiled) == 1);
  CHECK(found.count(verdict::product_lifted) == 0);
  CHECK(found.stats.transients == 0);
  CHECK(found.is_silent_on("masked out") == (seen == keys::all));
  CHECK(found.is_silent_on("Not fused"));
}

}  // namespace

TEST_CASE("attention is tiled however its softmax is spelled") {
  check_tiled(keys::all, [](head& h) { h.out = sx::attention(h.q, h.k, h.v); });
  check_tiled(keys::all,
              [](head& h) { h.attend(30 * sx::tanh(h.scores() / 30) + h.g.input<float>("bias", h.L, h.S)); });
  check_tiled(keys::all, [](head& h) { h.attend(h.scores() / sx::sqrt(sx::sum<1>(h.q * h.q, sx::keepdims))); });
  check_tiled(keys::all, [](head& h) {
    const auto scores = h.scores();
    const auto weights = sx::exp(scores - sx::amax<1>(scores, sx::keepdims));
    h.out = sx::matmul(weights, h.v) / sx::sum<1>(weights, sx::keepdims);
  });
  check_tiled(keys::all, [](head& h) {
    const auto cells = h.g.transient<float>("cells", h.L, h.S);
    cells = h.scores();
    cells = sx::exp(cells - sx::amax<1>(cells, sx::keepdims));
    cells /= sx::sum<1>(cells, sx::keepdims);
    h.out = sx::matmul(cells, h.v);
  });
  check_tiled(keys::all, [](head& h) {
    h.g.map(h.L, [&](sx::index i) { h.out[i] = sx::matmul(sx::softmax<0>(sx::matmul(h.k, h.q[i])), h.v); });
  });
}

TEST_CASE("keys that an index condition hides are skipped") {
  check_tiled(keys::visible,
              [](head& h) { h.out = sx::attention(h.q, h.k, h.v, {.causal = h.g.scalar<bool>("causal")}); });
  check_tiled(keys::visible,
              [](head& h) { h.attend(sx::select(sx::abs(h.query() - h.key()) < 128, h.scores(), hidden)); });
  check_tiled(keys::visible,
              [](head& h) { h.attend((h.scores() + sx::select(h.key() > h.query(), hidden, 0.0F)) / 8); });
  check_tiled(keys::visible,
              [](head& h) { h.attend(sx::select(h.key() < h.g.input<int>("length", 1)(0), h.scores(), hidden)); });
  check_tiled(keys::visible, [](head& h) {
    const auto cells = h.g.transient<float>("cells", h.L, h.S);
    cells = h.scores();
    h.g.map(h.L, h.S, [&](sx::index i, sx::index j) { h.g.if_(j > i, [&] { cells(i, j) = hidden; }); });
    h.attend(cells);
  });
}

TEST_CASE("keys are not skipped where their weight need not be zero") {
  check_tiled(keys::all, [](head& h) { h.attend(sx::select(h.key() <= h.query(), h.scores(), -1e9F)); });
  check_tiled(keys::all, [](head& h) { h.attend(-sx::select(h.key() <= h.query(), h.scores(), hidden)); });
  check_tiled(keys::all, [](head& h) {
    h.attend(sx::select(h.key() <= h.query(), h.scores(), hidden) * h.g.scalar<float>("any_sign"));
  });
}

TEST_CASE("one query shares its keys among threads") {
  const inspection found =
      of_head([](head& h) { h.out[0] = sx::matmul(sx::softmax<0>(sx::matmul(h.k, h.q[0])), h.v); });
  CHECK(found.count(verdict::attention_tiled) == 1);
  const sx::detail::plan made = found.plan();
  REQUIRE(made.kernels.size() == 2);
  CHECK(found.graph.at(made.kernels[0].statement).heads == sx::detail::purpose::splits);
}

TEST_CASE("attention gives way where the scores have another use") {
  const inspection found = of_head([](head& h) {
    const auto scores = h.scores();
    const auto peak = sx::amax<1>(scores, sx::keepdims);
    const auto weights = sx::exp(scores - peak);
    const auto total = sx::sum<1>(weights, sx::keepdims);
    h.out = sx::matmul(weights / total, h.v);
    h.g.output<float>("log_sum", h.L, 1) = peak + sx::log(total);
  });
  CHECK(found.count(verdict::attention_tiled) == 0);
  CHECK(found.count(verdict::product_lifted) == 2);
  CHECK(found.says("have another use, so the scores are stored"));
}

TEST_CASE("a softmax over the queries is not attention") {
  const inspection found = of_head([](head& h) { h.out = sx::matmul(sx::softmax<0>(h.scores()), h.v); });
  CHECK(found.count(verdict::attention_tiled) == 0);
  CHECK(found.count(verdict::product_lifted) == 2);
}
