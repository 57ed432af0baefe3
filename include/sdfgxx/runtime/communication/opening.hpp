// The ballots with which a call begins. Nothing has been written when they fail.
#pragma once

#include <ctime>

#include "sdfgxx/runtime/communication/group.hpp"

namespace sdfgxx::detail {

class opening {
 public:
  opening(const sdfg_view& graph, array_state* arrays, list<group>& groups, uint64_t fingerprint)
      : g(graph), arrays_(arrays), groups_(groups), fingerprint_(fingerprint) {}

  // Returns why the others will not go on, or nothing. With several communicators, news takes a round to cross each.
  SDFGXX_COMPACT std::string hold(bool is_refused) {
    std::string wrong;
    for (int round = 0; round < groups_.size(); ++round)
      for (group& own : groups_) {
        if (!own.is_open) continue;
        const bool has_failed = is_refused || !wrong.empty();
        own.hold(has_failed ? own.failure() : ballot_for(own, round));
        const std::string found = judge(own, round);
        own.is_open = found.empty();
        if (wrong.empty()) wrong = found;
      }
    return wrong;
  }

 private:
  // Another communicator stands for its token, which the first round draws.
  int64_t value_of(id formula, int round) const {
    const node& own = g.nodes[formula];
    if (own.kind != op::parameter ||
        (is_integer(own.type) && g.containers[own.immediate].communicator != own.immediate))
      return evaluate_formula(g.nodes, formula, [&](const node& leaf) { return arrays_[leaf.immediate].integer(); });
    for (const group& other : groups_)
      if (other.container == own.immediate) return round == 0 ? 0 : static_cast<int64_t>(other.token);
    int64_t bits[2]{};
    std::memcpy(bits, arrays_[own.immediate].own_cell, static_cast<std::size_t>(bytes_of(own.type)));
    return static_cast<int64_t>(hash_of({bits[0], bits[1]}));
  }

  bool is_agreement(id s, const group& own) const {
    return g.statements[s].kind == act::check && g.statements[s].container == own.container;
  }

  SDFGXX_COMPACT ballot ballot_for(const group& own, int round) const {
    constexpr ballot::word word_for[] = {ballot::needed, ballot::hoped, ballot::deep};
    ballot made;
    made[ballot::program] = fingerprint_;
    for (id s = g.openings; s != 0; s = g.statements[s].next) {
      if (!is_agreement(s, own)) continue;
      uint64_t& word = made[word_for[g.statements[s].axis]];
      word = mixed(word, value_of(g.statements[s].value, round));
    }
    for (const field_block& block : own.fields.blocks) made[ballot::balance] += block.face_balance(own.member);
    // A rank's own number makes sure that a word differs.
    if (!can_deepen(own)) made[ballot::deep] = mixed(made[ballot::deep], own.member.rank);
    for (const group& other : groups_)
      if (other.votes) made[ballot::hoped] = mixed(made[ballot::hoped], own.member.rank);
    if (groups_.size() > 1)
      made[ballot::token] = hash_of({std::clock(), reinterpret_cast<std::intptr_t>(&own), ranks_hash()});
    return made;
  }

  int64_t ranks_hash() const {
    uint64_t hash = 0;
    for (const group& own : groups_) hash = mixed(hash, own.member.rank);
    return static_cast<int64_t>(hash);
  }

  static bool can_deepen(const group& own) {
    for (const field_block& block : own.fields.blocks)
      if (!block.is_thick_enough_to_deepen()) return false;
    return true;
  }

  SDFGXX_COMPACT std::string judge(group& own, int round) {
    std::string wrong = own.complaint(g);
    if (!wrong.empty()) return wrong;
    if (!own.agrees_in(ballot::needed)) return find_disagreement(own, round);
    if (own.total(ballot::balance) != 0) return find_unlike_faces(own);
    if (round == 0) own.token = own.total(ballot::token);
    own.votes = !own.agrees_in(ballot::hoped);
    arrays_[deep_symbol(own.container)].set_number(int64_t{own.agrees_in(ballot::deep) && can_deepen(own)});
    return {};
  }

  SDFGXX_COLD std::string find_disagreement(group& own, int round) const {
    for (id s = g.openings; s != 0; s = g.statements[s].next) {
      const statement& check = g.statements[s];
      if (!is_agreement(s, own) || check.axis != static_cast<int>(agreement::needed)) continue;
      ballot one;
      one[ballot::needed] = mixed(0, value_of(check.value, round));
      own.hold(one);
      if (own.agrees_in(ballot::needed)) continue;
      const auto kind = static_cast<message>(check.other);
      const std::string what = is_collective(kind) ? join({"the cells or the root of this ", name_of(kind), "; rank ",
                                                           own.member.rank, " has ", value_of(check.value, round)})
                                                   : "a value that decides whether ghost cells are exchanged";
      return join({"the ranks of '", g.name_of(own.container), "' differ in ", what, " (", text_of(check.where), ")"});
    }
    return "the ranks differ";
  }

  SDFGXX_COLD std::string find_unlike_faces(group& own) const {
    for (const field_block& block : own.fields.blocks) {
      ballot one;
      one[ballot::balance] = block.face_balance(own.member);
      own.hold(one);
      if (own.total(ballot::balance) == 0) continue;
      std::string shape;
      for (int axis = 0; axis < block.rank; ++axis) shape += join({axis == 0 ? "" : " x ", block.extent[axis]});
      return join({"neighbouring blocks of '", g.name_of(block.container),
                   "' have faces of different extents; that of rank ", own.member.rank, " is ", shape});
    }
    return "the ranks differ";
  }

  const sdfg_view& g;
  array_state* arrays_;
  list<group>& groups_;
  uint64_t fingerprint_;
};

}  // namespace sdfgxx::detail
