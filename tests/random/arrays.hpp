// Random statements on whole arrays. Their two sides may overlap.
#pragma once

#include "statements.hpp"

template <exact_number T>
class array_writer : protected statement_writer<T> {
 protected:
  using base = statement_writer<T>;
  using base::extent, base::fields, base::g, base::part_of, base::roll;
  using base::some_field, base::within;
  using typename base::sums;
  using matrix = sx::array<T, 2>;

  constexpr array_writer(sx::graph& graph, int seed) : base(graph, seed) {}

  template <class U, int Rank>
  static constexpr sx::array<T, Rank> all_bounded(const sx::array<U, Rank>& x) {
    if constexpr (std::floating_point<T>) return sx::cast<T>(sx::clamp(x, -9, 9));
    return sx::cast<T>(x);
  }

  // Part of a field that is large enough, which the inputs always are.
  constexpr matrix some_part(shape size, int other_than_storage = -1) {
    for (int tries = 0; tries < 4; ++tries) {
      const field<T>& from = some_field(other_than_storage);
      if (from.size.margin[0] >= size.margin[0] && from.size.margin[1] >= size.margin[1]) return part_of(from, size);
    }
    return part_of(base::field_at(roll.below(2)), size);
  }

  constexpr matrix expression(shape size, int depth, int other_than_storage = -1) {
    if (depth == 0) return some_part(size, other_than_storage);
    const matrix left = expression(size, depth - 1, other_than_storage);
    const matrix right = expression(size, roll.below(depth), other_than_storage);
    switch (roll.below(7)) {
      case 0: return all_bounded(left - right[0]);
      case 1: return all_bounded(sx::max(left, sx::expand<1>(sx::at<1>(right, 0))));
      case 2: return all_bounded(sx::select(is_below_diagonal(size), left, right));
      case 3: return all_bounded(left + right(0, 0));
      case 4: return all_bounded(left - sx::amax<1>(right, sx::keepdims));
      case 5:
        return all_bounded(sx::elementwise([](auto a, auto b) { return sx::select(a < b, a + 1, b); }, left, right));
      default: return all_bounded(2 * left + right);
    }
  }

  constexpr void assign_expression(const field<T>& to) {
    const shape size = within(to.size);
    const matrix target = part_of(to, size);
    const matrix source = expression(size, roll.between(1, 2));
    switch (roll.below(4)) {
      case 0: return target += source;
      case 1: return void(target = all_bounded(target - source));
      default: return void(target = source);
    }
  }

  constexpr void reduce_axis(const sums& all) {
    const shape size = within(fields.back().size);
    const matrix terms = expression(size, roll.below(2));
    const auto by_row = all.by_row.slice({0, extent(size, 0)}), by_column = all.by_column.slice({0, extent(size, 1)});
    switch (roll.below(7)) {
      case 0: return void(by_row = sx::sum<1>(terms));
      case 1: return by_column += sx::sum<0>(terms);
      case 2: return void(by_row = sx::argmax<-1>(terms));
      case 3: return void(by_column = sx::argmin<0>(terms) + sx::any<0>(terms > 3));
      case 4: return void(by_column = sx::reduce<0>(terms, T{1}, [](auto a, auto b) { return sx::max(a, b); }));
      case 5: return void(all.total = sx::amin(terms));
      default: return all.total -= sx::sum(terms);
    }
  }

  constexpr void scan_axis(const field<T>& to) {
    const shape size = within(to.size);
    const matrix target = part_of(to, size);
    const matrix terms = expression(size, roll.below(2));
    switch (roll.below(3)) {
      case 0: return void(target = all_bounded(sx::scan<0>(terms, sx::plus)));
      case 1: return void(target = all_bounded(sx::scan<1>(terms, sx::plus)));
      default: return void(target = sx::scan<1>(terms, sx::max));
    }
  }

  // Each keeps the shape.
  constexpr void rearrange(const field<T>& to) {
    const shape size = within(to.size);
    const matrix target = part_of(to, size);
    const matrix source = expression(size, roll.below(2));
    const sx::index rows = extent(size, 0), columns = extent(size, 1);
    const auto image = sx::reshape(source, 1, 1, rows, columns);
    switch (roll.below(5)) {
      case 0: return void(target = sx::pad<1>(source, 1, -1, T{3}));
      case 1: return void(target = sx::concat<0>(source.slice({1, rows}), sx::expand<0>(source[0])));
      case 2: return void(target = sx::gather<1>(source, -1 - sx::iota(columns) / 2));
      case 3: return void(target = sx::max_pool(image, {.window = 3, .stride = 1, .padding = 1})[0][0]);
      default:
        const auto weights = g.template constant<T>("weights", {1, 2, 0, 3, 1, 1});
        const auto channels = sx::conv(image, sx::reshape(weights, 2, 1, 1, 3), {.padding = {0, 1}})[0];
        target = all_bounded(channels[0] - channels[1]);
    }
  }

 private:
  constexpr sx::array<bool, 2> is_below_diagonal(shape size) {
    const auto y = sx::expand<1>(sx::iota(extent(size, 0)));
    return sx::iota(extent(size, 1)) <= y;
  }
};
