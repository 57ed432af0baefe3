// A stable merge sort. Including <algorithm> would slow every program's build.
#pragma once

#include "sdfgxx/support/callable.hpp"
#include "sdfgxx/support/list.hpp"

namespace sdfgxx::detail {

template <class T, callable<const T&, const T&> Precedes>
  requires std::is_trivially_copyable_v<T>
constexpr void sort(list<T>& items, const Precedes& precedes) {
  const int size = items.size();
  for (int width = 1; width < size; width *= 2)
    for (int start = 0, middle = width; middle < size; start += 2 * width, middle += 2 * width) {
      if (!precedes(items[middle], items[middle - 1])) continue;
      const list<T> left(items.begin() + start, width);
      const int end = middle + width < size ? middle + width : size;
      for (int to = start, from = 0, right = middle; from < width; ++to)
        items[to] = right < end && precedes(items[right], left[from]) ? items[right++] : left[from++];
    }
}

}  // namespace sdfgxx::detail
