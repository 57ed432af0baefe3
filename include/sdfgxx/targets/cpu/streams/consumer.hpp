// One worker of a consume scope. It takes from an inbox and pushes to an outbox, both its own, so an element costs no
// atomic operation. An idle worker steals by asking: between two bodies, whoever has elements to spare gives them up.
#pragma once

#include <utility>

#include "sdfgxx/ir/streams.hpp"
#include "sdfgxx/targets/cpu/streams/pool.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

class stream_consumer {
 public:
  SDFGXX_COMPACT stream_consumer(const stream_columns& columns, stream_pool& pool)
      : columns_(columns), pool_(pool), margin_(columns.capacity / 2 / pool.workers) {
    if (margin_ > room_for_recursion) margin_ = room_for_recursion;
    const monitor::lock held(pool_.guard);
    pool_.ledger.open(account_);
  }

  stream_consumer(const stream_consumer&) = delete;
  stream_consumer& operator=(const stream_consumer&) = delete;

  // Whether it has run out, met the condition or thrown, the scope is over for all.
  SDFGXX_COMPACT ~stream_consumer() {
    const monitor::lock held(pool_.guard);
    pool_.ledger.close(account_);
    pool_.close_gap(columns_);
    pool_.end();
  }

  // Returns the first of so many slots in the batch.
  SDFGXX_INLINE int64_t reserve(int64_t elements) {
    if (pushed_ + elements > box_size || elements > account_.room()) [[unlikely]]
      make_room(elements);
    account_.pushed.add(elements);
    return std::exchange(pushed_, pushed_ + elements);
  }

  // Returns a slot in the batch, or -1 at the end.
  SDFGXX_INLINE int64_t take() {
    if (pool_.wants_attention() || !has_next()) [[unlikely]] {
      if (!find_next()) return -1;
    }
    const bool takes_newest = next_ == end_ || prefers_newest();
    account_.taken.add(1);
    return takes_newest ? --pushed_ : next_++;
  }

  // The same, where nothing pushes to the stream or measures it.
  SDFGXX_INLINE int64_t take_without_account() {
    return (!pool_.wants_attention() && next_ < end_) || find_next() ? next_++ : -1;
  }

  SDFGXX_INLINE int64_t peek(int64_t distance, int64_t otherwise) const {
    return next_ + distance < end_ ? next_ + distance : otherwise;
  }

  SDFGXX_COMPACT int64_t count_held() {
    const monitor::lock held(pool_.guard);
    return pool_.ledger.held();
  }

  // What a condition has left over stays in the stream.
  SDFGXX_COMPACT void finish() {
    if (pushed_ == 0 && next_ == end_) return;
    const monitor::lock held(pool_.guard);
    pool_.end();
    give_back();
  }

 private:
  static constexpr int64_t box_size = 512, inbox = box_size + most_lanes;
  static_assert(inbox + box_size <= batch_cells);

  SDFGXX_INLINE bool is_crowded() const { return account_.room() < margin_; }
  SDFGXX_INLINE bool prefers_newest() const { return is_crowded() && pushed_ > 0; }
  SDFGXX_INLINE bool has_next() const { return next_ < end_ || prefers_newest(); }

  void empty_outbox() { pool_.put(columns_, 0, std::exchange(pushed_, 0)); }

  void give_back() {
    pool_.put(columns_, next_, end_ - next_);
    next_ = end_;
    empty_outbox();
  }

  void ask_for_room(int64_t elements) {
    if (!pool_.ledger.grant(account_, elements, columns_.capacity)) columns_.overflow();
  }

  SDFGXX_COMPACT void make_room(int64_t elements) {
    const monitor::lock held(pool_.guard);
    if (elements > account_.room()) ask_for_room(elements);
    if (pushed_ + elements > box_size) empty_outbox();
    pool_.offer();
  }

  __attribute__((noinline)) bool find_next() {
    if (pool_.has_ended()) return false;
    const bool is_pool_empty = pool_.size() == 0;
    if (is_pool_empty && pool_.wants_attention() && pushed_ + end_ - next_ > 1) return visit_pool();
    if (has_next() || (is_pool_empty && pushed_ == 1)) return true;
    if (!is_pool_empty || pushed_ == 0) return visit_pool();
    columns_.copy(in_batch(inbox), in_batch(0), pushed_);
    fill_inbox(std::exchange(pushed_, 0));
    return true;
  }

  SDFGXX_COMPACT bool visit_pool() {
    const monitor::lock held(pool_.guard);
    give_back();
    if (!pool_.await_elements()) return false;
    if (account_.room() <= 2 * margin_) ask_for_room(0);
    fill_inbox(pool_.get(columns_, inbox, box_size, is_crowded()));
    pool_.offer();
    return true;
  }

  void fill_inbox(int64_t elements) {
    next_ = inbox;
    end_ = inbox + elements;
  }

  const stream_columns& columns_;
  stream_pool& pool_;
  int64_t margin_;              // With less room than this, it takes the newest.
  int64_t pushed_ = 0;          // The size of the outbox.
  int64_t next_ = 0, end_ = 0;  // Of the inbox.
  account account_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
