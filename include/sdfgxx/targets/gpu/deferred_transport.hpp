// Makes a transport of the host's work as NCCL does, on an emulated device: each start and each wait is a job on a
// stream, and runs as late as the emulator dares. So a missing event shows as a wrong result.
#pragma once

#include <exception>
#include <memory>
#include <utility>

#include "sdfgxx/runtime/communication/transport.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail {

class deferred_transport final : public transport {
 public:
  deferred_transport(device& on, std::unique_ptr<transport> real) : on_(on), real_(std::move(real)) {}
  deferred_transport(const deferred_transport&) = delete;
  deferred_transport& operator=(const deferred_transport&) = delete;
  ~deferred_transport() override { on_.finish_host_jobs(); }

  membership open(const void* handle) override {
    on_.finish_host_jobs();
    return real_->open(handle);
  }

  cell_access takes() const override { return cell_access::stream; }

  void start(int request, std::span<const operation> operations, bool blocks, gpu_stream stream) override {
    on_.enqueue_host_job(run, new job{this, request, blocks, {operations.data(), static_cast<int>(operations.size())}},
                         stream);
  }

  void wait(int request, gpu_stream stream) override {
    on_.enqueue_host_job(run, new job{this, request, false, {}}, stream);
  }

  void begin_sum(std::span<uint64_t> words) override {
    on_.finish_host_jobs();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    real_->begin_sum(words);
  }

  void finish_sum() override { real_->finish_sum(); }
  void sum_at_once(std::span<uint64_t> words) override { real_->sum_at_once(words); }
  bool can_alert() const override { return real_->can_alert(); }
  void listen() override { real_->listen(); }

  void alert() override {
    on_.finish_host_jobs();
    failure_ = nullptr;
    real_->alert();
  }

  void recover(bool together) override {
    on_.finish_host_jobs();
    real_->recover(together);
  }

 private:
  struct job {
    deferred_transport* owner;
    int request;
    bool blocks;
    list<operation> operations;  // None for a wait.
  };

  // After a failure, the device's next synchronisation throws, and the later jobs do nothing.
  static void run(void* state) {
    const std::unique_ptr<job> own(static_cast<job*>(state));
    deferred_transport& self = *own->owner;
    if (self.failure_) return;
    try {
      if (own->operations.empty()) return self.real_->wait(own->request, {});
      self.real_->start(own->request, {own->operations.begin(), own->operations.end()}, own->blocks, {});
    } catch (...) {
      self.failure_ = std::current_exception();
      throw;
    }
  }

  device& on_;
  std::unique_ptr<transport> real_;
  std::exception_ptr failure_;
};

}  // namespace sdfgxx::detail
