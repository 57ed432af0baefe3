// What fuses, and the reason that sx::explain gives for what does not.
#include "inspection.hpp"

TEST_CASE("a producer, its consumer and a reduction become one kernel") {
  const inspection found = inspect([](sx::graph& g, vectors& v) {
    auto total = g.inout<float>("total");
    g.map(v.N, [&](sx::index i) { v.t(i) = sx::exp(v.a(i)); }).named("produce");
    g.map(v.N, [&](sx::index i) { v.b(i) = v.t(i) + 1; }).named("consume");
    g.map(v.N, [&](sx::index i) { total() += v.t(i); });
  });
  CHECK(found.stats.kernels == 1);
  CHECK(found.stats.transients == 0);
  CHECK(found.says("is fused into the map 'produce'"));
  CHECK(found.is_silent_on("Not fused"));
}

TEST_CASE("maps that share nothing fuse side by side") {
  const inspection found = inspect([](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.a(i) = 1; });
    g.map(v.N, [&](sx::index i) { v.b(i) = 2; });
  });
  CHECK(found.stats.kernels == 1);
}

TEST_CASE("maps fuse across unequal ranges") {
  const inspection found = inspect([](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.b(i) = 2 * v.a(i); });
    g.map({1, v.N - 1}, [&](sx::index i) { v.c(i) = v.b(i); });
  });
  CHECK(found.stats.kernels == 1);
}

TEST_CASE("maps fuse across permuted ranges") {
  const inspection found([](sx::graph& g) {
    auto H = g.symbol("H"), W = g.symbol("W");
    auto a = g.input<float>("a", H, W);
    auto kept = g.output<float>("kept", H, W), out = g.output<float>("out", H, W);
    g.map(H, W, [&](sx::index y, sx::index x) { kept(y, x) = 2 * a(y, x); });
    g.map(W, H, [&](sx::index x, sx::index y) { out(y, x) = kept(y, x) + 1; });
  });
  CHECK(found.stats.kernels == 1);
  CHECK(found.count(sx::detail::act::map) == 2);
  CHECK(found.says("are reordered to follow the layouts"));
}

TEST_CASE("a cheap producer is recomputed, a dear one gets a window, and one read from afar is stored") {
  const auto with = [](int terms, bool is_near) {
    return inspect([=](sx::graph& g, vectors& v) {
      g.map(v.N, [&](sx::index i) {
        sx::value<float> x = v.a(i) + 1;
        for (int term = 0; term < terms; ++term) x = sx::tanh(x);
        v.t(i) = x;
      });
      g.map({1, v.N - 1}, [&](sx::index i) { v.b(i) = v.t(i - 1) + v.t(i) + v.t(is_near ? i + 1 : v.N - i); });
    });
  };
  CHECK(with(0, true).says("'t' is not stored: the map at fusion_test.cpp:49 is recomputed"));
  CHECK(with(1, true).says("keeps a window of it"));
  CHECK(with(20, true).stats.kernels == 1);
  CHECK(with(1, false).says("is recomputed"));
  CHECK(with(20, false).stats.kernels == 2);
  CHECK(with(20, false).says("recomputing 't' is too costly"));
  CHECK(with(20, false).says("Stored:\n  't' from inspection.hpp"));
}

TEST_CASE("each refusal has its reason") {
  const auto refuses = [](const char* reason, const auto& body) {
    const inspection found = inspect(body);
    CHECK(found.stats.kernels == 2);
    CHECK(found.says(reason));
  };
  refuses("the inputs of 't' are overwritten", [](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.t(i) = v.a(i) + 1; });
    g.map({1, v.N - 1}, [&](sx::index i) { v.a(i) = v.t(i - 1) + v.t(i + 1); });
  });
  refuses("may depend on another of the other, through 'b'", [](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.b(i) = v.a(i); });
    g.map(v.N, [&](sx::index i) { v.c(i) = v.b(v.N - 1 - i); });
  });
  refuses("their ranges differ", [](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.b(i) = v.a(i); });
    g.map(v.N / 2, [&](sx::index i) { v.c(i) = v.a(i); });
  });
  refuses("keeps their order", [](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.b(i) = v.a(i); });
    g.require(v.c(0) > 0, "positive");
    g.map(v.N, [&](sx::index i) { v.c(i) = v.b(i); });
  });
  refuses("'t' is not written exactly once", [](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { g.if_(v.a(i) > 0, [&] { v.t(i) = 1; }); });
    g.map({1, v.N - 1}, [&](sx::index i) { v.b(i) = v.t(i - 1) + v.t(v.N - i); });
  });
  refuses("may be of a cell that the first did not write", [](sx::graph& g, vectors& v) {
    v.t(0) = 0;
    g.map({1, v.N}, [&](sx::index i) { v.t(i) = v.a(i); });
    g.map({1, v.N}, [&](sx::index i) { v.b(i) = v.t(i - 1) + v.t(i); });
  });
  refuses("too many arrays", [](sx::graph& g, vectors& v) {
    const auto add_up = [&](sx::array<float, 1> to, const char* name) {
      auto rows = g.inout<float>(name, 9, v.N);
      g.map(v.N, [&](sx::index i) {
        sx::value<float> sum = 0;
        for (int row = 0; row < 9; ++row) sum = sum + rows(row, i);
        to(i) = sum;
      });
    };
    add_up(v.a, "first");
    add_up(v.b, "second");
  });
}
