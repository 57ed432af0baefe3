// The statements of a random program. None races, and all stay in bounds at all sizes.
#pragma once

#include <algorithm>

#include "formulas.hpp"

template <exact_number T>
class statement_writer : protected formula_writer<T> {
 protected:
  using base = formula_writer<T>;
  using base::bounded, base::condition, base::extent, base::fields, base::formula, base::g, base::roll;
  using base::some_field;
  using typename base::value;

  constexpr statement_writer(sx::graph& graph, int seed) : base(graph, seed) {}

  static constexpr shape widest{{widest_margin, widest_margin}};

  struct sums {
    sx::array<T, 1> by_row, by_column;
    sx::array<T, 0> total;
  };

  constexpr void add(sx::array<T, 2> cells, shape size, bool is_transposed, bool is_writable) {
    fields.push_back({cells, size, is_transposed, storages_++, is_writable});
  }

  constexpr const field<T>& writable_field() {
    for (;;)
      if (const field<T>& found = some_field(); found.is_writable) return found;
  }

  // Often the same, so that ranges match.
  constexpr shape within(shape size) {
    if (!roll.one_in(2)) return size;
    for (int& margin : size.margin) margin -= roll.below(margin < 3 ? margin : 3);
    return size;
  }

  // The same iterations, spelled in one of several ways.
  template <std::invocable<point> Body>
  constexpr void for_each_point(shape size, int written, const Body& body) {
    const sx::index rows = extent(size, 0), columns = extent(size, 1);
    const auto visit = [&](sx::index y, sx::index x) { body(point{size, y, x, written}); };
    const auto row = [&](sx::index y) { g.map(columns, [&](sx::index x) { visit(y, x); }); };
    switch (roll.below(14)) {
      case 0: return void(g.map(columns, rows, [&](sx::index x, sx::index y) { visit(y, x); }));
      case 1: return void(g.map(rows, row));
      case 2: return g.loop(rows, row);
      case 3: return void(g.map(rows, {columns - 1, -1, -1}, visit));
      case 4: return void(g.map({1, rows + 1}, {2, columns + 2}, [&](auto y, auto x) { visit(y - 1, x - 2); }));
      case 5: return void(g.map(rows, columns, visit).tile(3, 10));
      case 6:
      case 7: return void(g.map(rows, columns, visit).schedule(sx::schedule::multicore));
      default: return void(g.map(rows, columns, visit));
    }
  }

  template <std::invocable Body>
  constexpr void maybe_guarded(const point& p, const Body& body) {
    roll.one_in(4) ? g.if_(condition(p), body) : body();
  }

  constexpr void produce(shape size) {
    const bool is_transposed = roll.one_in(6);
    auto cells = g.template transient<T>("t", extent(size, is_transposed ? 1 : 0), extent(size, is_transposed ? 0 : 1));
    if (roll.one_in(8)) cells.layout(sx::layout::column_major);
    const field<T> made{cells, size, is_transposed, -1, true};
    for_each_point(size, -1, [&](const point& p) {
      const auto store = [&] { made.at(p.y, p.x) = formula(p); };
      roll.one_in(8) ? g.if_(condition(p), store, store) : store();
    });
    add(cells, size, is_transposed, true);
  }

  constexpr void overwrite(const field<T>& to) {
    const shape size = within(roll.one_in(2) ? to.size : smaller_of(to.size, fields.back().size));
    const int down = roll.between(0, to.size.margin[0] - size.margin[0]);
    const int right = roll.between(0, to.size.margin[1] - size.margin[1]);
    for_each_point(size, to.storage, [&](const point& p) {
      maybe_guarded(p, [&] {
        const value fresh = formula(p);
        const value old = roll.one_in(3) ? value(to.at(p.y + down, p.x + right)) : fresh;
        to.at(p.y + down, p.x + right) = bounded(sx::cast<T>(fresh + old + 1));
      });
    });
  }

  static constexpr shape smaller_of(shape a, shape b) {
    return {{std::min(a.margin[0], b.margin[0]), std::min(a.margin[1], b.margin[1])}};
  }

  // Untransposed, whatever the field is.
  constexpr sx::array<T, 2> part_of(const field<T>& whole, shape size) {
    const int down = roll.between(0, whole.size.margin[0] - size.margin[0]);
    const int right = roll.between(0, whole.size.margin[1] - size.margin[1]);
    const sx::index bottom = extent(size, 0) + down, end = extent(size, 1) + right;
    const auto upright = whole.is_transposed ? sx::transpose(whole.cells) : whole.cells;
    if (roll.one_in(4)) return upright.slice({down, bottom}, {end - 1, right - 1, -1});
    return upright.slice({down, bottom}, {right, end});
  }

  constexpr void add_view(const field<T>& whole) {
    const shape size = within(whole.size);
    fields.push_back({part_of(whole, size), size, false, whole.storage, whole.is_writable});
  }

  // The two sides may overlap.
  constexpr void copy_or_fill(const field<T>& to) {
    if (roll.one_in(3)) {
      produce(widest);
      base::field_at(3).cells = part_of(fields.back(), widest);
      return fields.pop_back();
    }
    const field<T>& from = some_field();
    const shape size = within(smaller_of(to.size, from.size));
    auto target = part_of(to, size);
    if (roll.one_in(4)) {
      target = static_cast<T>(roll.below(5));
    } else {
      target = part_of(from, size);
    }
  }

  constexpr void reduce(const sums& all) {
    const int target = roll.below(5);
    const bool is_max = roll.one_in(4);
    for_each_point(within(fields.back().size), -1, [&](const point& p) {
      maybe_guarded(p, [&] {
        const value term = formula(p);
        const auto add_to = [&](decltype(all.total())&& cell) {
          is_max ? void(std::move(cell).accumulate(term, sx::max)) : void(std::move(cell) += term);
        };
        if (target == 0 || target == 4) add_to(all.total());
        if (target == 1 || target == 4) add_to(all.by_row(p.y));
        if (target == 2) add_to(all.by_column(p.x));
        if (target == 3) add_to(all.by_column(base::picked(p, all.by_column.extent(0))));
      });
    });
    if (roll.one_in(2)) return;
    const field<T>& to = writable_field();
    for_each_point(to.size, to.storage, [&](const point& p) {
      to.at(p.y, p.x) = bounded(target == 0 ? value(all.total()) : value(all.by_row(p.y)));
    });
  }

  // Neighbouring iterations collide.
  constexpr void scatter(const field<T>& to) {
    const shape size = within(to.size);
    const int down = to.size.margin[0] - size.margin[0], right = to.size.margin[1] - size.margin[1];
    for_each_point(size, to.storage, [&](const point& p) {
      const value term = formula(p);
      to.at(p.y, p.x) += term;
      to.at(p.y + down, p.x + right) += term;
    });
  }

  // A recurrence, which must stay in order.
  constexpr void sweep(const field<T>& to) {
    const sx::index rows = extent(to.size, 0), columns = extent(to.size, 1);
    const auto carry = [&](const sx::index& y, const sx::index& x, const value& before) {
      to.at(y, x) = bounded(sx::cast<T>(before + formula(point{to.size, y, x, to.storage})));
    };
    if (roll.one_in(2)) {
      g.map(columns, [&](sx::index x) {
        const value first = to.at(0, x);
        sx::variable<T> before = g.template local<T>(first);
        g.loop({1, rows}, [&](sx::index y) {
          carry(y, x, sx::cast<T>(before + first));
          before = to.at(y, x);
        });
        to.at(0, x) = bounded(sx::cast<T>(before - first));
      });
    } else if (roll.one_in(2)) {
      g.loop({1, rows}, [&](auto y) { g.map(columns, [&](auto x) { carry(y, x, to.at(y - 1, x)); }); });
    } else {
      g.map(rows, [&](auto y) { g.loop({1, columns}, [&](auto x) { carry(y, x, to.at(y, x - 1)); }); });
    }
  }

  constexpr void through_row_buffer(const field<T>& to) {
    const sx::index columns = extent(to.size, 1);
    const int reach = roll.below(3);
    g.map(extent(to.size, 0), [&](sx::index y) {
      auto row = g.template transient<T>("row", columns);
      g.map(columns,
            [&](sx::index x) { row(x) = bounded(sx::cast<T>(to.at(y, x) + formula({to.size, y, x, to.storage}))); });
      g.map(columns - reach, [&](sx::index x) { to.at(y, x) = bounded(sx::cast<T>(row(x) + row(x + reach))); });
    });
  }

  // A reduction of each row or column, then a map that uses it, as in a softmax.
  constexpr void through_line(const field<T>& to) {
    const int axis = roll.below(2);
    auto line = g.template transient<T>("line", extent(to.size, axis));
    line = static_cast<T>(1);
    for_each_point(to.size, -1, [&](const point& p) { line(axis == 0 ? p.y : p.x) += formula(p); });
    for_each_point(to.size, to.storage, [&](const point& p) {
      const value term = formula(p);
      to.at(p.y, p.x) = bounded(sx::cast<T>(term - line(axis == 0 ? p.y : p.x)));
    });
  }

  // A triangle, a chequerboard, or as much of each row as data says.
  constexpr void overwrite_part(const field<T>& to) {
    const sx::index columns = extent(to.size, 1);
    const int kind = roll.below(3);
    g.map(extent(to.size, 0), [&](sx::index y) {
      const auto store = [&](sx::index x) { to.at(y, x) = formula(point{to.size, y, x, to.storage}); };
      if (kind == 0) g.map({y, columns}, store);
      if (kind == 1) g.map({y % 2, columns, 2}, store);
      if (kind == 2) g.map(base::picked(point{to.size, y, 0}, columns), store);
    });
  }

 private:
  int storages_ = 0;
};
