// An expression may not be used after one of its operands is written, and an assignment reads before it writes.
#include "language/at_run_time.hpp"

namespace {

struct stage {
  sx::graph& g;
  sx::array<double, 2> a = g.inout<double>("a", 2, 2), b = g.inout<double>("b", 2, 2);
  sx::array<double, 2> twice = 2 * a;

  void use() const { b = twice; }
  void write() const { a(1, 1) = 0; }
  sx::value<bool> maybe() const { return b(0, 0) > 0; }
};

bool is_stale(const std::function<void(stage&)>& body) {
  const sx::detail::fault found = fault_of([&](sx::graph& g) {
    stage s{g};
    body(s);
  });
  REQUIRE((found == sx::detail::fault::none || found == sx::detail::fault::stale_expression));
  return found != sx::detail::fault::none;
}

}  // namespace

#define STALE(...) CHECK(is_stale([&](stage& s) { __VA_ARGS__; }))
#define FRESH(...) CHECK(!is_stale([&](stage& s) { __VA_ARGS__; }))

TEST_CASE("every use of an expression after a write to its operand is a fault") {
  STALE(s.write(), s.use());
  STALE(s.a += 1, s.b(0, 0) = s.twice(0, 0));
  STALE(s.write(), s.b = sx::transpose(s.twice));
  STALE(s.write(), s.b = s.twice + 1);
  STALE(s.write(), s.b = sx::sum(s.twice));
  STALE(const auto product = sx::matmul(s.twice, s.b); s.write(), s.b = product);
  STALE(s.g.if_(s.maybe(), [&] { s.write(); }), s.use());
  FRESH(s.use(), s.use(), s.write());
  FRESH(s.a = s.twice);
  FRESH(const auto total = sx::sum(s.twice); s.write(), s.b = total);
  FRESH(s.write(), s.b = s.twice.extent(0));
}

TEST_CASE("a write to plainly other cells leaves an expression fresh") {
  FRESH(const auto row = -s.a[0]; s.a[1] = 0, s.b = row);
  STALE(const auto row = -s.a[1]; s.a[1] = 0, s.b = row);
}

TEST_CASE("a write in one branch leaves an expression fresh in the other, unless control can pass through both") {
  const auto either = [](stage& s, const std::function<void()>& then, const std::function<void()>& otherwise) {
    s.g.if_(s.maybe(), then, otherwise);
  };
  const auto nothing = [] {};
  FRESH(either(s, [&] { s.a = s.twice; }, [&] { s.a = -s.twice; }));
  FRESH(either(s, [&] { s.write(); }, [&] { s.g.loop(2, [&](sx::index) { s.use(); }); }));
  FRESH(either(s, [&] { s.g.loop(2, [&](sx::index) { s.write(); }); }, [&] { either(s, nothing, [&] { s.use(); }); }));
  STALE(either(s, [&] { s.write(); }, nothing), s.use());
  STALE(either(s, nothing, [&] { s.write(), s.use(); }));
  STALE(either(s, [&] { s.write(), s.use(); }, nothing));
  STALE(s.g.loop(2, [&](sx::index) { either(s, [&] { s.write(); }, [&] { s.use(); }); }));
  STALE(const auto again = s.g.label("again"); s.g.place(again);
        either(s, [&] { s.write(), s.g.goto_(again); }, [&] { s.use(); }));
}

TEST_CASE("a use that control comes back to follows the writes on the way") {
  STALE(s.g.loop(2, [&](sx::index) { s.use(), s.write(); }));
  STALE(s.g.map(2, [&](sx::index i) { s.a[i] = s.twice[i]; }));
  STALE(s.g.while_([&] { return s.maybe(); }, [&] { s.g.if_(s.maybe(), [&] { s.use(); }), s.write(); }));
  STALE(const auto again = s.g.label("again"); s.g.place(again), s.use(), s.write(), s.g.goto_(again));
  FRESH(s.g.loop(2, [&](sx::index) { s.use(); }), s.write());
  FRESH(s.g.loop(2, [&](sx::index) {
    const auto anew = 2 * s.a;
    s.g.loop(2, [&](sx::index) { s.b += anew; });
    s.write();
  }));
}

TEST_CASE("references and host calls write operands too") {
  const auto host = [](auto) {};
  STALE(auto r = s.g.reference<double, 2>("r"); r.bind(s.a), r = 0, s.use());
  STALE(auto r = s.g.reference<double, 2>("r"); r.bind(s.a); const auto old = -r; r.bind(s.b), s.a = old);
  FRESH(auto r = s.g.reference<double, 2>("r"); r.bind(s.a), s.use());
  FRESH(auto r = s.g.reference<double, 2>("r"); r.bind(s.a), r.bind(s.b), s.use(), s.use());
  CHECK(is_stale([&](stage& s) { s.g.call(host, sx::writes(s.a)), s.use(); }));
  CHECK(!is_stale([&](stage& s) { s.g.call(host, sx::reads(s.a)), s.use(); }));
}

TEST_CASE("an assignment through a reference reads first") {
  CHECK(gives({5, 5, 5}, [](sx::graph& g, sx::array<double, 1> out) {
    auto backwards = g.reference<double, 1>("backwards");
    backwards.bind(out.slice({2, -1, -1}));
    out = sx::iota(3) + 1;
    backwards += out + 1;
  }));
}

TEST_CASE("an assignment needs a snapshot only if it reads other cells of its target") {
  const auto containers = [](const std::function<void(stage&)>& body) {
    const any_program program = [&](sx::graph& g) {
      stage s{g};
      body(s);
    };
    return validated(program).containers.size();
  };
  const int declared = containers([](stage&) {});
  CHECK(containers([](stage& s) { s.a = s.twice * s.a + sx::transpose(s.b); }) == declared);
  CHECK(containers([](stage& s) { s.a = sx::transpose(s.twice); }) == declared + 1);
}
