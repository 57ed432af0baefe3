// Directed graphs in compressed sparse rows.
#pragma once

#include <random>
#include <vector>

// The edges of v lead to head[first_edge[v]] and on, up to those of v + 1.
struct sparse_graph {
  std::vector<int> first_edge{0}, head;

  int vertices() const { return static_cast<int>(first_edge.size()) - 1; }
  void end_vertex() { first_edge.push_back(static_cast<int>(head.size())); }
};

// A search has few levels, and most vertices are in two of them.
inline sparse_graph random_graph(int vertices, int mean_degree) {
  std::mt19937 engine;
  const auto below = [&](int limit) { return static_cast<int>(engine() % static_cast<unsigned>(limit)); };
  sparse_graph made;
  for (int v = 0; v < vertices; ++v) {
    for (int edges = 1 + below(2 * mean_degree - 1); edges > 0; --edges) made.head.push_back(below(vertices));
    made.end_vertex();
  }
  return made;
}

// A search has many small levels.
inline sparse_graph square_grid(int side) {
  sparse_graph made;
  for (int v = 0; v < side * side; ++v) {
    if (v >= side) made.head.push_back(v - side);
    if (v % side > 0) made.head.push_back(v - 1);
    if (v % side < side - 1) made.head.push_back(v + 1);
    if (v < side * (side - 1)) made.head.push_back(v + side);
    made.end_vertex();
  }
  return made;
}
