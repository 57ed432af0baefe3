// Writes a random program. It runs at compile time too.
#pragma once

#include "products.hpp"

// The arguments are `picks`, two inputs and two inouts, all of the widest shape, then a line per axis and a total.
template <exact_number T>
class program_writer : product_writer<T> {
  using base = product_writer<T>;
  using base::add, base::extent, base::fields, base::g, base::overwrite, base::roll, base::widest, base::writable_field;
  using typename base::sums;

 public:
  constexpr program_writer(sx::graph& graph, int seed) : base(graph, seed) {}

  constexpr void write() {
    const sx::index rows = extent(widest, 0), columns = extent(widest, 1);
    add(g.template input<T>("a", rows, columns), widest, false, false);
    add(g.template input<T>("b", columns, rows), widest, true, false);
    add(g.template inout<T>("c", rows, columns), widest, false, true);
    add(g.template inout<T>("d", rows, columns), widest, false, true);
    const auto by_row = g.template inout<T>("by_row", rows);
    const auto by_column = g.template inout<T>("by_column", columns);
    const auto total = g.template inout<T>("total");
    const sums all{by_row, by_column, total};
    write_block(all, roll.between(2, 6), 0);
    overwrite(base::field_at(2 + roll.below(2)));
  }

 private:
  constexpr void write_block(const sums& all, int statements, int depth) {
    for (; statements > 0; --statements) {
      // clang-format off
      switch (roll.below(depth < 2 ? 25 : 23)) {
        case 0: case 1: overwrite(writable_field()); break;
        case 2: base::add_view(base::some_field()); break;
        case 3: base::copy_or_fill(writable_field()); break;
        case 4: case 5: base::reduce(all); break;
        case 6: base::scatter(writable_field()); break;
        case 7: base::sweep(writable_field()); break;
        case 8: base::through_row_buffer(writable_field()); break;
        case 9: base::through_line(writable_field()); break;
        case 10: roll.one_in(2) ? base::overwrite_part(writable_field()) : step_in_time(); break;
        case 11: base::assign_expression(writable_field()); break;
        case 12: base::reduce_axis(all); break;
        case 13: roll.one_in(2) ? base::scan_axis(writable_field()) : base::rearrange(writable_field()); break;
        case 14: case 15: base::multiply_matrices(writable_field()); break;
        case 16: roll.one_in(2) ? base::multiply_vector(all) : base::multiply_batch(writable_field()); break;
        case 23: case 24: write_control_flow(all, depth + 1); break;
        default: base::produce(base::within(fields.back().size));
      }
      // clang-format on
    }
  }

  constexpr void write_control_flow(const sums& all, int depth) {
    const auto block = [&] {
      const std::size_t outer = fields.size();
      write_block(all, roll.between(1, 2), depth);
      overwrite(writable_field());
      while (fields.size() > outer) fields.pop_back();
    };
    if (roll.one_in(3)) return g.if_(base::is_odd(all.total()), block, block);
    g.loop(2, [&](sx::index) {
      block();
      if (roll.one_in(3)) g.if_(base::is_odd(all.by_row(0)), [&] { g.break_(); });
    });
  }

  // The two inouts take turns. Nothing else is read meanwhile, since it might be a view of either.
  constexpr void step_in_time() {
    auto from = g.template reference<T, 2>("from");
    auto to = g.template reference<T, 2>("to");
    from.bind(base::field_at(2).cells);
    to.bind(base::field_at(3).cells);
    const int reach = roll.below(3);
    g.loop(3, [&](sx::index) {
      g.map(extent(widest, 0) - reach, extent(widest, 1) - reach, [&](sx::index y, sx::index x) {
        to(y, x) = base::bounded(sx::cast<T>(base::bounded(from(y + reach, x)) - base::bounded(from(y, x + reach))));
      });
      g.swap(from, to);
    });
  }
};

template <exact_number T, int Seed>
constexpr void random_program(sx::graph& g) {
  program_writer<T>(g, Seed).write();
}
