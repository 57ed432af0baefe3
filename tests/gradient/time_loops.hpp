// Writes a random nest of loops and branches around smooth stencils and recurrences.
#pragma once

#include <sdfgxx/sdfgxx.hpp>
#include <vector>

#include "random/dice.hpp"

namespace sx = sdfgxx;

class time_loop_writer {
 public:
  time_loop_writer(sx::graph& graph, int seed) : g(graph), roll(seed) {}

  void write() {
    for (const char* name : {"u", "v"}) fields_.push_back(g.inout<double>(name, H, W));
    add_scratch();
    write_loop(0, steps_);
  }

 private:
  using field = sx::array<double, 2>;
  using value = sx::value<double>;

  void add_scratch() {
    fields_.push_back(g.transient<double>("scratch", H, W));
    fields_.back() = fields_[0] * weights_;
  }

  void write_loop(int depth, const sx::index& count) {
    g.loop(count, [&](sx::index t) {
      write_block(depth + 1, t);
      if (roll.one_in(4)) g.if_(fields_[1](1, 1) > 0.3, [&] { g.break_(); });
    });
  }

  void write_block(int depth, const sx::index& t) {
    const std::size_t outer = fields_.size();
    for (int left = roll.between(1, 3); left > 0; --left) {
      const int to = roll.below(static_cast<int>(fields_.size()));
      const int from = (to + roll.between(1, static_cast<int>(fields_.size()) - 1)) % static_cast<int>(fields_.size());
      const auto block = [&] { write_block(depth + 1, t); };
      // clang-format off
      switch (roll.below(depth < 3 ? 10 : 8)) {
        case 0: add_scratch(); break;
        case 1: recur(at(to), at(from)); break;
        case 2: at(to)[t % H] = sx::sin(at(from)[0] * at(to)[1] + clock_); break;
        case 3: clock_ = sx::sin(clock_ + sx::mean(at(from))); break;
        case 8: write_loop(depth, t % 3); break;
        case 9: g.if_(roll.one_in(2) ? t % 2 == 0 : at(from)(0, 0) > 0, block, block); break;
        default: sweep(at(to), at(from));
      }
      // clang-format on
    }
    while (fields_.size() > outer) fields_.pop_back();
  }

  const field& at(int position) const { return fields_[static_cast<std::size_t>(position)]; }

  void sweep(const field& to, const field& from) {
    const int edges = roll.below(3), margin = edges == 0 ? 1 : roll.below(2);
    g.map({margin, H - margin}, {margin, W - margin}, [&](sx::index y, sx::index x) {
      const auto near = [&](const sx::index& down, const sx::index& right) -> value {
        if (edges == 1) return from(sx::mod(y + down, H), sx::mod(x + right, W));
        return edges == 0 ? from(y + down, x + right)
                          : from(sx::clamp(y + down, 0, H - 1), sx::clamp(x + right, 0, W - 1));
      };
      const int down = roll.between(-1, 1), right = roll.between(-1, 1);
      value term = roll.one_in(3) ? g.sum({-1, 2}, [&](sx::index k) { return near(k, right); }) / 3 : near(down, right);
      term = roll.one_in(2) ? term * weights_(y, x) - 0.5 * near(1, 0) : sx::tanh(term * near(-right, down) + clock_);
      if (roll.one_in(3)) term = 0.5 * (term + (roll.one_in(2) ? to(y, x) * to(y, x) / 9 : value(to(y, x))));
      roll.one_in(4) ? void(to(y, x) += 0.1 * term) : void(to(y, x) = term);
    });
  }

  void recur(const field& to, const field& from) {
    const int step = roll.one_in(2) ? 1 : -1;
    g.map(H, [&](sx::index y) {
      g.loop(step > 0 ? sx::range{1, W} : sx::range{W - 2, -1, -1}, [&](sx::index x) {
        to(y, x) = sx::sin(to(y, x - step) * from(y, x) + to(y, roll.one_in(2) ? x : sx::index(1)));
      });
    });
  }

  sx::graph& g;
  dice roll;
  sx::index H = g.symbol("H") + 3, W = g.symbol("W") + 4, steps_ = g.scalar<int>("steps");
  field weights_ = g.input<double>("weights", H, W);
  sx::variable<double> clock_ = g.local<double>(g.scalar<double>("time"));
  std::vector<field> fields_;
};
