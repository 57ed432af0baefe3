// Collects the instructions of one routine, and remembers which slots hold which nodes.
#pragma once

#include <concepts>

#include "sdfgxx/ir/plan.hpp"
#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// What the routines of a program share while they are made.
struct planning {
  sdfg& g;
  list<int> reads{};  // By container.
  plan made{};
  id_map in_table{};        // The host's variables that kernels use.
  id_map kernel_of{};       // By statement, plus one.
  list<list<id>> inputs{};  // By kernel.
};

// What a slot may hold of a node: its only value or that of the first lane, all its lanes, or one chosen lane.
enum class flavour : std::uint8_t { first_lane, all_lanes, one_lane };

class assembler {
 public:
  constexpr explicit assembler(planning& shared) : p(shared), g(shared.g) {}

  // Returns the routine's position in the plan.
  constexpr int finish() {
    routine_.first = p.made.instructions.size();
    routine_.count = prologue_.size() + open_.size();
    p.made.instructions.append(prologue_);
    p.made.instructions.append(open_);
    return p.made.routines.push(routine_);
  }

 protected:
  constexpr slot fresh_in(int bank) { return bank_count * routine_.slots[bank]++ + bank; }

  constexpr slot fresh(scalar type, bool vector = false) {
    if (vector && bytes_of(type) > routine_.lane_bytes) routine_.lane_bytes = bytes_of(type);
    return fresh_in(bank_for(type, vector));
  }

  constexpr slot emit(const instruction& next) {
    open_.push(next);
    return next.to;
  }

  // What is loaded at the start stays in a register, whatever the loops store.
  constexpr slot emit_at_start(const instruction& next) {
    prologue_.push(next);
    return next.to;
  }

  // What is not yet inside another instruction.
  constexpr const list<instruction>& emitted() const { return open_; }
  constexpr const list<instruction>& prologue() const { return prologue_; }
  constexpr const routine& slots_so_far() const { return routine_; }

  constexpr list<instruction> take_back(int start) {
    list<instruction> taken(open_.begin() + start, open_.size() - start);
    open_.truncate(start);
    return taken;
  }

  constexpr slot known(id n, flavour kind) const { return slots_[key(n, kind)]; }
  constexpr void define(id n, flavour kind, slot holder) { slots_.set(key(n, kind), holder); }

  // Unlike a definition, this ends with the present scope.
  constexpr void remember(id n, flavour kind, slot holder) {
    define(n, kind, holder);
    remembered_.push(key(n, kind));
  }

  template <callable Body>
  constexpr void scoped(const Body& body) {
    const int outer = remembered_.size();
    body();
    for (; remembered_.size() > outer; remembered_.pop()) slots_.set(remembered_.back(), 0);
  }

  // Emits `head`, with what `body` emits inside it. The body may still change the head.
  template <callable Body>
  constexpr void nest(instruction& head, const Body& body) {
    const int start = open_.size();
    scoped(body);
    head.first = p.made.instructions.size();
    head.count = open_.size() - start;
    for (int i = start; i < open_.size(); ++i) p.made.instructions.push(open_[i]);
    open_.truncate(start);
    open_.push(head);
  }

  template <callable Body>
  constexpr void when(slot tested, int64_t wanted, const Body& body) {
    instruction head{.kind = code::when, .a = tested, .immediate = wanted};
    nest(head, body);
  }

  planning& p;
  sdfg& g;

 private:
  static constexpr id key(id n, flavour kind) { return 3 * n + static_cast<int>(kind); }

  routine routine_;
  list<instruction> prologue_, open_;
  id_map slots_;
  list<id> remembered_;
};

}  // namespace sdfgxx::detail
