// Holds back the launches of a loop. Where they repeat, word for word, a graph replays many for the cost of one.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include "sdfgxx/support/list.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail {

class launch_list {
 public:
  int size() const { return launches_.size(); }

  // Its words are valid until the list changes.
  launch operator[](int i) const {
    launch own = launches_[i];
    own.words = {words_.begin() + starts_[i], own.words.size()};
    return own;
  }

  SDFGXX_COMPACT void push(const launch& next) {
    launches_.push(next);
    starts_.push(words_.size());
    for (const std::uint64_t word : next.words) words_.push(word);
  }

  void clear() {
    launches_.truncate(0);
    starts_.truncate(0);
    words_.truncate(0);
  }

  SDFGXX_COLD void drop(int count) {
    const launch_list old = *this;
    clear();
    for (int i = count; i < old.size(); ++i) push(old[i]);
  }

  // Whether `count` launches from `first` on are the first of `other`.
  SDFGXX_COMPACT bool repeats(int first, const launch_list& other, int count) const {
    if (first + count > size()) return false;
    for (int i = 0; i < count; ++i) {
      const launch a = (*this)[first + i], b = other[i];
      if (a.kernel != b.kernel || a.blocks != b.blocks || a.shared_bytes != b.shared_bytes) return false;
      if (std::memcmp(a.words.data(), b.words.data(), a.words.size_bytes()) != 0) return false;
    }
    return true;
  }

 private:
  list<launch> launches_;
  list<int> starts_;
  list<std::uint64_t> words_;
};

class loop_replay {
 public:
  loop_replay() = default;
  loop_replay(const loop_replay&) = delete;
  loop_replay& operator=(const loop_replay&) = delete;
  ~loop_replay() {
    if (graph_ != nullptr) owner_->destroy(graph_);
  }

  SDFGXX_COMPACT void add(device& on, gpu_stream stream, const launch& next) {
    held_.push(next);
    if (graph_ != nullptr && held_.size() == recorded_.size() && held_.repeats(0, recorded_, held_.size())) {
      on.replay(graph_, stream);
      held_.clear();
    } else if (held_.size() == longest_graph) {
      const int replayed = record(on, stream);
      replayed == 0 ? flush(on, stream) : held_.drop(replayed);
    }
  }

  SDFGXX_COMPACT void flush(device& on, gpu_stream stream) {
    try {
      for (int i = 0; i < held_.size(); ++i) on.run(held_[i], stream);
    } catch (...) {
      held_.clear();
      throw;
    }
    held_.clear();
  }

 private:
  // A shorter loop would not earn back the time that its graph takes to make.
  static constexpr int longest_graph = 96;

  // Makes a graph of all the whole periods, and replays it. Returns how many launches that has taken care of.
  int record(device& on, gpu_stream stream) {
    int period = 1;
    while (2 * period <= held_.size() && !held_.repeats(period, held_, held_.size() - period)) ++period;
    if (2 * period > held_.size()) return 0;
    if (graph_ != nullptr) on.destroy(std::exchange(graph_, nullptr));
    recorded_.clear();
    list<launch> launches;
    for (int i = 0; i < held_.size() / period * period; ++i) recorded_.push(launches[launches.push(held_[i])]);
    owner_ = &on;
    graph_ = on.create_graph({launches.begin(), launches.end()});
    on.replay(graph_, stream);
    return recorded_.size();
  }

  launch_list held_, recorded_;
  device* owner_ = nullptr;
  gpu_graph graph_ = nullptr;
};

}  // namespace sdfgxx::detail
