// Lets a call on a GPU pass an ncclComm_t as a communicator, and helps to make one. Link with -lnccl, or -lrccl.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "sdfgxx/driver/communication.hpp"
#include "sdfgxx/sdfgxx.hpp"
#include "sdfgxx/targets/nccl/transport.hpp"

namespace sdfgxx {

// Owns an ncclComm_t on the current device, and may lay its ranks out as a grid. All ranks make theirs together.
class nccl_communicator {
 public:
  using id_bytes = std::array<std::byte, sizeof(ncclUniqueId)>;

  // One rank calls this, and hands the bytes to the others by any means.
  static id_bytes make_id() {
    ncclUniqueId made{};
    detail::check_nccl(ncclGetUniqueId(&made), "make an id");
    return __builtin_bit_cast(id_bytes, made);
  }

  nccl_communicator(std::span<const std::byte> id, int rank, int size) { join(id, rank, size); }

  // With the ranks of an MPI_Comm, and its grid if it has one.
  template <class Other>
    requires(!std::is_class_v<Other>) && (!detail::transport_for<Other>::needs_gpu)
  explicit nccl_communicator(Other ranks) {
    const std::unique_ptr<detail::transport> way = detail::transport_for<Other>::template make<cpu>(nullptr);
    const detail::membership member = way->open(&ranks);
    id_bytes id{};
    std::exception_ptr failure;
    try {
      if (member.rank == 0) id = make_id();
    } catch (const error&) {
      failure = std::current_exception();
    }
    const detail::operation hand_out{detail::message::broadcast, id.data(), id.data(), sizeof id};
    way->start(1, {&hand_out, 1}, true, {});
    way->wait(1, {});
    if (failure) std::rethrow_exception(failure);
    if (id == id_bytes{}) detail::refuse({"NCCL could not make an id on rank 0"});
    join(id, member.rank, member.size);
    group_.member = member;
  }

  nccl_communicator(nccl_communicator&& other) noexcept : group_(std::exchange(other.group_, {})) {}
  nccl_communicator& operator=(nccl_communicator other) noexcept {
    std::swap(group_, other.group_);
    return *this;
  }
  ~nccl_communicator() {
    if (group_.all != nullptr) ncclCommDestroy(group_.all);
  }

  struct axis {
    int extent = 1;
    bool periodic = false;
  };

  // For g.cartesian. The ranks fill the grid in row-major order.
  void set_grid(std::initializer_list<axis> axes) {
    if (axes.size() > detail::max_grid_axes)
      detail::refuse({"a grid of ranks has at most ", detail::max_grid_axes, " axes"});
    detail::membership laid_out{group_.member.rank, group_.member.size};
    std::int64_t places = 1;
    for (const axis& next : axes) {
      places = next.extent < 1 ? 0 : detail::saturating_product(places, next.extent);
      laid_out.extent[laid_out.axes] = next.extent;
      laid_out.periodic[laid_out.axes++] = next.periodic;
    }
    if (places != laid_out.size)
      detail::refuse({"a grid has ", places, " places, but there are ", laid_out.size, " ranks"});
    group_.member = laid_out;
  }

  ncclComm_t get() const { return group_.all; }

 private:
  friend detail::inside;

  const detail::nccl_group& current() const { return group_; }

  void join(std::span<const std::byte> id, int rank, int size) {
    ncclUniqueId unique{};
    if (id.size() != sizeof unique)
      detail::refuse({"an NCCL id has ", int{sizeof unique}, " bytes, not ", static_cast<std::int64_t>(id.size())});
    if (rank < 0 || rank >= size) detail::refuse({"there is no rank ", rank, " among ", size});
    std::memcpy(&unique, id.data(), sizeof unique);
    detail::check_nccl(ncclCommInitRank(&group_.all, size, unique, rank), "make a communicator");
    group_.member = {rank, size};
  }

  detail::nccl_group group_;
};

namespace detail {

template <nccl_group (*Look)(const void*)>
struct over_nccl {
  static constexpr bool needs_gpu = true;

  template <target Target>
  static std::unique_ptr<transport> make(device* on) {
    if (on == nullptr) refuse({"NCCL has no device to run on"});
    return std::make_unique<nccl_transport>(*on, Look);
  }
};

inline nccl_group look_at_bare_handle(const void* handle) {
  return group_of_nccl(*static_cast<const ncclComm_t*>(handle));
}

template <>
struct transport_for<ncclComm_t> : over_nccl<look_at_bare_handle> {};

inline nccl_group look_at_owner(const void* handle) {
  const nccl_group& kept = inside::current(*static_cast<const nccl_communicator*>(handle));
  return {group_of_nccl(kept.all).all, kept.member};
}

template <>
struct transport_for<nccl_communicator> : over_nccl<look_at_owner> {};

}  // namespace detail

}  // namespace sdfgxx
