// Joins an executable to its communicators. Only a file that includes a transport pays for this header.
#pragma once

#include <utility>

#include "sdfgxx/driver/executable.hpp"
#include "sdfgxx/runtime/communication/post_office.hpp"
#include "sdfgxx/targets/gpu/carrier.hpp"

namespace sdfgxx::detail {

// A type that may be passed as a communicator has a specialisation, with:
//   static constexpr bool needs_gpu;
//   template <target Target> static std::unique_ptr<transport> make(device* on);
template <class Handle>
struct transport_for;

template <class Handle>
concept communicator_handle = requires { transport_for<Handle>::needs_gpu; };

template <stage Graph>
uint64_t fingerprint_of_graph() {
  constexpr const auto& g = outcome<Graph>();
  uint64_t hash = 0;
  for (const node& n : std::span(g.nodes.items, std::size_t(g.nodes.size)))
    hash = hash_of({int(n.kind), int(n.type), n.a, n.b, n.c, n.immediate}, hash);
  for (const statement& s : std::span(g.statements.items, std::size_t(g.statements.size)))
    hash =
        hash_of({int(s.kind), int(s.sends), s.container, s.index, s.value, s.combine, s.other, s.next, s.body}, hash);
  for (const container& c : std::span(g.containers.items, std::size_t(g.containers.size)))
    hash = hash_of({int(c.kind), int(c.type), c.extents}, hash);
  for (const number& x : std::span(g.numbers.items, std::size_t(g.numbers.size)))
    hash = hash_of({x.integer, __builtin_bit_cast(int64_t, x.real), __builtin_bit_cast(int64_t, x.imag)}, hash);
  return hash;
}

// The communicator's own entry changes whenever its symbols do, so that the call checks the sizes anew.
SDFGXX_COMPACT inline void describe_group(const sdfg_view& g, array_state* arrays, const group& own) {
  const id c = own.container;
  const int axes = g.containers[c].grid_axes;
  if (axes != 0 && own.member.axes != axes)
    refuse({"'", g.name_of(c), "' must be a Cartesian communicator with ", axes, " axes, but has ", own.member.axes});
  uint64_t hash = 0;
  const auto set = [&](id symbol, int64_t value) {
    arrays[symbol].set_number(value);
    hash = mixed(hash, value);
  };
  set(rank_symbol(c), own.member.rank);
  set(size_symbol(c), own.member.size);
  for (int axis = 0; axis < axes; ++axis) {
    set(coord_symbol(c, axis), own.member.coord(axis));
    set(extent_symbol(c, axis), own.member.extent[axis]);
    set(periodic_symbol(c, axis), own.member.periodic[axis] ? 1 : 0);
  }
  arrays[c].set_number(static_cast<int64_t>(hash));
}

inline namespace SDFGXX_BUILD {

template <target Target, stage Graph>
  requires(outcome<Graph>().requests != 0)
struct correspondence<Target, Graph> final : attached_part {
 public:
  template <callable Admit, callable<messenger*> Launch, std::destructible... X>
  void call(array_state* arrays, accelerator<Target>& gpu, const Admit& admit, const Launch& launch, X&... arguments) {
    if (office_ == nullptr) {
      static const uint64_t fingerprint = fingerprint_of_graph<Graph>();
      office_ = std::make_unique<post_office>(view_of_stage<Graph>, fingerprint, std::same_as<Target, interpreter>);
      made_with_ = list<origin>(view_of_stage<Graph>.container_count);
    }
    device* on = nullptr;
    attempt([&] { on = open_carrier(gpu); });
    join_all(arrays, on, std::make_integer_sequence<int, sizeof...(X)>{}, arguments...);
    if (!refusal_) attempt(admit);
    office_->open(arrays, std::exchange(refusal_, nullptr));
    try {
      launch(office_.get());
      office_->close();
    } catch (...) {
      // Copies to the caller's arrays may still be enqueued. The first failure is the one to report.
      attempt([&] { office_->recover(); });
      if constexpr (gpu_target<Target>) attempt([&] { gpu.wait(); });
      refusal_ = nullptr;
      throw;
    }
  }

  std::size_t bytes() const override {
    return office_ != nullptr && office_->cells != nullptr ? office_->cells->bytes() : 0;
  }

 private:
  struct origin {
    std::unique_ptr<transport> (*make)(device*) = nullptr;
    device* on = nullptr;
  };

  // The other ranks must hear of a refusal before it is thrown.
  template <callable Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (...) {
      if (!refusal_) refusal_ = std::current_exception();
    }
  }

  device* open_carrier([[maybe_unused]] accelerator<Target>& gpu) {
    if constexpr (gpu_target<Target>) {
      gpu_queue& queue = gpu.template open<Graph>();
      if (office_->cells == nullptr) office_->cells = std::make_unique<gpu_carrier<Target>>(queue);
      return &queue.on;
    } else {
      if (office_->cells == nullptr) office_->cells = std::make_unique<carrier>();
      return nullptr;
    }
  }

  template <int... Position, std::destructible... X>
  void join_all(array_state* arrays, device* on, std::integer_sequence<int, Position...>, X&... x) {
    for (group& own : office_->groups) own.is_open = false;
    (join<declaration_for<Graph, X>(Position)>(arrays, on, x), ...);
  }

  template <id Container, std::destructible X>
  void join([[maybe_unused]] array_state* arrays, [[maybe_unused]] device* on, [[maybe_unused]] const X& x) {
    if constexpr (named<X>) {
      join<Container>(arrays, on, x.passed);
    } else if constexpr (Container != 0 && outcome<Graph>().containers[Container].communicator != 0) {
      static_assert(communicator_handle<X>,
                    "sdfgxx: this argument is a communicator; pass an MPI_Comm with "
                    "<sdfgxx/mpi.hpp>, or an ncclComm_t with <sdfgxx/nccl.hpp>");
      if constexpr (communicator_handle<X>) {
        static_assert(gpu_target<Target> || !transport_for<X>::needs_gpu,
                      "sdfgxx: NCCL needs a GPU target; pass an MPI_Comm");
        attempt([&] { open_group(arrays, Container, {&transport_for<X>::template make<Target>, on}, &x); });
      }
    }
  }

  SDFGXX_COMPACT void open_group(array_state* arrays, id c, origin wanted, const void* handle) {
    group& own = office_->group_of(c);
    if (made_with_[c].make != wanted.make || made_with_[c].on != wanted.on) own.way = wanted.make(wanted.on);
    made_with_[c] = wanted;
    own.enter(handle);
    describe_group(view_of_stage<Graph>, arrays, own);
  }

  std::unique_ptr<post_office> office_;
  list<origin> made_with_;  // By container.
  std::exception_ptr refusal_;
};

}  // namespace SDFGXX_BUILD

}  // namespace sdfgxx::detail
