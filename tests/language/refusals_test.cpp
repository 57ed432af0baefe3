// The errors of a call. Each names the array and the numbers, and leaves the executable usable.
#include "language/harness.hpp"
#include "language/threads.hpp"

namespace {

std::string at_line(int line) { return " (" __FILE__ ":" + std::to_string(line) + ")"; }

constexpr int window_line = __LINE__;
constexpr void copy_window(sx::graph& g) {
  auto N = g.symbol("N"), M = g.symbol("M");
  auto first = g.scalar<int>("first");
  auto step = g.scalar<int>("step");
  auto x = g.input<int>("x", N + 1);
  auto out = g.output<int>("out", M);
  g.inout<int>("twin", M);
  out = -1;
  g.map({0, M, step}, [&](sx::index i) { g.if_(i < 50, [&] { out(i) = x(first + i); }); });
}

constexpr void sized_by_scalar(sx::graph& g) {
  auto mode = g.scalar<int>("mode");
  auto n = g.scalar<std::int64_t>("n");
  auto x = g.input<int>("x", g.symbol("N"));
  auto out = g.output<int>("out", g.symbol("M"));
  out(0) = -1;
  g.if_(mode == 0, [&] { out = x; });
  g.if_(mode == 1, [&] { out(1) = sx::reshape(x, 2, n)(1, 0); });
  g.if_(mode == 2, [&] { out.slice({1, n}) = 0; });
  g.if_(mode == 3, [&] { out(1) = x.slice({1, 3})(n); });
  g.if_(mode == 4, [&] { out(1) = 12 / n; });
  g.if_(mode == 5, [&] { g.require(n > 0, "n must be positive"); });
  g.if_(mode == 6, [&] {
    auto scratch = g.transient<int>("scratch", n).lifetime(sx::lifetime::persistent);
    out(1) = scratch(0);
  });
}

constexpr int data_line = __LINE__;
constexpr void led_by_data(sx::graph& g) {
  auto N = g.symbol("N");
  auto limit = g.scalar<double>("limit");
  auto x = g.input<int>("x", N);
  auto out = g.output<int>("out", N);
  g.require(limit > 0, "the limit must be positive");
  g.map(N, [&](sx::index i) {
    g.require(x(i) < limit, "a cell is over the limit");
    out(i) = 60 / x(i);
    g.if_(x(i) == 5, [&] { out(i) = x(i + 1); });
  });
}

constexpr void permute_by(sx::graph& g) {
  auto N = g.symbol("N");
  auto from = g.input<int>("from", N);
  auto to = g.input<std::int16_t>("to", N);
  auto x = g.input<int>("x", g.symbol("M"));
  auto out = g.inout<int>("out", N);
  g.map(N, [&](sx::index i) { out(to(i)) += x(from(i)); });
}

constexpr void bound_by_data(sx::graph& g) {
  auto choice = g.input<int>("choice", 1);
  auto out = g.output<int>("out", 2);
  auto r = g.reference<int, 1>("r");
  g.if_(choice(0) == 1, [&] { r.bind(choice); });
  g.if_(choice(0) == 2, [&] { r.bind(out.slice({0, 0})); });
  g.if_(choice(0) == 3, [&] { r.bind(out); });
  r(0) = 9;
}

constexpr int faulty_line = __LINE__;
constexpr void writes_input(sx::graph& g) { g.input<int>("x", 3)(0) = 1; }

}  // namespace

TEST_CASE("sx::diagnose gives a program's fault as text") {
  CHECK(sx::diagnose<writes_input>() ==
        __FILE__ ":" + std::to_string(faulty_line + 1) +
            ": 'x': an input or a constant is written; declare it with g.inout, or write to a transient");
  CHECK(sx::diagnose<permute_by>().empty());
}

ON_EACH_TARGET("bad arguments are refused before anything is written") {
  auto run = sx::compile<copy_window, Target>();
  ints x = counting(60), out(100, 7), twin(100), small(99);
  const auto view_of = [](int* cells, int extent) { return sx::view(cells, extent); };
  const auto call = [&](int first, int step, sx::view<int, 1> from, sx::view<int, 1> to, sx::view<int, 1> other) {
    run(first, step, from, to, other);
  };
  const auto good_x = view_of(x.data(), 60), good_out = view_of(out.data(), 100), good_twin = view_of(twin.data(), 100);
  CHECK_REFUSED("axis 0 of 'twin' has extent 99, but must have 100; N is 59 by 'x', M is 100 by 'out'",
                call(0, 1, good_x, good_out, view_of(small.data(), 99)));
  CHECK_REFUSED("axis 0 of 'x' has extent 0", call(0, 1, view_of(x.data(), 0), good_out, good_twin));
  CHECK_REFUSED("'x' has the negative extent -2 on axis 0", call(0, 1, view_of(x.data(), -2), good_out, good_twin));
  CHECK_REFUSED("'x' has cells, but its pointer is null", call(0, 1, view_of(nullptr, 60), good_out, good_twin));
  CHECK_REFUSED("strides of 'x' reach further than any memory",
                call(0, 1, good_x.strided(INT64_MAX), good_out, good_twin));
  CHECK_REFUSED("'out' is written, but shares a cell with 'x'", call(0, 1, view_of(&out[40], 60), good_out, good_twin));
  CHECK_REFUSED("'out' is written, but shares a cell with 'twin'", call(0, 1, good_x, good_out, good_out));
  CHECK_REFUSED("'out' is written, but shares a cell with itself", call(0, 1, good_x, good_out.strided(0), good_twin));
  CHECK_REFUSED("a range has a step of zero" + at_line(window_line + 9), call(0, 0, good_x, good_out, good_twin));
  CHECK_REFUSED("index 60 is out of bounds for axis 0 of 'x', of extent 60" + at_line(window_line + 9),
                call(11, 1, good_x, good_out, good_twin));
  CHECK_REFUSED("index -1 is out of bounds for axis 0 of 'x'", call(-1, 1, good_x, good_out, good_twin));
  CHECK(out == ints(100, 7));

  call(11, 2, good_x, good_out, good_twin);
  CHECK(out == table_of(100, [](int i) { return i < 50 && i % 2 == 0 ? 11 + i : -1; }));
  call(0, 1, good_x, view_of(&out[0], 50).strided(2), view_of(&out[1], 50).strided(2));
  CHECK(out == table_of(100, [](int i) { return i % 2 == 0 ? i / 2 : -1; }));
}

ON_EACH_TARGET("what sizes alone decide is refused before anything is written") {
  auto run = sx::compile<sized_by_scalar, Target>();
  const ints x = counting(6, 10);
  ints out(4, 7);
  CHECK_REFUSED("axis 0 of 'out' has extent 4, but the other side, from 'x', has 6", run(0, 0, x, out));
  CHECK_REFUSED("cannot reshape 6 cells of 'x' to 8", run(1, 4, x, out));
  CHECK_REFUSED("a slice reaches index 4 on axis 0 of 'out', of extent 4", run(2, 5, x, out));
  CHECK_REFUSED("index 2 is out of bounds for axis 0 of a view of 'x', of extent 2", run(3, 2, x, out));
  CHECK_REFUSED("an integer is divided by zero", run(4, 0, x, out));
  CHECK_REFUSED("n must be positive", run(5, 0, x, out));
  CHECK_REFUSED("'scratch' has the negative extent -3 on axis 0", run(6, -3, x, out));
  CHECK(out == ints(4, 7));
  CHECK_REFUSED("cannot allocate 1152921504606846976 bytes for 'scratch'", run(6, 1L << 58, x, out));
  CHECK_REFUSED("'scratch' is too large to address", run(6, 1L << 62, x, out));
  run(6, 3, x, out);
  CHECK(out == ints{-1, 0, 7, 7});
  run(1, 3, x, out);
  CHECK(out == ints{-1, 13, 7, 7});
}

ON_EACH_TARGET("what data decides is refused where it runs, on any thread") {
  const thread_count scope(3);
  auto run = sx::compile<led_by_data, Target>();
  for (const int n : {1, 64, 149, 100003}) {
    ints x(n, 3), out(n);
    CHECK_REFUSED("the limit must be positive", run(-1.0, x, out));
    x.back() = 10;
    CHECK_REFUSED("a cell is over the limit" + at_line(data_line + 8), run(9.5, x, out));
    x.back() = 0;
    CHECK_REFUSED("an integer is divided by zero" + at_line(data_line + 9), run(9.5, x, out));
    x.back() = 5;
    CHECK_REFUSED("index " + std::to_string(n) + " is out of bounds for axis 0 of 'x'", run(9.5, x, out));
    x.back() = 3;
    run(9.5, x, out);
    CHECK(out == ints(n, 20));
  }
}

ON_EACH_TARGET("with checks on, an index from data is checked") {
  auto run = sx::compile<permute_by, Target, sx::options{.checked = true}>();
  const ints x = counting(200, 1000);
  for (const int bad : {0, 70, 148}) {
    ints from = counting(149), out(149);
    auto to = table_of(149, [](int i) { return std::int16_t(148 - i); });
    from[bad] = 200;
    CHECK_REFUSED("index 200 is out of bounds for axis 0 of 'x', of extent 200", run(from, to, x, out));
    from[bad] = bad;
    to[bad] = -1;
    CHECK_REFUSED("index -1 is out of bounds for axis 0 of 'out', of extent 149", run(from, to, x, out));
    to[bad] = std::int16_t(148 - bad);
    out = ints(149);
    run(from, to, x, out);
    CHECK(out == table_of(149, [](int i) { return 1148 - i; }));
  }
}

ON_EACH_TARGET("a reference must be bound, writable and large enough") {
  auto run = sx::compile<bound_by_data, Target>();
  ints out(2);
  run(ints{3}, out);
  CHECK(out == ints{9, 0});
  CHECK_REFUSED("the reference 'r' is used before it is bound", run(ints{0}, out));
  CHECK_REFUSED("the reference 'r' is written while it is unbound, or bound to an input", run(ints{1}, out));
  CHECK_REFUSED("index 0 is out of bounds for axis 0 of 'r', of extent 0", run(ints{2}, out));
}
