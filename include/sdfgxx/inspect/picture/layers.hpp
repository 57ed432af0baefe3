// Lays out the nodes of one box in layers from top to bottom, with few crossings and short links.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail::show {

struct spot {
  int layer = 0, width = 0, height = 0;
  double x = 0;                               // Of its middle.
  std::vector<std::size_t> above{}, below{};  // Its neighbours in the layers next to it.
};

class layered_layout {
 public:
  std::vector<spot> spots;
  std::vector<int> tops;  // Of each layer, and last the bottom of all.
  int width = 0;

  static constexpr int gap = 14;

  SDFGXX_COLD std::size_t add(int layer, int spot_width, int height) {
    spots.push_back({layer, spot_width, height});
    layers_.resize(std::max(layers_.size(), static_cast<std::size_t>(layer) + 1));
    layers_[static_cast<std::size_t>(layer)].push_back(spots.size() - 1);
    return spots.size() - 1;
  }

  SDFGXX_COLD void link(std::size_t upper, std::size_t lower) {
    spots[upper].below.push_back(lower);
    spots[lower].above.push_back(upper);
  }

  int top_of(const spot& own) const { return tops[static_cast<std::size_t>(own.layer)]; }
  int bottom_of(const spot& own) const { return tops[static_cast<std::size_t>(own.layer) + 1] - gap; }

  SDFGXX_COLD void arrange() {
    for (auto& layer : layers_) pull(layer, false, false);
    for (int round = 0; round < 8; ++round) {
      for (auto& layer : layers_) pull(layer, true, round < 4);
      for (auto layer = layers_.rbegin(); round < 7 && layer != layers_.rend(); ++layer) pull(*layer, false, round < 4);
    }
    double left = spots.empty() ? 0 : spots[0].x, right = left;
    for (const spot& own : spots) {
      left = std::min(left, own.x - own.width / 2.0);
      right = std::max(right, own.x + own.width / 2.0);
    }
    for (spot& own : spots) own.x -= left;
    width = static_cast<int>(right - left);
    tops = {0};
    for (const auto& layer : layers_) {
      int height = 0;
      for (const std::size_t i : layer) height = std::max(height, spots[i].height);
      tops.push_back(tops.back() + height + (layer.empty() ? 0 : gap));
    }
  }

 private:
  // Spots that would overlap stand shoulder to shoulder, where they want to be on average.
  struct huddle {
    double wishes = 0;
    int count = 0;

    double x() const { return wishes / count; }
  };

  // Moves each spot towards its neighbours on one side.
  SDFGXX_COLD void pull(std::vector<std::size_t>& layer, bool upwards, bool may_reorder) {
    for (const std::size_t i : layer) {
      const std::vector<std::size_t>& neighbours = upwards ? spots[i].above : spots[i].below;
      if (!neighbours.empty()) spots[i].x = 0;
      for (const std::size_t other : neighbours) spots[i].x += spots[other].x / static_cast<double>(neighbours.size());
    }
    for (std::size_t i = 1; may_reorder && i < layer.size(); ++i)
      for (std::size_t j = i; j > 0 && spots[layer[j]].x < spots[layer[j - 1]].x; --j)
        std::swap(layer[j], layer[j - 1]);
    std::vector<huddle> huddles;
    std::vector<double> offsets;
    double taken = 0;
    for (const std::size_t i : layer) {
      offsets.push_back(taken + spots[i].width / 2.0);
      taken += spots[i].width + gap;
      huddle own{spots[i].x - offsets.back(), 1};
      for (; !huddles.empty() && huddles.back().x() > own.x(); huddles.pop_back())
        own = {own.wishes + huddles.back().wishes, own.count + huddles.back().count};
      huddles.push_back(own);
    }
    std::size_t next = 0;
    for (const huddle& own : huddles)
      for (int i = 0; i < own.count; ++i, ++next) spots[layer[next]].x = own.x() + offsets[next];
  }

  std::vector<std::vector<std::size_t>> layers_;
};

}  // namespace sdfgxx::detail::show
