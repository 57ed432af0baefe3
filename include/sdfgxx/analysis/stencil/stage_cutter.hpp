// Cuts a list of statements into stages. A map that writes two edges is two stages, and may be run as such.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/slice.hpp"
#include "sdfgxx/analysis/stencil/stage.hpp"
#include "sdfgxx/ir/polynomial.hpp"

namespace sdfgxx::detail {

class stage_cutter {
 public:
  list<stencil_stage> stages;
  list<id> arrays;  // The declarations of those that the stages share.
  id_set buffers;   // The arrays that belong to windows.
  obstacle found;

  // `holder` is a time loop or a window.
  constexpr stage_cutter(const sdfg& graph, id holder) : g(graph) {
    survey(g.at(holder).body, g.at(holder).heads == purpose::window ? holder : 0, true);
    if (!found && stages.size() > max_stencil_stages) found = {verdict::too_many_stages, holder};
    if (found) return;
    slice needed(g, statements_);
    for (int number = 0; number < stages.size() && !found; ++number) {
      needed.restart();
      for (const id write : writes_)
        if (stage_of_[write] == number + 1) needed.need(write);
      gather(g.at(holder).body, needed, number, 0);
    }
  }

 private:
  constexpr void survey(id first, id window, bool is_outermost) {
    for (id s = first; s != 0 && !found; s = g.at(s).next) {
      const statement& own = g.at(s);
      if (own.kind == act::declare && is_outermost && g.containers[own.container].rank > 0) {
        if (!g.containers[own.container].is_scratch()) found = {verdict::irregular_statement, s};
        window != 0 ? buffers.insert(own.container) : void(arrays.push(s));
        continue;
      }
      if (!is_plain(own) && (own.kind != act::swap || !is_outermost)) found = {verdict::irregular_statement, s};
      order_.set(s, 2 * statements_.push(s) + 2);
      if (own.kind == act::declare) private_.insert(own.container);
      if (own.is_write() && !private_.contains(own.container)) assign_stage(s, window);
      if (own.kind < act::branch) continue;
      const bool opens_window = own.heads == purpose::window;
      const int earlier_writes = writes_.size();
      around_.push(s);
      survey(own.body, opens_window ? s : window, opens_window);
      survey(own.otherwise, window, false);
      around_.pop();
      for (int i = earlier_writes; i < writes_.size() && own.kind == act::loop; ++i)
        order_.set(writes_[i], 2 * statements_.size() + 1);  // Its last turn follows all the loop's reads.
    }
  }

  constexpr bool is_long(const statement& s) const { return s.is_loop() && trips_of(g, s.value, INT32_MAX) > 16; }

  constexpr bool is_plain(const statement& s) const {
    if (s.kind == act::declare) return g.containers[s.container].is_scratch();
    if (s.kind == act::loop && is_long(s)) return false;  // A sweep down a column has a schedule of its own.
    if (s.heads != purpose::none) return s.heads == purpose::window;
    return s.kind <= act::accumulate ? s.kind != act::accumulate || s.result == 0
                                     : act::branch <= s.kind && s.kind <= act::loop;
  }

  constexpr void assign_stage(id write, id window) {
    stencil_stage fresh{write, window, buffers.contains(g.at(write).container)};
    id ordered = 0;
    for (const id s : around_) {
      if (ordered == 0 && g.at(s).kind == act::loop) ordered = s;
      if (ordered == 0 && g.at(s).kind == act::map && s != window) fresh.maps.push(s);
    }
    // The turns of an ordered loop interleave its writes, so those cannot be parted.
    const bool joins = ordered != 0 ? ordered == last_ordered_ : last_ordered_ == 0 && continues_last_stage(fresh);
    if (joins && fresh.fills_buffer != stages.back().fills_buffer) found = {verdict::irregular_statement, ordered};
    if (!joins) stages.push(static_cast<stencil_stage&&>(fresh));
    last_ordered_ = ordered;
    stage_of_.set(writes_[writes_.push(write)], stages.size());
  }

  constexpr bool continues_last_stage(const stencil_stage& next) const {
    if (stages.empty()) return false;
    const stencil_stage& last = stages.back();
    if (next.fills_buffer != last.fills_buffer || next.maps.size() != last.maps.size()) return false;
    if (!next.maps.empty() && next.maps.back() != last.maps.back()) return false;
    const list<id> own = g.items(g.at(next.write).index), other = g.items(g.at(last.write).index);
    for (int back = 1; back <= own.size() && back <= other.size(); ++back)
      if (!differ_by_constant(g, own[own.size() - back], other[other.size() - back])) return false;
    return true;
  }

  constexpr void gather(id first, const slice& needed, int number, int maps_entered) {
    const list<id>& maps = stages[number].maps;
    for (id s = first; s != 0; s = g.at(s).next) {
      if (!needed.has(s)) continue;
      const statement& own = g.at(s);
      stages[number].statements.insert(s);
      if (own.is_access() && !private_.contains(own.container)) stages[number].accesses.push(s);
      const bool is_repeated = maps_entered < maps.size();  // By each tile.
      if (own.kind == act::read && !private_.contains(own.container) && is_overtaken(s, number, is_repeated))
        found = {verdict::value_carried, s, own.container};
      const bool enters = is_repeated && maps[maps_entered] == s;
      if (is_long(own) && !enters && is_repeated) found = {verdict::value_carried, s};
      gather(own.body, needed, number, maps_entered + (enters ? 1 : 0));
      gather(own.otherwise, needed, number, maps_entered);
    }
  }

  // A stage makes the reads that it needs after all the writes of earlier stages. Those outside its innermost map it
  // makes after the writes of its own earlier tiles too.
  constexpr bool is_overtaken(id read, int number, bool is_repeated) const {
    const id owner = g.owner(g.at(read).container);
    for (int i = writes_.size() - 1; i >= 0 && order_[writes_[i]] > order_[read]; --i)
      if (stage_of_[writes_[i]] <= number + (is_repeated ? 1 : 0) && g.owner(g.at(writes_[i]).container) == owner)
        return true;
    return false;
  }

  const sdfg& g;
  list<id> statements_, writes_, around_;
  id_map order_, stage_of_;  // Neither holds a zero.
  id_set private_;
  id last_ordered_ = 0;
};

}  // namespace sdfgxx::detail
