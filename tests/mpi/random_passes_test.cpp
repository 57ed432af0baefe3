// Random stencils through the passes, which run at run time here, and then on the interpreter of each rank.
#include "random/interpret.hpp"
#include "stencil_problem.hpp"

namespace {

namespace detail = sx::detail;

template <std::copyable... Arguments>
void interpret_on(MPI_Comm grid, const detail::sdfg& g, Arguments... arguments) {
  const detail::sdfg_view view = view_of(g);
  detail::workspace memory;
  detail::grow_to(memory.arrays, g.containers.size());
  detail::post_office office(view, 0, false);
  office.cells = std::make_unique<detail::carrier>();
  detail::group& ranks = office.groups[0];
  ranks.way = detail::transport_for<MPI_Comm>::make<sx::cpu>(nullptr);
  ranks.enter(&grid);
  describe_group(view, memory.arrays.begin(), ranks);
  detail::id next = ranks.container + 1;
  const auto enter = [&](auto argument) {
    while (!g.containers[next].is_argument()) ++next;
    enter_argument(memory.arrays[next++], argument);
  };
  (enter(arguments), ...);
  detail::admission door;
  door.prepare(view);
  door.admit(view, memory.arrays.begin());
  office.open(memory.arrays.begin(), nullptr);
  detail::graph_interpreter(g, memory, nullptr, &office).run();
  office.close();
}

int count_of(const detail::sdfg& g, detail::verdict kind) {
  return int(
      std::count_if(g.notes.begin(), g.notes.end(), [&](const detail::note& made) { return made.kind == kind; }));
}

}  // namespace

TEST_CASE("random stencils equal the serial result, as written and after the passes") {
  const int seeds = seed_count(60);
  int deepened = 0, split = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    detail::sdfg g = prepared_graph([&](sx::graph& graph) { write_stencils(graph, stencil_recipe(seed)); });
    for (const bool is_optimised : {false, true}) {
      CAPTURE(is_optimised);
      if (is_optimised) compiled::run_steps(g);
      stencil_problem problem(seed, seed);
      CHECK(problem.agrees_after([&](auto... arguments) { interpret_on(problem.ranks.all, g, arguments...); }));
    }
    deepened += count_of(g, detail::verdict::deepened);
    split += count_of(g, detail::verdict::split_at_exchange);
  }
  CHECK(deepened >= seeds / 8);
  CHECK(split >= seeds / 8);
}
