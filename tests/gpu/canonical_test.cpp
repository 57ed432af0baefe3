// A GPU's graph has one form, whichever side of an assignment the compiler evaluated first, and means what it did.
#include <doctest/doctest.h>

#include <optional>

#include "assignments.hpp"
#include "random/interpret.hpp"

namespace {

namespace detail = sx::detail;

auto assignments(int seed, bool is_left_first, bool is_hard) {
  return [=](sx::graph& g) { assignment_writer(g, seed, is_left_first, is_hard).write(); };
}

// All of a graph that a plan can depend on.
std::vector<std::int64_t> numbers_of(const detail::sdfg& g) {
  std::vector<std::int64_t> all;
  const auto add = [&](auto... numbers) { (all.push_back(static_cast<std::int64_t>(numbers)), ...); };
  for (const detail::node& n : g.nodes) add(n.kind, n.type, n.a, n.b, n.c, n.immediate);
  for (const detail::statement& s : g.statements)
    add(s.kind, s.container, s.index, s.value, s.combine, s.result, s.other, s.next, s.body, s.otherwise, s.axis);
  for (const detail::container& c : g.containers) add(c.kind, c.extents);
  return all;
}

std::optional<assignment_arguments> outcome_of(const detail::sdfg& g, const assignment_arguments& arguments) try {
  return interpret(g, arguments);
} catch (const sx::error& refusal) {
  // The interpreter's own words: on a device, no check would have stopped this read.
  REQUIRE_MESSAGE(std::string(refusal.what()).find("out of bounds: axis") == std::string::npos, refusal.what());
  return std::nullopt;
}

}  // namespace

TEST_CASE("either side of an assignment may be evaluated first") {
  for (int seed = 1; seed <= seed_count(200); ++seed) {
    CAPTURE(seed);
    const auto left_first = assignments(seed, true, false), right_first = assignments(seed, false, false);
    REQUIRE(numbers_of(valid_graph(left_first)) != numbers_of(valid_graph(right_first)));
    REQUIRE(numbers_of(prepared_for_gpu(left_first)) == numbers_of(prepared_for_gpu(right_first)));
  }
}

TEST_CASE("the canonical form gives the same results, and refuses the same calls") {
  int refused = 0;
  for (int seed = 1; seed <= seed_count(400); ++seed) {
    CAPTURE(seed);
    const auto program = assignments(seed, seed % 2 == 0, true);
    detail::sdfg as_written = valid_graph(program);
    prepare(as_written, true);
    const assignment_arguments arguments(seed, seed % 3 != 0);
    const auto expected = outcome_of(as_written, arguments);
    REQUIRE(outcome_of(prepared_for_gpu(program, true), arguments) == expected);
    refused += expected.has_value() ? 0 : 1;
  }
  CHECK(refused > seed_count(400) / 10);
  CHECK(refused < seed_count(400) * 2 / 3);
}

TEST_CASE("a check stays behind a requirement, and behind a store that the caller can see") {
  const detail::sdfg g = prepared_for_gpu([](sx::graph& graph) {
    auto x = graph.inout<int>("x", 3);
    const sx::value<int> first = x(0), second = x(1);
    graph.require(first != 0, "the first must not be zero");
    x(2) = 100 / first;
    x(0) = 100 / second;
  });
  std::string order;
  for (const detail::id s : g.members(g.body)) {
    if (g.at(s).kind == detail::act::store) order += 's';
    if (g.at(s).kind == detail::act::check) order += g.at(s).about == detail::demand::requirement ? 'r' : 'c';
  }
  CHECK(order.ends_with("scs"));
  CHECK(order.starts_with('r'));
}
