// Breadth-first search on a million vertices, against a frontier loop in OpenMP.
#include <algorithm>
#include <array>
#include <utility>

#include "breadth_first_program.hpp"
#include "comparison.hpp"
#include "sparse_graph.hpp"

namespace {

// One thread's part of the next frontier.
class found_vertices {
 public:
  found_vertices(int* frontier, int& size) : frontier_(frontier), size_(size) {}

  void push(int v) {
    if (held_ == std::ssize(own_)) flush();
    own_[static_cast<std::size_t>(held_++)] = v;
  }

  void flush() {
    std::copy_n(own_.data(), held_, frontier_ + __atomic_fetch_add(&size_, held_, __ATOMIC_RELAXED));
    held_ = 0;
  }

 private:
  int* frontier_;
  int& size_;
  int held_ = 0;
  std::array<int, 2048> own_;
};

// It looks before it tries the costly exchange.
bool claims(int& level, int depth) {
  int expected = unreached;
  return __atomic_load_n(&level, __ATOMIC_RELAXED) == unreached &&
         __atomic_compare_exchange_n(&level, &expected, depth, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

template <auto MakeGraph>
class search_problem {
 public:
  void run_sdfgxx() { run_(graph_.first_edge, graph_.head, 0, level_); }

  void run_plain() {
    const int *const first_edge = graph_.first_edge.data(), *const head = graph_.head.data();
    int *const level = plain_level_.data(), *frontier = frontier_.data(), *next = next_.data();
    const int vertices = graph_.vertices();
#pragma omp parallel for
    for (int v = 0; v < vertices; ++v) level[v] = unreached;
    level[0] = frontier[0] = 0;
    for (int depth = 1, size = 1; size > 0; ++depth, std::swap(frontier, next)) {
      int next_size = 0;
#pragma omp parallel
      {
        found_vertices found(next, next_size);
#pragma omp for schedule(dynamic, 256) nowait
        for (int i = 0; i < size; ++i)
          for (int e = first_edge[frontier[i]], end = first_edge[frontier[i] + 1]; e < end; ++e)
            if (claims(level[head[e]], depth)) found.push(head[e]);
        found.flush();
      }
      size = next_size;
    }
  }

  bool results_agree() const { return level_ == plain_level_; }

 private:
  sparse_graph graph_ = MakeGraph();
  std::vector<int> level_ = std::vector<int>(graph_.first_edge.size() - 1), plain_level_ = level_;
  std::vector<int> frontier_ = level_, next_ = level_;
  sx::executable<breadth_first> run_;
};

sparse_graph random_million() { return random_graph(1'000'000, 8); }
sparse_graph grid_of_a_million() { return square_grid(1000); }

const bool registered = compare<search_problem<random_million>>("search_random", {.must = 1}) &&
                        compare<search_problem<grid_of_a_million>>("search_grid", {.must = 1});

}  // namespace
