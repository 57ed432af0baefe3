// The limits on a program's size.
#include "inspection.hpp"

namespace {

sx::detail::fault fault_of(const std::invocable<vectors&> auto& body) {
  const auto program = [&](sx::graph& g) {
    vectors v{g};
    body(v);
  };
  return sx::detail::trace(program).problem.kind;
}

}  // namespace

TEST_CASE("a program may have 8192 statements") {
  const auto with_stores = [](int count) {
    return fault_of([=](vectors& v) {
      for (int store = 0; store < count; ++store) v.a(store) = 1;
    });
  };
  CHECK(with_stores(8180) == sx::detail::fault::none);
  CHECK(with_stores(8193) == sx::detail::fault::too_large);
}

TEST_CASE("a program may have 65536 expressions") {
  const auto with_calls = [](int count) {
    return fault_of([=](vectors& v) {
      sx::value<float> x = v.a(0);
      for (int call = 0; call < count; ++call) x = sx::sin(x);
      v.a(0) = x;
    });
  };
  CHECK(with_calls(65500) == sx::detail::fault::none);
  CHECK(with_calls(65537) == sx::detail::fault::too_large);
}

TEST_CASE("the passes take a chain of operations too deep to recurse on") {
  const inspection found = inspect([](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { v.t(i) = v.a(i) + 1; });
    g.map(v.N, [&](sx::index i) {
      sx::value<float> x = v.t(i);
      for (int call = 0; call < 60000; ++call) x = sx::sin(x);
      v.b(i) = x;
    });
  });
  CHECK(found.stats.kernels == 1);
  CHECK(found.count(sx::detail::code::compute, sx::detail::op::sin) == 2 * 60000);
}
