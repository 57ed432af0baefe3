// What g.map returns. Hints change the plan, never the result.
#pragma once

#include <concepts>

#include "sdfgxx/frontend/value.hpp"

namespace sdfgxx {

class map_hints {
  // It stands first, since clang instantiates a member template in time only if its callers come after it.
  template <std::invocable<detail::hints&, int> Change>
  constexpr map_hints each(const Change& change) const {
    detail::id s = map_;
    for (int position = 0; position < ranges_; ++position, s = owner_->g.at(s).body)
      change(owner_->g.at(s).hint, position);
    return *this;
  }

 public:
  constexpr map_hints named(const char* name) const {
    const detail::id text = owner_->g.add_text(name);
    return each([&](detail::hints& hint, int) { hint.name = text; });
  }

  // One size per range, from the first. Ranges beyond the last size stay whole.
  template <std::integral... Sizes>
  constexpr map_hints tile(Sizes... sizes) const {
    if (sizeof...(Sizes) > unsigned(ranges_) || ((sizes <= 0 || detail::int64_t(sizes) > INT32_MAX) || ...)) fail();
    const int padded[] = {static_cast<int>(sizes)..., 0, 0, 0, 0, 0, 0};
    return each([&](detail::hints& hint, int position) { hint.tile = padded[position]; });
  }

  constexpr map_hints schedule(sdfgxx::schedule kind) const {
    return each([&](detail::hints& hint, int) { hint.schedule = kind; });
  }

  // Computes this map's values inside the first `depth` ranges of the consumer, whatever that costs.
  constexpr map_hints compute_at(const map_hints& consumer, int depth) const {
    if (depth < 0 || depth > consumer.ranges_) fail();
    return each([&](detail::hints& hint, int) {
      hint.depth = depth;
      hint.recompute = depth == consumer.ranges_;
    });
  }

  constexpr map_hints no_fusion() const {
    return each([](detail::hints& hint, int) { hint.no_fusion = true; });
  }

 private:
  friend detail::inside;

  constexpr map_hints(detail::tracer* owner, detail::id map, int ranges) : owner_(owner), map_(map), ranges_(ranges) {}

  constexpr void fail() const {
    owner_->last_place = owner_->g.at(map_).where;
    owner_->fail(detail::fault::misplaced_hint);
  }

  detail::tracer* owner_;
  detail::id map_;
  int ranges_;
};

}  // namespace sdfgxx
