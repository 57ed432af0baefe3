// Messages over NCCL, in the order of a stream. Only a ballot makes the host wait.
#pragma once

#include <utility>

#include "sdfgxx/support/sort.hpp"
#include "sdfgxx/targets/gpu/memory.hpp"
#include "sdfgxx/targets/nccl/calls.hpp"

namespace sdfgxx::detail {

struct nccl_group {
  ncclComm_t all = nullptr;
  membership member;
};

inline nccl_group group_of_nccl(ncclComm_t all) {
  if (all == nullptr) refuse({"an NCCL communicator is null"});
  nccl_group found{all, {}};
  check_nccl(ncclCommUserRank(all, &found.member.rank), "look at a communicator");
  check_nccl(ncclCommCount(all, &found.member.size), "look at a communicator");
  return found;
}

class nccl_transport final : public transport {
 public:
  // `look` finds the group behind a call's argument.
  nccl_transport(device& on, nccl_group (*look)(const void*)) : on_(on), look_(look), ballots_(on.create_stream()) {}
  nccl_transport(const nccl_transport&) = delete;
  nccl_transport& operator=(const nccl_transport&) = delete;
  ~nccl_transport() override { on_.destroy(ballots_); }

  membership open(const void* handle) override {
    group_ = look_(handle);
    grow_to(passed_, 2 * group_.member.size);
    for (int64_t& count : passed_) count = 0;
    imbalance_ = 0;
    return group_.member;
  }

  cell_access takes() const override { return cell_access::stream; }

  // The program's sends and receives wait for the first wait, so that all that it starts together are in one group.
  SDFGXX_COMPACT void start(int /*request*/, std::span<const operation> operations, bool /*blocks*/,
                            gpu_stream stream) override {
    stream_ = stream;
    for (const operation& next : operations) is_collective(next.kind) ? run_collective(next) : void(held_.push(next));
    if (operations[0].tag < 0) release();
  }

  void wait(int /*request*/, gpu_stream /*stream*/) override { release(); }

  SDFGXX_COMPACT void begin_sum(std::span<uint64_t> words) override {
    release();
    sum_ = words;
    void* const cells = sum_cells_.reserve(on_, words.size_bytes(), "a ballot");
    on_.copy({cells, words.data(), direction::to_device, words.size_bytes()}, ballots_);
    // One communicator's calls must not run side by side.
    if (stream_.handle() != nullptr) on_.synchronize(std::exchange(stream_, {}));
    check_nccl(ncclAllReduce(cells, cells, words.size(), ncclUint64, ncclSum, group_.all, ballots_), "hold a ballot");
  }

  SDFGXX_COMPACT void finish_sum() override {
    on_.copy({sum_.data(), sum_cells_.data(), direction::to_host, sum_.size_bytes()}, ballots_);
    on_.synchronize(ballots_);
    ncclResult_t status = ncclSuccess;
    check_nccl(ncclCommGetAsyncError(group_.all, &status), "look at a communicator");
    check_nccl(status, "finish a message");
  }

  uint64_t imbalance() const override { return imbalance_; }
  void alert() override { held_.truncate(0); }
  void recover(bool /*together*/) override { held_.truncate(0); }

 private:
  SDFGXX_COMPACT void run_collective(operation o) {
    release();
    if (o.kind == message::alltoall) return alltoall_on_nccl(o, group_.member.size, group_.all, stream_);
    if (o.kind == message::barrier) {
      if (barrier_cell_.size() == 0) on_.zero(barrier_cell_.reserve(on_, 4, "a barrier"), 4, stream_);
      o = {message::allreduce, barrier_cell_.data(), barrier_cell_.data(), 1, 0, 0, scalar::u32, op::add};
    }
    check_nccl(collective_on_nccl(o, group_.all, stream_), "run a collective");
  }

  // NCCL has no tags, and matches in order. So both ends sort by tag, and the last ballot shows whether that was
  // enough.
  SDFGXX_COMPACT void release() {
    if (held_.empty()) return;
    sort(held_, [](const operation& a, const operation& b) { return a.tag < b.tag; });
    const int64_t own = group_.member.rank;
    in_one_group([&] {
      ncclResult_t status = ncclSuccess;
      for (const operation& next : held_) {
        const bool sends = next.kind == message::send;
        const int64_t turn = passed_[2 * next.peer + (sends ? 1 : 0)]++;
        imbalance_ += sends ? hash_of({own, next.peer, next.tag, turn}) : -hash_of({next.peer, own, next.tag, turn});
        if (status == ncclSuccess) status = pass_on_nccl(next, group_.all, stream_);
      }
      held_.truncate(0);
      return status;
    });
  }

  device& on_;
  nccl_group (*look_)(const void*);
  nccl_group group_;
  gpu_stream ballots_, stream_;
  list<operation> held_;
  list<int64_t> passed_;  // For each rank, how many messages came from it and went to it.
  uint64_t imbalance_ = 0;
  std::span<uint64_t> sum_;
  device_allocation sum_cells_, barrier_cell_;
};

}  // namespace sdfgxx::detail
