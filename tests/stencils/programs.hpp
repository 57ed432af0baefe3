// Writes a random program of time loops and chains of stencils. It runs at compile time too.
#pragma once

#include <vector>

#include "sweeps.hpp"

// The arguments are three fields, a field of coefficients, a series in time, a record, a total and a count of steps.
template <std::unsigned_integral T, int Rank>
class stencil_writer : sweep_writer<T, Rank> {
  using base = sweep_writer<T, Rank>;
  using base::at, base::g, base::neighbours, base::point_of, base::roll, base::sides, base::some_edge, base::sweep;
  using typename base::field, typename base::point, typename base::value;

 public:
  constexpr stencil_writer(sx::graph& graph, int seed) : base(graph, seed) {}

  constexpr void write_chain() { chain(fields_[0], roll.one_in(4) ? fields_[1] : coefficients_, true); }

  constexpr void write_time_loop() {
    const int levels = roll.one_in(3) ? roll.between(2, 3) : 0;
    std::vector<sx::reference<T, Rank>> references;
    std::vector<field> names;
    for (int level = 0; level < levels; ++level) {
      references.push_back(g.template reference<T, Rank>("level"));
      references.back().bind(fields_[level]);
    }
    for (int level = 0; level < 3; ++level)
      names.push_back(level < levels ? static_cast<const field&>(references[unsigned(level)]) : fields_[level]);
    const int statements = roll.between(1, 4), swap_after = roll.one_in(4) ? roll.below(statements) : statements - 1;
    g.loop(steps_, [&](sx::index step) {
      for (int count = 0; count < statements; ++count) {
        const auto to = unsigned(roll.below(3)), from = (to + unsigned(roll.between(1, 2))) % 3;
        count == 0 ? relax(names[to], names[from]) : write_statement(names[to], names[from], step);
        for (unsigned level = 1; level < references.size() && count == swap_after; ++level)
          g.swap(references[level - 1], references[level]);
      }
    });
    total_() += at(names[0], point_of([](int) { return 1; }));  // It shows where the references ended.
  }

 private:
  constexpr void write_statement(const field& to, const field& from, const sx::index& step) {
    // clang-format off
    switch (roll.below(16)) {
      case 0: case 1: case 2: return copy_faces(to);
      case 3: return feed(to, step);
      case 4: return void(record_(step) = at(from, some_point()));
      case 5: case 6: return chain(to, from, false);
      case 7: return chain(to, to, false);
      case 8: return g.if_(step % 2 == 0, [&] { relax(to, from); }, [&] { copy_faces(to); });
      case 9: return colour_by_colour(to, step);
      case 10: return defeat_tiling(to, from, step);
      default: return relax(to, from);
    }
    // clang-format on
  }

  constexpr void relax(const field& to, const field& from) {
    const int reach = roll.one_in(4) ? 2 : 1;
    const edge rule = some_edge();
    sweep(to, reach, rule, [&](const point& p) {
      value sum = neighbours(from, p, reach, rule, roll.between(2, 4));
      if (roll.one_in(3)) sum = sx::cast<T>(sum + at(coefficients_, p));
      return sum;
    });
  }

  // Through one to three transients, the last of which may have a second reader.
  constexpr void chain(const field& to, const field& from, bool has_hints) {
    const edge rule = some_edge();
    std::vector<field> stages{from};
    std::vector<sx::map_hints> maps;
    const auto add_stage = [&](const field& next, const field& previous) {
      const int margin = rule == edge::left_out ? static_cast<int>(stages.size()) : 1;
      maps.push_back(sweep(next, margin, rule, [&](const point& p) {
        value sum = neighbours(previous, p, 1, rule, roll.between(2, 4));
        if (stages.size() > 2 && roll.one_in(2)) sum = sx::cast<T>(sum + at(stages[1], p));
        return sum;
      }));
    };
    base::writes_afresh = true;
    for (int length = roll.between(1, has_hints ? 3 : 2); length > 0; --length) {
      const field next = base::scratch();
      if (roll.one_in(4)) base::over_cells(0, [&](const point& p) { at(next, p) = 5U; });
      add_stage(next, stages.back());
      if (roll.one_in(6)) roll.one_in(3) && rule != edge::left_out ? copy_faces(next) : fill_face(next, 9U);
      stages.push_back(next);
    }
    base::writes_afresh = false;
    add_stage(to, stages.back());
    if (!has_hints) return;
    if (roll.one_in(4)) maps.front().compute_at(maps.back(), roll.below(Rank + 1));
    if (roll.one_in(5)) maps.back().tile(roll.between(1, 5));
    if (roll.one_in(4)) roll.one_in(2) ? add_stage(fields_[2], stages.back()) : level_rows(stages.back());
    if (roll.one_in(4))
      base::over_cells(static_cast<int>(stages.size()), [&](const point& p) { total_() += at(stages.back(), p); });
  }

  // Each row uses what its first cell held before.
  constexpr void level_rows(const field& from) {
    if constexpr (Rank == 2)
      g.map({5, sides.y - 4}, [&](sx::index y) {
        const value first = fields_[2](y, 0);
        g.map(sides.x - 8, [&](sx::index x) { fields_[2](y, x) = from(y, x + 4) + from(y - 1, x + 4) - first; });
      });
  }

  // From their neighbours, or from the far side as the ghost cells of a periodic grid.
  constexpr void copy_faces(const field& cells) {
    const int normal = roll.below(Rank);
    const bool is_periodic = roll.one_in(2), has_both = !roll.one_in(3);
    const sx::index last = sides[normal] - 1;
    const sx::index near = 1, far = last - 1;
    base::over_face(normal, [&](const auto& layer) {
      at(cells, layer(0)) = at(cells, layer(is_periodic ? far : near));
      if (has_both) at(cells, layer(last)) = at(cells, layer(is_periodic ? near : far));
    });
  }

  constexpr point some_point() {
    return point_of([&](int axis) {
      if (roll.one_in(2)) return sides[axis] / 2;
      return sides[axis] - roll.between(1, 3);
    });
  }

  constexpr void feed(const field& cells, const sx::index& step) {
    const value strength = series_(step);
    if (roll.one_in(2)) return void(at(cells, some_point()) += strength);
    fill_face(cells, strength);
  }

  constexpr void fill_face(const field& cells, const value& content) {
    const int depth = roll.below(3);
    base::over_face(roll.below(Rank), [&](const auto& layer) { at(cells, layer(depth)) = content; });
  }

  // Red-black relaxation, in place.
  constexpr void colour_by_colour(const field& cells, const sx::index& step) {
    base::over_cells(1, [&](const point& p) {
      g.if_((p.z + p.y + p.x + step) % 2 == 0, [&] {
        const int moved = roll.below(Rank);
        const value before = at(cells, point_of([&](int axis) { return p[axis] - (axis == moved); }));
        const value after = at(cells, point_of([&](int axis) { return p[axis] + (axis == moved); }));
        at(cells, p) = before - after;
      });
    });
  }

  // What no tiling may go across, on at least one axis.
  constexpr void defeat_tiling(const field& to, const field& from, const sx::index& step) {
    const int chosen = roll.below(Rank), kind = roll.below(7);
    const auto changed = [&](const point& p, const sx::index& position) {
      return point_of([&](int axis) { return axis == chosen ? position : p[axis]; });
    };
    if (kind == 0) return g.if_(series_(step) % 4 == 0, [&] { g.break_(); });
    if (kind == 1) {
      const value old = at(to, some_point());
      relax(to, from);
      return void(at(to, some_point()) = old);
    }
    if (kind == 6) {
      const value old = at(to, point_of([](int) { return 0; }));
      const auto lower = [&](const point& p) { at(to, p) -= old; };
      return void(base::over_ranges([](int) { return sx::range(shortest_side); }, lower));
    }
    base::over_cells(1, [&](const point& p) {
      if (kind == 2) total_() += at(from, p);
      if (kind == 3) at(to, p) = at(from, changed(p, sides[chosen] - 1 - p[chosen]));
      if (kind == 4) at(to, p) = at(from, changed(p, sx::mod(p[chosen] + step, sides[chosen])));
      if (kind != 5) return;
      at(to, p) += at(from, p);
      at(to, changed(p, p[chosen] + 1)) += 1U;
    });
  }

  constexpr field argument(const char* name) const {
    return base::shaped([&](auto... extents) { return g.template inout<T>(name, extents...); });
  }

  const field fields_[3]{argument("a"), argument("b"), argument("c")};
  const field coefficients_ = base::shaped([&](auto... extents) { return g.template input<T>("k", extents...); });
  const sx::index longest_ = g.symbol("longest");
  const sx::array<T, 1> series_ = g.template input<T>("series", longest_);
  const sx::array<T, 1> record_ = g.template inout<T>("record", longest_);
  const sx::array<T, 0> total_ = g.template inout<T>("total");
  const sx::value<int> steps_ = g.template scalar<int>("steps");
};

// One seed in three gives a chain. Tiles have a side of `tile_limit`, unless that is zero.
template <std::unsigned_integral T, int Rank>
constexpr void write_stencil_program(sx::graph& g, int seed, int tile_limit) {
  stencil_writer<T, Rank> writer(g, seed);
  seed % 3 == 0 ? writer.write_chain() : writer.write_time_loop();
  sx::detail::inside::target(g).g.tile_limit = tile_limit;
}
