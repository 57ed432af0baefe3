// What the passes decide about messages, and which programs they refuse.
#include <vector>

#include "inspection.hpp"

namespace {

using sx::detail::fault;
using sx::detail::message;
using sx::detail::verdict;

struct ranks : vectors {
  sx::cartesian<1> line = g.cartesian<1>("line");

  void smooth(const sx::array<float, 1>& to, const sx::array<float, 1>& from, int layers = 1) const {
    g.map({layers, N - layers}, [&](sx::index i) { to(i) = from(i - 1) + from(i + 1); });
  }
};

auto program_of(const std::invocable<sx::graph&, ranks&> auto& body) {
  return [&](sx::graph& g) {
    ranks v{{g}};
    body(g, v);
  };
}

// A letter for each statement outside maps: s starts a message, w waits, and m is a map.
std::string outline(const sx::detail::sdfg& g, sx::detail::id first) {
  std::string letters;
  for (const sx::detail::id s : g.members(first)) {
    const sx::detail::statement& own = g.at(s);
    if (own.kind == sx::detail::act::map) letters += 'm';
    if (is_start(own.sends) || own.sends == message::wait) letters += is_start(own.sends) ? 's' : 'w';
    if (own.kind != sx::detail::act::map && own.body != 0) letters += '(' + outline(g, own.body) + ')';
  }
  return letters;
}

std::string outline(const std::invocable<sx::graph&, ranks&> auto& body, bool overlaps = true) {
  sx::detail::sdfg g = sx::detail::trace(program_of(body));
  validate(g);
  prepare(g, false);
  REQUIRE(g.problem.kind == fault::none);
  g.overlaps = overlaps;
  compiled::run_steps(g);
  return outline(g, g.body);
}

fault fault_of(const std::invocable<sx::graph&, ranks&> auto& body) {
  sx::detail::sdfg g = sx::detail::trace(program_of(body));
  validate(g);
  if (g.problem.kind == fault::none) prepare(g, false);
  return g.problem.kind;
}

fault in_flight(bool receives, const std::invocable<sx::graph&, ranks&> auto& between) {
  return fault_of([&](sx::graph& g, ranks& v) {
    const auto cells = v.a.slice({0, v.N / 2 * 2, 2});
    const sx::request flying = receives ? v.line.irecv(cells, 0, 0) : v.line.isend(cells, 0, 0);
    between(g, v);
    flying.wait();
  });
}

}  // namespace

TEST_CASE("a start moves up with its producer, and a wait down with its consumer") {
  const auto work_first = [](sx::graph&, ranks& v) {
    v.a = sx::exp(v.a);
    v.t = 2 * v.b;
    v.line.allreduce(v.c, v.t, sx::plus);
  };
  CHECK(outline(work_first) == "msmw");
  CHECK(outline(work_first, false) == "msw");
  CHECK(outline([](sx::graph&, ranks& v) {
          v.line.allreduce(v.c, v.b, sx::average);
          v.a = sx::exp(v.a);
        }) == "smwm");
  const inspection made(program_of(work_first));
  CHECK(made.says("the allreduce at"));
  CHECK(made.stats.messages == 1);
}

TEST_CASE("starts keep their order, and nothing passes a barrier, a requirement or a use of its buffers") {
  const inspection made(program_of([](sx::graph&, ranks& v) {
    v.a = sx::exp(v.a);
    v.line.allreduce(v.a, v.a, sx::plus);
    v.line.broadcast(v.b, 0);
  }));
  std::vector<message> order;
  for (const sx::detail::id s : made.graph.members(made.graph.body))
    if (is_start(made.graph.at(s).sends)) order.push_back(made.graph.at(s).sends);
  CHECK(order == std::vector{message::allreduce, message::broadcast});
  const auto followed_by = [](const auto& obstacle) {
    return outline([&](sx::graph& g, ranks& v) {
      v.line.allreduce(v.c, v.b, sx::plus);
      obstacle(g, v);
      v.a += 1;
    });
  };
  CHECK(followed_by([](sx::graph&, ranks& v) { v.line.barrier(); }) == "swswm");
  CHECK(followed_by([](sx::graph& g, ranks& v) { g.require(v.a(0) > 0, "positive"); }) == "swm");
  CHECK(followed_by([](sx::graph&, ranks& v) { v.b = v.a; }) == "swm");
}

TEST_CASE("a stencil runs its interior during the exchange, which all the fields that are due share") {
  const auto stencil = [](sx::graph& g, ranks& v) {
    v.line.distribute(v.a, 1);
    v.line.distribute(v.b, 1);
    g.map({1, v.N - 1}, [&](sx::index i) { v.c(i) = v.a(i - 1); });
    g.map({1, v.N - 1}, [&](sx::index i) { v.c(i) += v.b(i + 1); });
  };
  CHECK(outline(stencil) == "s(mw)");
  CHECK(outline(stencil, false) == "swm");
  CHECK(inspection(program_of(stencil)).says("runs its interior during the exchange"));
}

TEST_CASE("a field whose ghost cells are not read is not exchanged, and one that a loop leaves alone is before it") {
  CHECK(outline([](sx::graph&, ranks& v) {
          v.line.distribute(v.a, 1);
          v.smooth(v.b, v.a, 2);
        }) == "m");
  CHECK(outline([](sx::graph& g, ranks& v) {
          v.line.distribute(v.a, 1);
          g.loop(v.line.rank(), [&](sx::index) { v.smooth(v.b, v.a); });
        }).starts_with("sw("));
}

TEST_CASE("several sweeps run for each exchange only if any rank would compute the same") {
  const auto deepened = [](int layers, const auto& factor) {
    return inspection(program_of([&](sx::graph& g, ranks& v) {
             v.line.distribute(v.a, layers);
             v.line.distribute(v.b, layers);
             g.loop(9, [&](sx::index) {
               v.smooth(v.b, v.a, layers);
               g.map({layers, v.N - layers}, [&](sx::index i) { v.a(i) = v.b(i) * sx::cast<float>(factor(v, i)); });
             });
           })).count(verdict::deepened) != 0;
  };
  const auto by_size = [](ranks& v, sx::index) { return v.N; };
  CHECK(deepened(2, by_size));
  CHECK_FALSE(deepened(1, by_size));
  CHECK_FALSE(deepened(2, [](ranks&, sx::index i) { return i; }));
  CHECK_FALSE(deepened(2, [](ranks& v, sx::index) { return v.line.rank(); }));
  CHECK_FALSE(deepened(2, [](ranks& v, sx::index) { return sx::value<float>(v.c(0)); }));
}

TEST_CASE("a buffer in flight may not be touched, though the cells beside it may") {
  const auto writes = [](sx::graph&, ranks& v) { v.a(4) = 1; };
  const auto reads = [](sx::graph& g, ranks& v) { g.if_(v.c(0) > 0, [&] { v.b = v.a; }); };
  CHECK(in_flight(false, writes) == fault::touched_in_flight);
  CHECK(in_flight(false, reads) == fault::none);
  CHECK(in_flight(true, reads) == fault::touched_in_flight);
  CHECK(in_flight(true, [](sx::graph&, ranks& v) { v.line.send(v.a, 0, 1); }) == fault::touched_in_flight);
  CHECK(in_flight(true, [](sx::graph& g, ranks& v) { g.call([](sx::view<const float, 1>) {}, sx::reads(v.a)); }) ==
        fault::touched_in_flight);
  CHECK(in_flight(true, [](sx::graph&, ranks& v) { v.a.slice({1, v.N, 2}) = 0; }) == fault::none);
  CHECK(in_flight(true, [](sx::graph&, ranks& v) { v.a(v.line.rank()) = 0; }) == fault::none);
}

TEST_CASE("a request is waited for on every way out") {
  const auto leaves = [](sx::graph& g, ranks& v) { g.if_(v.b(0) > 0, [&] { g.return_(); }); };
  CHECK(in_flight(false, leaves) == fault::never_waited);
  CHECK(in_flight(false, [&](sx::graph& g, ranks& v) { g.region("inner", [&] { leaves(g, v); }); }) == fault::none);
  for (const bool on_both_sides : {false, true})
    CHECK(fault_of([&](sx::graph& g, ranks& v) {
            const sx::request flying = v.line.isend(v.a, 0, 0);
            g.if_(v.N > 3, [&] { flying.wait(); }, [&] { on_both_sides ? flying.wait() : void(); });
          }) == (on_both_sides ? fault::none : fault::never_waited));
}

TEST_CASE("an exchange that cannot leave a condition which may differ is refused") {
  const auto with_steps = [](const auto& repeat) {
    return fault_of([&](sx::graph& g, ranks& v) {
      v.line.distribute(v.a, 1);
      repeat(g, v, [&] {
        v.smooth(v.t, v.a);
        v.a.slice({1, v.N - 1}) = v.t.slice({1, v.N - 1});
      });
    });
  };
  CHECK(with_steps([](sx::graph& g, ranks& v, auto step) { g.if_(v.b(0) > 0, step); }) == fault::none);
  CHECK(with_steps([](sx::graph& g, ranks& v, auto step) { g.while_([&] { return v.a(1) > 0; }, step); }) ==
        fault::unsafe_exchange);
  CHECK(with_steps([](sx::graph& g, ranks& v, auto step) { g.loop(v.line.coord(0), [&](sx::index) { step(); }); }) ==
        fault::unsafe_exchange);
  CHECK(with_steps([](sx::graph& g, ranks&, auto step) { g.map(1, [&](sx::index) { step(), step(); }); }) ==
        fault::unsafe_exchange);
  for (const bool is_reduced : {false, true})
    CHECK(with_steps([&](sx::graph& g, ranks& v, auto step) {
            g.loop(9, [&](sx::index) {
              step();
              auto change = g.local<float>(v.a(1));
              if (is_reduced) v.line.allreduce(change, change, sx::max);
              g.if_(change < 1, [&] { g.break_(); });
            });
          }) == (is_reduced ? fault::none : fault::unsafe_exchange));
}

TEST_CASE("a field is a whole array, and an input only if it is fresh") {
  CHECK(fault_of([](sx::graph&, ranks& v) { v.line.distribute(v.a.slice({0, 4}), 1); }) == fault::bad_field);
  CHECK(fault_of([](sx::graph&, ranks& v) { v.line.distribute(v.a, 128); }) == fault::bad_field);
  CHECK(fault_of([](sx::graph&, ranks& v) { v.line.exchange(v.a); }) == fault::bad_field);
  CHECK(fault_of([](sx::graph& g, ranks& v) {
          v.line.distribute(v.a, 1);
          g.reference<float, 1>("part").bind(v.a.slice({0, 4}));
        }) == fault::bad_field);
  for (const bool is_fresh : {false, true})
    CHECK(fault_of([&](sx::graph& g, ranks& v) {
            const auto x = g.input<float>("x", v.N);
            v.line.distribute(x, 1);
            if (is_fresh) v.line.assume_fresh(x);
            v.smooth(v.a, x);
          }) == (is_fresh ? fault::none : fault::stale_input));
}

TEST_CASE("a result that is only copied arrives in its destination, unless that could be observed") {
  using vector = sx::array<float, 1>;
  const auto is_copied = [](const std::invocable<ranks&, const vector&> auto& body) {
    const auto whole = [&](sx::graph& g, ranks& v) { body(v, g.output<float>("out", v.N)); };
    return inspection(program_of(whole)).count(verdict::copy_removed) == 0;
  };
  const auto sum = [](ranks& v) { v.line.allreduce(v.t, v.a, sx::plus); };
  CHECK(!is_copied([&](ranks& v, const vector& out) { sum(v), out = v.t; }));
  CHECK(!is_copied([&](ranks& v, const vector& out) { v.t = 2 * v.a, v.line.broadcast(v.t, 0), out = v.t; }));
  CHECK(!is_copied([&](ranks& v, const vector& out) { sum(v), v.line.broadcast(v.b, 0), out = v.t; }));
  CHECK(is_copied([&](ranks& v, const vector& out) { sum(v), v.b = v.t, out = 0; }));
  CHECK(is_copied([&](ranks& v, const vector& out) { sum(v), out = v.t, out += 1, v.line.send(v.t, 0, 0); }));
  CHECK(is_copied([&](ranks& v, const vector& out) { sum(v), v.g.require(v.t(0) > 0, "positive"), out = v.t; }));
  CHECK(is_copied([&](ranks& v, const vector& out) { out = 1, v.line.allreduce(v.t, out, sx::plus), out = v.t; }));
  CHECK(is_copied([&](ranks& v, const vector& out) { out = 1, sum(v), v.line.send(out, 0, 0), out = v.t; }));
  CHECK(is_copied([&](ranks& v, const vector& out) { v.line.distribute(v.t, 1), sum(v), out = v.t; }));
  CHECK(is_copied([&](ranks& v, const vector& out) {
    v.t = v.a;
    const sx::request flying = v.line.isend(v.t, 0, 0);
    out = v.t, out += 1;
    flying.wait();
  }));
}
