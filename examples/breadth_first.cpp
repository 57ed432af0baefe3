// Searches a random graph, prints how many vertices each level has, and checks the levels against a plain queue's.
#include <algorithm>
#include <cstdio>

#include "breadth_first_program.hpp"
#include "sparse_graph.hpp"

namespace {

std::vector<int> levels_by_queue(const sparse_graph& graph, int source) {
  const int *const first_edge = graph.first_edge.data(), *const head = graph.head.data();
  std::vector<int> levels(graph.first_edge.size() - 1, unreached), queue{source};
  int* const level = levels.data();
  level[source] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next)
    for (int v = queue[next], e = first_edge[v]; e < first_edge[v + 1]; ++e) {
      if (level[head[e]] != unreached) continue;
      level[head[e]] = level[v] + 1;
      queue.push_back(head[e]);
    }
  return levels;
}

}  // namespace

int main() {
  const sparse_graph graph = random_graph(200'000, 5);
  std::vector<int> level(graph.first_edge.size() - 1);
  sx::run<breadth_first>(graph.first_edge, graph.head, 0, level);

  for (int depth = 0; const auto found = std::ranges::count(level, depth); ++depth)
    std::printf("Level %2d: %6td vertices\n", depth, found);
  std::printf("Unreached: %5td\n", std::ranges::count(level, unreached));

  const bool agree = level == levels_by_queue(graph, 0);
  std::puts(agree ? "Every level agrees." : "FAILED: a level differs from the plain queue's.");
  return agree ? 0 : 1;
}
