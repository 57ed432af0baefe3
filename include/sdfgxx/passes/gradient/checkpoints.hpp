// A loop of T turns keeps its state every √T turns. Going back, it runs each such segment again and keeps the state
// before each of its turns. So it holds 2 √T states, and costs one more run.
#pragma once

#include "sdfgxx/passes/gradient/replayer.hpp"

namespace sdfgxx::detail {

class checkpoints {
 public:
  list<id> carried;  // The containers that a turn takes over from the one before.
  list<id> fresh;    // Those that each turn writes before it reads them.

  constexpr bool empty() const { return carried.empty() && fresh.empty(); }

  constexpr void run_forward(replayer& replay, id loop) {
    sdfg& g = replay.g;
    builder& code = replay.code;
    for (const id c : fresh) models_.push(replay.live[c]);
    if (carried.empty()) return replay.run(loop);
    const id turns = at_least(g, replay.count_of(loop), 0), exit = replay.exit_for(loop);
    stride_ = rough_root(g, turns);
    const id segments = parts_of(g, turns, stride_);
    for (const id c : carried) kept_.push({g, code, replay.live[c], segments});
    code.loop(act::loop, segments, [&](id segment) {
      for (int i = 0; i < carried.size(); ++i) kept_[i].put(g, code, segment, replay.live[carried[i]]);
      const id start = product_of(g, segment, stride_);
      const id made = code.loop(act::loop, length_from(g, start, turns),
                                [&](id turn) { replay.run_turn(loop, sum_of(g, start, turn), exit); });
      g.at(made).hint = replay.hints_of(g.at(loop));
    });
    code.adopt(exit);
  }

  // Calls `reverse` for each turn, last first, with the state as that turn found it.
  template <callable<id> Reverse>
  constexpr void run_backward(replayer& replay, id loop, id turns, const Reverse& reverse) const {
    sdfg& g = replay.g;
    const auto reverse_turn = [&](id position) {
      declare_fresh(replay);
      reverse(position);
    };
    if (carried.empty()) return count_down(replay, turns, reverse_turn);
    count_down(replay, parts_of(g, at_least(g, turns, 0), stride_), [&](id segment) {
      const id start = product_of(g, segment, stride_), length = length_from(g, start, turns);
      const list<array_stack> states = run_segment(replay, loop, segment, length);
      count_down(replay, length, [&](id turn) {
        for (int i = 0; i < carried.size(); ++i) replay.live[carried[i]] = states[i].take(g, replay.code, turn);
        reverse_turn(sum_of(g, start, turn));
      });
    });
  }

 private:
  // The least of some tangents, which is within a quarter of the root. Unlike that, it is a formula of sizes.
  static constexpr id rough_root(sdfg& g, id n) {
    id least = shifted(g, quotient_of(g, n, g.integer(4)), 1);
    for (int64_t at = 8; at <= 1 << 15; at *= 4)
      least = sealed_extreme(g, op::min, least, shifted(g, quotient_of(g, n, g.integer(2 * at)), at / 2));
    return least;
  }

  constexpr id length_from(sdfg& g, id start, id turns) const {
    return lesser_of(g, stride_, difference_of(g, turns, start));
  }

  template <callable<id> Body>
  static constexpr void count_down(replayer& replay, id count, const Body& body) {
    replay.code.loop(act::loop, count,
                     [&](id turn) { body(shifted(replay.g, difference_of(replay.g, count, turn), -1)); });
  }

  constexpr void declare_fresh(replayer& replay) const {
    for (int i = 0; i < fresh.size(); ++i) replay.live[fresh[i]] = declare_like(replay.g, replay.code, models_[i]);
  }

  constexpr list<array_stack> run_segment(replayer& replay, id loop, id segment, id length) const {
    sdfg& g = replay.g;
    builder& code = replay.code;
    list<array_stack> states;
    for (int i = 0; i < carried.size(); ++i) {
      replay.live[carried[i]] = kept_[i].take(g, code, segment);
      states.push({g, code, replay.live[carried[i]], stride_});
    }
    code.loop(act::loop, length, [&](id turn) {
      for (int i = 0; i < carried.size(); ++i) states[i].put(g, code, turn, replay.live[carried[i]]);
      code.when(is_less(g, shifted(g, turn, 1), length), [&] {
        declare_fresh(replay);
        replay.run_turn(loop, sum_of(g, product_of(g, segment, stride_), turn), 0);
      });
    });
    return states;
  }

  id stride_ = 0;
  list<array_stack> kept_;
  list<id> models_;
};

}  // namespace sdfgxx::detail
