// One communicator during a call, and the ballots by which its ranks stay in step or all throw.
//
// A ballot is a sum of hashes. Where the ranks should agree, the sum is each one's hash times their number; where they
// should match in pairs, it is zero.
#pragma once

#include <memory>

#include "sdfgxx/runtime/communication/halos.hpp"

namespace sdfgxx::detail {

struct ballot {
  enum word : std::uint8_t { failures, failed_ranks, program, needed, balance, hoped, deep, token, size };
  uint64_t words[size]{};

  uint64_t& operator[](word which) { return words[which]; }
  uint64_t operator[](word which) const { return words[which]; }
};

class group {
 public:
  id container = 0;
  std::unique_ptr<transport> way;
  membership member;
  halos fields;
  uint64_t token = 0;    // Tells this communicator from the others that hold the same place in the program.
  uint64_t balance = 0;  // Of the sends and receives so far.
  bool votes = false;    // Before each collective.
  bool is_open = false;  // The other ranks will take part in another ballot, or have no more to hold.
  bool has_failed = false;

  void enter(const void* handle) {
    member = way->open(handle);
    is_open = true;
    has_failed = votes = false;
    balance = 0;
  }

  void begin_ballot(const ballot& own) {
    total_ = own_ = own;
    way->begin_sum(total_.words);
  }

  // When the call begins.
  void hold(const ballot& own) {
    total_ = own_ = own;
    way->sum_at_once(total_.words);
  }

  ballot failure() const { return {{1, static_cast<uint64_t>(member.rank)}}; }
  uint64_t total(ballot::word which) const { return total_[which]; }
  bool agrees_in(ballot::word which) const { return total_[which] == own_[which] * static_cast<uint64_t>(member.size); }

  // What the last ballot says is wrong with the other ranks, or nothing.
  SDFGXX_COMPACT std::string complaint(const sdfg_view& g) const {
    const char* const name = g.name_of(container);
    if (total_[ballot::failures] == 1)
      return join({"rank ", static_cast<int64_t>(total_[ballot::failed_ranks]), " of '", name, "' has failed"});
    if (total_[ballot::failures] != 0)
      return join({static_cast<int64_t>(total_[ballot::failures]), " other ranks of '", name, "' have failed"});
    if (!agrees_in(ballot::program))
      return join(
          {"the ranks of '", name, "' run different programs, or were built with different options or targets"});
    return {};
  }

  // Before a collective, or at the end of the call.
  SDFGXX_COMPACT void vote(const sdfg_view& g, uint64_t signature, uint64_t pairs, const statement* collective) {
    ballot own;
    own[ballot::needed] = signature;
    own[ballot::balance] = pairs;
    begin_ballot(own);
    way->finish_sum();
    std::string wrong = complaint(g);
    if (wrong.empty() && (!agrees_in(ballot::needed) || total_[ballot::balance] != 0)) wrong = mismatch(g, collective);
    has_failed = !wrong.empty();
    if (has_failed) refuse({wrong});
  }

 private:
  SDFGXX_COLD std::string mismatch(const sdfg_view& g, const statement* collective) const {
    const char* const name = g.name_of(container);
    if (collective == nullptr && agrees_in(ballot::needed))
      return join({"the sends and receives of '", name, "' do not match in their ranks, tags, order, cells or types"});
    if (collective == nullptr)
      return join({"another rank of '", name, "' has come to a collective that this one has not"});
    return join({"the ranks of '", name, "' do not all come to this ", name_of(collective->sends),
                 " with matching counts, types and roots (", text_of(collective->where), ")"});
  }

  ballot own_, total_;
};

}  // namespace sdfgxx::detail
