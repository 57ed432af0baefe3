// Decides whether step[0] * x[0] + step[1] * x[1] + ... = total has a solution with 0 <= x[k] <= most[k].
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail {

// The problem is NP-hard in general. The search cuts the terms, sorted by step, where the two halves can divide the
// total in the fewest ways, and solves each half alone. Between the axes of slices of one array there are at most two
// ways, so their extents do not matter.
class bounded_sum {
 public:
  // `budget` is the number of trials left, over all searches that share it.
  explicit bounded_sum(int& budget) : budget_(budget) {}

  // At most 13 terms, none negative, whose greatest values add up to less than 2^62.
  SDFGXX_COLD void add(std::int64_t step, std::int64_t most) {
    if (step == 0 || most == 0) return;
    int place = 0;
    while (place < count_ && terms_[place].step > step) ++place;
    if (place == count_ || terms_[place].step != step) {
      for (int k = count_++; k > place; --k) terms_[k] = terms_[k - 1];
      terms_[place] = {step, 0};
    }
    terms_[place].reach += step * most;
  }

  // False also if the budget ran out, which leaves it negative.
  bool reaches(std::int64_t total) { return count_ == 0 ? total == 0 : reaches(0, count_, total); }

 private:
  // Stands for the multiples of `step` from 0 to `reach`.
  struct term {
    std::int64_t step = 0, reach = 0;
  };

  // The terms before `middle` contribute one of `ways` multiples of `step`, counting down from `greatest`.
  struct cut {
    int middle = 0;
    std::int64_t greatest = 0, step = 0, ways = INT64_MAX;
  };

  // One term that covers every sum of terms [begin, end), and perhaps more.
  SDFGXX_COLD term envelope(int begin, int end) const {
    term all;
    for (int k = begin; k < end; ++k) {
      all.reach += terms_[k].reach;
      for (std::int64_t other = terms_[k].step; other != 0;) {  // Euclid's algorithm.
        const std::int64_t remainder = all.step % other;
        all.step = other;
        other = remainder;
      }
    }
    return all;
  }

  cut best_cut(int begin, int end, std::int64_t total, std::int64_t reach) const {
    cut best;
    for (int middle = begin + 1; middle < end; ++middle) {
      const term head = envelope(begin, middle);
      const std::int64_t shortfall = total - (reach - head.reach);
      const std::int64_t first = shortfall > 0 ? (shortfall + head.step - 1) / head.step : 0;
      const std::int64_t last = (total < head.reach ? total : head.reach) / head.step;
      if (last - first + 1 < best.ways) best = {middle, last * head.step, head.step, last - first + 1};
    }
    return best;
  }

  SDFGXX_COLD bool reaches(int begin, int end, std::int64_t total) {
    const term all = envelope(begin, end);
    if (total < 0 || total > all.reach || total % all.step != 0) return false;
    if (end - begin == 1) return true;
    const cut best = best_cut(begin, end, total, all.reach);
    for (std::int64_t way = 0; way < best.ways && --budget_ >= 0; ++way) {
      const std::int64_t head = best.greatest - way * best.step;
      if (reaches(best.middle, end, total - head) && reaches(begin, best.middle, head)) return true;
    }
    return false;
  }

  term terms_[13];
  int count_ = 0;
  int& budget_;
};

}  // namespace sdfgxx::detail
