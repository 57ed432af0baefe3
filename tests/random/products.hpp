// Random matrix products, in many spellings. Their sums are exact even in float.
#pragma once

#include "arrays.hpp"

template <exact_number T>
class product_writer : protected array_writer<T> {
 protected:
  using base = array_writer<T>;
  using base::all_bounded, base::bounded, base::expression, base::extent, base::fields, base::g;
  using base::part_of, base::roll, base::some_part, base::within;
  using typename base::matrix;
  using typename base::sums;
  using typename base::value;

  constexpr product_writer(sx::graph& graph, int seed) : base(graph, seed) {}

  constexpr void multiply_matrices(const field<T>& to) {
    const shape size = within(to.size);
    const matrix target = part_of(to, size);
    const int way = roll.below(6);
    if (way == 0) return multiply_in_place(target, size);
    const matrix left = factor(size, to.storage);
    const matrix right = factor(size, to.storage);
    if (way == 1) {
      const matrix square = product_of(left, sx::transpose(right));
      return finish(product_of(square, all_bounded(some_part(size))), target, size);
    }
    const sx::index depth = shared_extent(size);
    const matrix tall = left.slice(sx::all, {0, depth}), wide = right.slice({0, depth});
    if (way != 2) return finish(product_of(tall, wide), target, size);
    multiply_into(target, tall, wide);
    target = all_bounded(target);
  }

  constexpr void multiply_vector(const sums& all) {
    const shape size = within(fields.back().size);
    const matrix a = factor(size, -1);
    const auto by_row = all.by_row.slice({0, extent(size, 0)}), by_column = all.by_column.slice({0, extent(size, 1)});
    const matrix other = some_part(size);
    switch (roll.below(4)) {
      case 0: return void(by_row = sx::matmul(a, other[0]));
      case 1: return void(by_column = sx::matmul(all_bounded(by_row), a));
      case 2: return void(by_row = sx::einsum<"ij,ij->i">(a, other));
      default:
        g.map(extent(size, 0), extent(size, 1), [&](sx::index y, sx::index x) { by_row(y) += a(y, x) * other(0, x); });
    }
  }

  constexpr void multiply_batch(const field<T>& to) {
    const shape size = within(to.size);
    const sx::index rows = extent(size, 0), depth = shared_extent(size);
    const auto stack = g.template transient<T>("stack", 2, rows, depth);
    for (const int item : {0, 1}) stack[item] = some_part(size).slice(sx::all, {0, depth});
    const matrix right = factor(size, -1).slice({0, depth});
    const auto products = g.template transient<T>("products", 2, rows, extent(size, 1));
    switch (roll.below(3)) {
      case 0: products = sx::matmul(stack, right); break;
      case 1: sx::permute<1, 2, 0>(products) = sx::einsum<"bik,kj->ijb">(stack, right); break;
      default: g.map(2, [&](sx::index item) { multiply_into(products[item], stack[item], right); });
    }
    part_of(to, size) = all_bounded(products[0] - products[1]);
  }

 private:
  // Both axes of the shape are at least this long.
  constexpr sx::index shared_extent(shape size) {
    if (roll.one_in(6)) return roll.between(0, std::min(size.margin[0], size.margin[1]));
    return sx::min(extent(size, 0), extent(size, 1));
  }

  // A view, an expression, or a stored one.
  constexpr matrix factor(shape size, int other_than_storage) {
    if (!roll.one_in(3)) return some_part(size, other_than_storage);
    const matrix computed = expression(size, 1, other_than_storage);
    if (roll.one_in(2)) return computed;
    const matrix stored = g.template transient<T>("factor", extent(size, 0), extent(size, 1));
    stored = computed;
    return stored;
  }

  constexpr matrix product_of(const matrix& a, const matrix& b) {
    if (roll.one_in(4)) return sx::cast<T>(sx::matmul(a, b));
    const matrix product = g.template transient<T>("product", a.extent(0), b.extent(1));
    if (roll.one_in(6)) product.layout(sx::layout::column_major);
    multiply_into(product, a, b);
    return product;
  }

  constexpr void multiply_into(const matrix& c, const matrix& a, const matrix& b) {
    const sx::index M = a.extent(0), K = a.extent(1), N = b.extent(1);
    const auto dot = [&](const sx::index& i, const sx::index& j) {
      c(i, j) = g.sum(K, [&](sx::index k) { return term(a, b, i, j, k); });
    };
    switch (roll.below(11)) {
      case 0: return void(c = sx::matmul(a, b));
      case 1: return void(sx::transpose(c) = sx::einsum<"kj,ik->ji">(b, a));
      case 2: return void(c = sx::sum<1>(sx::expand<2>(a) * b));
      case 3: return void(g.map(M, N, dot));
      case 4: return void(g.map(N, [&](sx::index j) { g.loop(M, [&](sx::index i) { dot(i, j); }); }));
      case 5: return void(g.map(M, [&](sx::index i) { c[i] = sx::matmul(a[i], b); }));
      case 6: return in_imperfect_nest(c, a, b);
      default: c = static_cast<T>(roll.below(2)); accumulate_into(c, a, b);
    }
  }

  constexpr value term(const matrix& a, const matrix& b, const sx::index& i, const sx::index& j, const sx::index& k) {
    const value x = a(i, k);
    const value y = b(k, j);
    return sx::cast<T>(roll.one_in(2) ? x * y : y * x);
  }

  constexpr void accumulate_into(const matrix& c, const matrix& a, const matrix& b) {
    const sx::index M = a.extent(0), K = a.extent(1), N = b.extent(1);
    const int way = roll.below(8);
    const auto add = [&](const sx::index& i, const sx::index& j, const sx::index& k) {
      const value product = term(a, b, i, j, k);
      if (way == 0) return c(i, j) -= product;
      if (way == 1) return g.if_(k <= i, [&] { c(i, j) += product; });
      c(i, j) += product;
    };
    switch (roll.below(8)) {
      case 0: return void(g.map(M, N, K, add));
      case 1: return void(g.map(M, K, N, [&](auto i, auto k, auto j) { add(i, j, k); }));
      case 2: return void(g.map(K, M, N, [&](auto k, auto i, auto j) { add(i, j, k); }));
      case 3: return void(g.map(N, K, M, [&](auto j, auto k, auto i) { add(i, j, k); }));
      case 4: return void(g.map(N, M, {K - 1, -1, -1}, [&](auto j, auto i, auto k) { add(i, j, k); }));
      case 5: return g.loop(K, [&](auto k) { g.map(M, N, [&](auto i, auto j) { add(i, j, k); }); });
      case 6: return void(g.map(M, N, [&](auto i, auto j) { g.loop(K, [&](auto k) { add(i, j, k); }); }));
      default: return c += sx::matmul(a, b);
    }
  }

  // Other work stands between the loops.
  constexpr void in_imperfect_nest(const matrix& c, const matrix& a, const matrix& b) {
    g.map(a.extent(0), [&](sx::index i) {
      c[i] = T{0};
      g.loop(a.extent(1), [&](sx::index k) {
        const value x = a(i, k);
        g.map(b.extent(1), [&](sx::index j) { c(i, j) += x * b(k, j); });
      });
      if (roll.one_in(2)) c(i, 0) += 1;
    });
  }

  constexpr void multiply_in_place(const matrix& target, shape size) {
    const sx::index depth = shared_extent(size);
    const matrix other = roll.one_in(2) ? target : some_part(size);
    const auto product = sx::matmul(target.slice(sx::all, {0, depth}), other.slice({0, depth}));
    roll.one_in(2) ? void(target = product) : void(target += product);
    target = all_bounded(target);
  }

  // The epilogue is element-wise, conditional, or reads other cells of the product.
  constexpr void finish(const matrix& product, const matrix& target, shape size) {
    const int way = roll.below(7);
    if (way == 0) return void(target = all_bounded(product + some_part(size)[0]));
    if (way == 1) return void(target = all_bounded(sx::relu(product) - target));
    if (way == 2) return void(target = all_bounded(product - product[0]));
    if (way == 3) return void(target = all_bounded(product - sx::amax<1>(product, sx::keepdims)));
    // A product that is still an expression may not be used while its factors are written.
    const matrix sums = g.template transient<T>("sums", extent(size, 0), extent(size, 1));
    sums = product;
    g.map(extent(size, 0), extent(size, 1), [&](sx::index y, sx::index x) {
      const value cell = sums(y, x);
      const auto store = [&] { target(y, x) = bounded(cell); };
      if (way == 4) g.if_(base::is_odd(cell), store);
      if (way == 5) g.if_(x <= y, store, [&] { target(y, x) = T{2}; });
      if (way == 6) store();
    });
  }
};
