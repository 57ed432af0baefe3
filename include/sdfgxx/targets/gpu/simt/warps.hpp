// Where the lanes of a warp meet. They are never in lockstep otherwise.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

#include "sdfgxx/support/error.hpp"
#include "sdfgxx/targets/gpu/simt/scheduler.hpp"
#include "sdfgxx/targets/gpu/thread.hpp"

namespace sdfgxx::detail::emulation {

struct hexadecimal {
  SDFGXX_COLD explicit hexadecimal(std::uint64_t number) {
    std::snprintf(text, sizeof text, "0x%llx", static_cast<unsigned long long>(number));
  }
  char text[20];
};

class simt_warps {
 public:
  enum class purpose : std::uint8_t { sync, shuffle, ballot, product };

  // What a lane brings to a meeting, and takes from it.
  struct seat {
    lane_mask named = 0;
    std::uint64_t given = 0, taken = 0;
    int source = 0;  // The lane to read, or the site to gather at.
    purpose reason = purpose::sync;
  };

  simt_warps(simt_scheduler& scheduler, simt_counters& counters) : scheduler_(scheduler), counters_(counters) {}

  SDFGXX_COMPACT void reset(int width) {
    width_ = width;
    shift_ = __builtin_ctz(static_cast<unsigned>(width));
    for (warp& next : warps_) next = {};
  }

  // The last of the named lanes to come gets the seats of the warp, and fills in what each takes. The others get null.
  __attribute__((noinline)) seat* meet(purpose reason, lane_mask named, std::uint64_t given = 0, int source = 0) {
    const int thread = scheduler_.current(), lane = thread & (width_ - 1);
    named &= every_lane();
    if ((named >> lane & 1) == 0) scheduler_.fail({"is not in its own mask, ", hexadecimal(named).text});
    seats_[thread] = {named, given, 0, source, reason};
    seat* const seats = seats_ + (thread - lane);
    lane_mask& waiting = warps_[thread >> shift_].waiting;
    waiting |= lane_mask{1} << lane;
    if ((waiting & named) != named || !all_agree(seats, seats[lane])) {
      scheduler_.sleep();
      return nullptr;
    }
    waiting &= ~named;
    wake_others(named);
    return seats;
  }

  __attribute__((noinline)) std::uint32_t shuffle(lane_mask named, std::uint32_t word, int source) {
    if (source < 0 || source >= width_ || (named >> source & 1) == 0)
      scheduler_.fail({"shuffles from lane ", source, ", which is not in its mask, ", hexadecimal(named).text});
    if (seat* const seats = meet(purpose::shuffle, named, word, source)) {
      for (lane_mask rest = named & every_lane(); rest != 0; rest &= rest - 1)
        seats[lowest(rest)].taken = seats[seats[lowest(rest)].source].given;
      ++counters_.shuffles;
    }
    return static_cast<std::uint32_t>(seats_[scheduler_.current()].taken);
  }

  __attribute__((noinline)) lane_mask ballot(lane_mask named, bool vote) {
    named &= every_lane();
    if (seat* const seats = meet(purpose::ballot, named, vote ? 1 : 0)) {
      lane_mask votes = 0;
      for (lane_mask rest = named; rest != 0; rest &= rest - 1) votes |= seats[lowest(rest)].given << lowest(rest);
      for (lane_mask rest = named; rest != 0; rest &= rest - 1) seats[lowest(rest)].taken = votes;
    }
    return seats_[scheduler_.current()].taken;
  }

  // The first lane at a site yields once. Those that come before its next turn are with it.
  __attribute__((noinline)) lane_mask gather(int site) {
    const int thread = scheduler_.current(), lane = thread & (width_ - 1);
    const lane_mask own = lane_mask{1} << lane;
    seat* const seats = seats_ + (thread - lane);
    lane_mask& gathering = warps_[thread >> shift_].gathering;
    for (lane_mask rest = gathering; rest != 0; rest &= rest - 1) {
      if (seats[lowest(rest)].source != site) continue;
      seats[lowest(rest)].named |= own;
      scheduler_.sleep();
      return seats[lane].taken;
    }
    seats[lane] = {.named = own, .source = site};
    gathering |= own;
    scheduler_.yield();
    gathering &= ~own;
    const lane_mask group = seats[lane].named;
    for (lane_mask rest = group; rest != 0; rest &= rest - 1) seats[lowest(rest)].taken = group;
    wake_others(group);
    return group;
  }

  SDFGXX_COLD std::string describe_deadlock() const {
    constexpr const char* calls[] = {"sync_lanes", "a shuffle", "a ballot", "a product of fragments"};
    int thread = 0;
    while (thread + 1 < most_simt_threads && !is_waiting(thread)) ++thread;
    const seat& own = seats_[thread];
    std::string text = join({"is deadlocked: thread ", thread, " waits at ", calls[static_cast<int>(own.reason)],
                             " for the lanes ", hexadecimal(own.named).text});
    for (lane_mask rest = own.named; rest != 0; rest &= rest - 1) {
      const int other = thread / width_ * width_ + lowest(rest);
      const seat& theirs = seats_[other];
      if (!is_waiting(other))
        return join({text, ", but thread ", other, " has exited",
                     scheduler_.at_barrier() > 0 ? " or waits at sync_block" : ""});
      if (theirs.named != own.named || theirs.reason != own.reason)
        return join({text, ", but thread ", other, " waits at ", calls[static_cast<int>(theirs.reason)],
                     " with the mask ", hexadecimal(theirs.named).text});
    }
    return text;
  }

 private:
  struct warp {
    lane_mask waiting = 0, gathering = 0;
  };

  SDFGXX_INLINE static int lowest(lane_mask lanes) { return __builtin_ctzll(lanes); }
  SDFGXX_INLINE lane_mask every_lane() const { return ~lane_mask{0} >> (64 - width_); }
  bool is_waiting(int thread) const { return (warps_[thread / width_].waiting >> thread % width_ & 1) != 0; }

  // A lane that disagrees may be at an earlier meeting with others, so that is no fault yet.
  SDFGXX_INLINE static bool all_agree(const seat* seats, const seat& own) {
    for (lane_mask rest = own.named; rest != 0; rest &= rest - 1)
      if (seats[lowest(rest)].named != own.named || seats[lowest(rest)].reason != own.reason) return false;
    return true;
  }

  SDFGXX_INLINE void wake_others(lane_mask lanes) {
    const int thread = scheduler_.current(), first = thread & -width_;
    for (lanes &= ~(lane_mask{1} << (thread - first)); lanes != 0; lanes &= lanes - 1)
      scheduler_.wake(first + lowest(lanes));
  }

  simt_scheduler& scheduler_;
  simt_counters& counters_;
  int width_ = 32, shift_ = 5;
  warp warps_[most_simt_threads / 32];
  seat seats_[most_simt_threads];
};

}  // namespace sdfgxx::detail::emulation
