// What the formats show. tests/formats gives them to their real readers.
#include <sdfgxx/inspect.hpp>

#include "language/harness.hpp"
#include "random/interpret.hpp"

namespace {

namespace show = sx::detail::show;

template <int Factor>
constexpr void scaled_steps(sx::graph& g) {
  const auto N = g.symbol("N");
  const auto x = g.input<float>("x", N + 1), y = g.output<float>("y", N);
  const auto steps = g.transient<float>("steps", N);
  g.map(N, [&](sx::index i) { steps(i) = x(i + 1) - x(i); }).named("difference");
  g.map(N, [&](sx::index i) { y(i) = Factor * steps(i); });
}

constexpr auto program = scaled_steps<3>;

bool has(const std::string& text, const std::string& words) { return text.find(words) != std::string::npos; }

}  // namespace

TEST_CASE("the source has the fused loop, and for a GPU a kernel between copies") {
  const std::string cpu = sx::to_source<program>(), gpu = sx::to_source<program, sx::cuda>();
  CHECK(has(cpu, "void scaled_steps(array<const float, 1> x, array<float, 1> y) {"));
  CHECK(has(cpu, "// Kernel 1: difference, writing y (formats_test.cpp:"));
  CHECK(has(cpu, "for (int64_t i = 0; i < N; ++i) {  // across threads; in vectors"));
  CHECK(has(cpu, "y(i) = 3.0f * (x(i + 1) - x(i));"));
  CHECK(has(gpu, "__global__ void kernel_1("));
  CHECK(has(gpu, "machine::copy_to_device(x);\n  machine::launch(kernel_1, x, y, N);\n  machine::copy_to_host(y);"));
}

TEST_CASE("a picture has states, scopes, tasklets and memlets, after the passes that the options allow") {
  const std::string written = sx::to_dot<program, sx::cpu, sx::options{.optimize = false}>();
  for (const char* words :
       {"state 1", "difference: map i &#60; N", "steps(i) = x(i + 1) - x(i);", "x[i:i+2]", "x[0:N+1]"})
    CHECK_MESSAGE(has(written, words), words);
  CHECK_FALSE(has(sx::to_dot<program>(), "steps["));
}

TEST_CASE("the page has both graphs, the reasons and the source") {
  const std::string page = sx::to_html<program>();
  for (const char* words : {"kernels 2 → <b>1</b>", "steps[i]", "is fused into", "y(i) = Factor * steps(i);"})
    CHECK_MESSAGE(has(page, words), words);
  CHECK(has(sx::to_sdfg<program>(), "\"name\":\"scaled_steps\""));
}

TEST_CASE("every format shows messages") {
  sx::detail::sdfg g = prepared_graph([](sx::graph& graph) {
    const auto N = graph.symbol("N");
    auto grid = graph.cartesian<1>("grid");
    const auto u = graph.inout<double>("u", N + 2), total = graph.output<double>("total", 1);
    grid.distribute(u, 1);
    graph.loop(9, [&](sx::index) { u.slice({1, N + 1}) = u.slice({0, N}) + u.slice({2, N + 2}); });
    grid.allreduce(total, u.slice({1, 2}), sx::plus);
  });
  CHECK(has(show::dace::exporter(g).write(""), "grid.start_allreduce(&total, u)"));
  compiled::run_steps(g);
  for (const std::string& text : {show::source_of<false>(g, ""), show::dot_of(g, "")})
    CHECK((has(text, "grid.start_exchange(") && has(text, "grid.wait(")));
}

TEST_CASE("a page says so if the source cannot be read") {
  sx::detail::sdfg g = valid_graph(program);
  for (sx::detail::statement& s : g.statements) s.where.file = "/dev/zero";
  CHECK(has(show::page_writer().write({"", "", "", "", g, g}), "It cannot be read"));
}

TEST_CASE("text grows with the graph, though a formula uses each of its parts twice") {
  const sx::detail::sdfg g = prepared_graph([](sx::graph& graph) {
    const auto x = graph.inout<double>("x");
    sx::value<double> value = x();
    for (int i = 0; i < 3000; ++i) value = value * value - 1;
    x() = value;
  });
  CHECK(show::source_of<false>(g, "").size() < 200'000);
  CHECK(show::dace::exporter(g).write("").size() < 200'000);
  CHECK(show::dot_of(g, "").size() < 5'000);
}

TEST_CASE("bytes that are no letters are spelled out") {
  CHECK(show::printable("é\n\x7f\xc0\x80\xed\xa0\x80\xe2\x82") == R"(é\x0a\x7f\xc0\x80\xed\xa0\x80\xe2\x82)");
  CHECK(show::shortened("ééééé", 4) == "ééé…");
  CHECK(show::identifier_for("2 __a*/") == "v2_a_");
}
