// What the code that sx::to_source prints would need to run, on one thread. It follows DaCe's prelude in a file.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <utility>
#include <vector>

namespace printed {

using extents = std::vector<std::int64_t>;

template <class T, int Rank>
  requires std::is_object_v<T>
struct array {
  std::shared_ptr<void> home;
  T* cells = nullptr;
  extents sizes, strides;
  int allows = 0;

  array() = default;

  explicit array(const extents& shape) : sizes(shape), strides(shape), allows(std::is_const_v<T> ? 1 : 2) {
    std::int64_t count = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; count *= shape[axis]) strides[axis] = count;
    const auto made = std::make_shared<std::remove_const_t<T>[]>(static_cast<std::size_t>(count));
    home = made;
    cells = made.get();
  }

  array(std::initializer_list<T> table) : array(extents{std::ssize(table)}) {
    std::copy(table.begin(), table.end(), static_cast<std::remove_const_t<T>*>(home.get()));
  }

  array(const extents& shape, const char* file) : array(shape) {
    std::ifstream(file, std::ios::binary).read(static_cast<char*>(home.get()), bytes());
  }

  void save(const char* file) const {
    std::ofstream(file, std::ios::binary).write(static_cast<char*>(home.get()), bytes());
  }

  std::int64_t bytes() const { return std::int64_t{sizeof(T)} * (Rank == 0 ? 1 : sizes[0] * strides[0]); }
  std::int64_t extent(std::size_t axis) const { return sizes[axis]; }
  int binding() const { return allows; }

  T& operator()(std::integral auto... index) const {
    std::int64_t offset = 0;
    [[maybe_unused]] std::size_t axis = 0;
    ((offset += static_cast<std::int64_t>(index) * strides[axis++]), ...);
    return cells[offset];
  }
};

// It converts to the reference that it is assigned to.
template <std::copyable Source, std::copy_constructible Cell>
struct view_of {
  Source source;
  extents sizes;
  Cell cell;

  view_of(const Source& from, extents shape, const Cell& at) : source(from), sizes(std::move(shape)), cell(at) {}

  template <std::destructible T, int Rank>
  operator array<T, Rank>() const {
    const auto after_step = [&](std::size_t axis) {
      std::array<std::int64_t, std::size_t{Rank}> at{};
      if (axis < at.size()) at[axis] = 1;
      return const_cast<T*>(std::apply(cell, at));
    };
    array<T, Rank> made;
    made.cells = after_step(Rank);
    made.sizes = sizes;
    made.allows = source.allows;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) made.strides.push_back(after_step(axis) - made.cells);
    return made;
  }
};

inline void require(bool holds, const char* /*message*/) {
  if (!holds) std::abort();
}

using std::swap;

namespace machine {

inline std::int64_t threads() { return 3; }
inline std::int64_t near_cache() { return 1 << 12; }
inline std::int64_t far_cache() { return 1 << 14; }

void copy_to_device(const auto& /*cells*/) {}
void copy_to_host(const auto& /*cells*/) {}
void launch(const auto& kernel, auto&&... arguments) { kernel(arguments...); }

auto over_threads(std::integral auto... counts) {
  std::vector<std::array<std::int64_t, sizeof...(counts)>> points(1);
  std::size_t axis = 0;
  for (const std::int64_t count : {std::int64_t{counts}...}) {
    for (auto point : std::exchange(points, {}))
      for (; point[axis] < count; ++point[axis]) points.push_back(point);
    ++axis;
  }
  return points;
}

inline const auto over_teams = [](auto... counts) { return over_threads(counts...); };
inline const auto over_warps = over_teams, over_blocks = over_teams;
inline const auto over_threads_of_team = over_teams, over_parts_of_team = over_teams;

}  // namespace machine
}  // namespace printed
