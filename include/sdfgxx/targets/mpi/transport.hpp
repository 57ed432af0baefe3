// Messages over MPI.
#pragma once

#include "sdfgxx/targets/mpi/calls.hpp"

namespace sdfgxx::detail {

class mpi_transport final : public transport {
 public:
  explicit mpi_transport(cell_access taken) : taken_(taken) {}

  membership open(const void* handle) override {
    channel_ = &mpi_channel::of(*static_cast<const MPI_Comm*>(handle));
    listens_ = was_alerted_ = false;
    return channel_->member;
  }

  cell_access takes() const override { return taken_; }

  SDFGXX_COMPACT void start(int request, std::span<const operation> operations, bool blocks,
                            gpu_stream /*stream*/) override {
    grow_to(flights_, request + 1);
    flight& own = flights_[request];
    for (const operation& next : operations) {
      if (is_collective(next.kind)) {
        collective_call(*channel_, blocks ? nullptr : &own.collectives).run(next);
      } else {
        post(own.passes[own.passes.push({next})]);
      }
    }
  }

  SDFGXX_COMPACT void wait(int request, gpu_stream /*stream*/) override {
    flight& own = flights_[request];
    for (MPI_Request& next : own.collectives) check_mpi(MPI_Wait(&next, MPI_STATUS_IGNORE), "finish a collective");
    own.collectives.truncate(0);
    for (pass& next : own.passes) {
      for (int turn = 1; !advance(next, !listens_); ++turn)
        if (turn % 16 == 0) throw_if_alerted();
      check(next);
    }
    own.passes.truncate(0);
  }

  // One call moves all that is in flight. A failure waits for the wait.
  SDFGXX_COMPACT void poll() override {
    int is_done = 1;
    for (flight& own : flights_) {
      for (pass& next : own.passes)
        if (!advance(next, false)) return;
      for (MPI_Request next : own.collectives)
        if (MPI_Request_get_status(next, &is_done, MPI_STATUS_IGNORE) != MPI_SUCCESS || is_done == 0) return;
    }
  }

  void begin_sum(std::span<uint64_t> words) override {
    check_mpi(MPI_Iallreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_UINT64_T, MPI_SUM,
                             channel_->control, &sum_),
              "start a ballot");
  }

  void finish_sum() override { check_mpi(MPI_Wait(&sum_, MPI_STATUS_IGNORE), "finish a ballot"); }

  void sum_at_once(std::span<uint64_t> words) override {
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_UINT64_T, MPI_SUM,
                            channel_->control),
              "hold a ballot");
  }

  bool can_alert() const override { return true; }
  void listen() override { listens_ = true; }

  SDFGXX_COLD void alert() override {
    grow_to(flights_, 1);
    for (int rank = 0; rank < channel_->member.size && !was_alerted_; ++rank)
      if (rank != channel_->member.rank)
        post(flights_[0].passes[flights_[0].passes.push({{.kind = message::send, .peer = rank, .tag = alert_tag}})]);
  }

  // Collectives that have started anywhere have done so everywhere. Sends end once their peers have taken them in.
  SDFGXX_COLD void recover(bool together) override {
    for (flight& own : flights_)
      for (pass& next : own.passes)
        if (together && next.what.kind == message::receive && !advance(next, false)) {
          MPI_Cancel(&next.request);
          advance(next, true);
        }
    if (together) take_in_the_rest();
    for (flight& own : flights_) {
      for (pass& next : own.passes) advance(next, true);
      for (MPI_Request& next : own.collectives) MPI_Wait(&next, MPI_STATUS_IGNORE);
      own = {};
    }
  }

 private:
  static constexpr int alert_tag = -3;

  struct pass {
    operation what;
    MPI_Request request = MPI_REQUEST_NULL;
    int status = MPI_SUCCESS;
    MPI_Count arrived = 0;
  };

  struct flight {
    list<pass> passes;
    list<MPI_Request> collectives;
  };

  SDFGXX_COMPACT void post(pass& own) const {
    const operation& o = own.what;
    const byte_run run(o.count);
    MPI_Comm on = o.tag < 0 ? channel_->control : channel_->data;
    const int tag = o.tag < 0 ? -o.tag : o.tag;
    if (o.kind == message::receive)
      return check_mpi(MPI_Irecv(o.to, run.count, run.type, o.peer, tag, on, &own.request), "receive");
    check_mpi(MPI_Isend(o.from, run.count, run.type, o.peer, tag, on, &own.request), "send");
    ++channel_->sent_to[o.peer];
  }

  // Returns whether it has ended.
  SDFGXX_COMPACT bool advance(pass& own, bool waits) const {
    if (own.request == MPI_REQUEST_NULL) return true;
    MPI_Status outcome{};
    int is_done = 1, is_cancelled = 0;
    own.status = waits ? MPI_Wait(&own.request, &outcome) : MPI_Test(&own.request, &is_done, &outcome);
    if (own.status == MPI_SUCCESS && is_done == 0) return false;
    own.request = MPI_REQUEST_NULL;
    if (own.what.kind != message::receive) return true;
    MPI_Test_cancelled(&outcome, &is_cancelled);
    MPI_Get_elements_x(&outcome, MPI_BYTE, &own.arrived);
    channel_->received += is_cancelled == 0 ? 1 : 0;
    return true;
  }

  SDFGXX_COMPACT static void check(const pass& own) {
    const operation& o = own.what;
    int kind = MPI_SUCCESS;
    if (own.status != MPI_SUCCESS) MPI_Error_class(own.status, &kind);
    if (kind == MPI_ERR_TRUNCATE || (kind == MPI_SUCCESS && o.kind == message::receive && own.arrived != o.count))
      refuse({"rank ", o.peer, " sent ", kind == MPI_SUCCESS ? "less" : "more", " than the ", o.count,
              " bytes that the receiving buffer has"});
    check_mpi(own.status, "finish a message");
  }

  SDFGXX_COMPACT void throw_if_alerted() {
    MPI_Status found{};
    int is_there = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, -alert_tag, channel_->control, &is_there, &found);
    was_alerted_ = is_there != 0;
    if (was_alerted_) refuse({"rank ", found.MPI_SOURCE, " has failed"});
  }

  // No rank leaves before all have finished, or its next call's messages could be taken in too.
  SDFGXX_COLD void take_in_the_rest() const {
    long long due = 0;
    check_mpi(MPI_Reduce_scatter_block(channel_->sent_to.begin(), &due, 1, MPI_LONG_LONG, MPI_SUM, channel_->control),
              "count messages");
    allocation ignored;
    for (int turn = 0; channel_->received < due; ++turn) {
      MPI_Comm on = turn % 2 == 0 ? channel_->data : channel_->control;
      MPI_Status found{};
      int is_there = 0;
      check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, on, &is_there, &found), "look for messages");
      if (is_there == 0) continue;
      MPI_Count bytes = 0;
      MPI_Get_elements_x(&found, MPI_BYTE, &bytes);
      const byte_run run(bytes);
      MPI_Recv(ignored.reserve(static_cast<std::size_t>(bytes), "a message"), run.count, run.type, found.MPI_SOURCE,
               found.MPI_TAG, on, MPI_STATUS_IGNORE);
      ++channel_->received;
    }
    MPI_Barrier(channel_->control);
  }

  cell_access taken_;
  mpi_channel* channel_ = nullptr;
  list<flight> flights_;  // By request. Alerts have the first.
  MPI_Request sum_ = MPI_REQUEST_NULL;
  bool listens_ = false, was_alerted_ = false;
};

}  // namespace sdfgxx::detail
