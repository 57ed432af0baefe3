// Puts an exchange before each read of ghost cells that may be stale, where all ranks are sure to come.
//
// What is stale is settled while the call runs: marks say when a field has changed, and an exchange sends only what is
// not fresh. Marks wait as long as they can, so that they come between no maps that could fuse.
#pragma once

#include "sdfgxx/analysis/communication/ghost_survey.hpp"
#include "sdfgxx/passes/communication/declare_fields.hpp"
#include "sdfgxx/passes/communication/exchange_writer.hpp"
#include "sdfgxx/passes/communication/openings.hpp"

namespace sdfgxx::detail {

class exchange_placer {
 public:
  constexpr exchange_placer(sdfg& graph, id grid, field_table& fields, doubt_finder& finder)
      : g(graph), grid_(grid), fields_(fields), finder_(finder), proof_(graph) {}

  constexpr id place_list(id first, bool is_outermost = false) {
    const list<id> members = g.members(first);
    progress done;
    for (int begin = 0, end = 0; begin < members.size(); begin = end) {
      // Statements that only some ranks may come to count as one with what decides that.
      end = begin + 1;
      while (end < members.size() && finder_.reaching(members[end]) >= may_differ) ++end;
      place_unit({members.begin() + begin, end - begin}, done);
    }
    if (!is_outermost) mark_changes(done, members.empty() ? place{} : g.at(members.back()).where);
    return g.chain(done.statements);
  }

 private:
  struct progress {
    list<id> statements;
    list<id> changed;      // Containers with no mark yet.
    exchange_writer open;  // The last exchange, while later reads can still join it.
    id_set changed_since;  // Owners.
  };

  constexpr void mark_changes(progress& done, place where) {
    if (!done.changed.empty()) done.statements.push(mark_on(g, grid_, message::outdate, done.changed, where));
    done.changed.truncate(0);
  }

  constexpr void place_unit(const list<id>& unit, progress& done) {
    const statement first = g.at(unit[0]);
    if (unit.size() == 1 && first.sends == message::assume_fresh && first.container == grid_)
      return assume_fresh(unit[0], done);
    id_set active = active_;
    ghost_survey survey(g, grid_, fields_, active, proof_);
    for (const id s : unit) survey.add(s);
    if (unit.size() == 1 && is_worth_entering(unit[0], survey)) return enter(unit[0], done);
    active_ = active;
    if (const field_use* const late = survey.read_after_write()) refuse(*late);
    for (const field_use& read : survey.reads) provide(read, unit[0], done);
    if (survey.rebinds) agree_on_rebinding(survey);
    bool leaves = first.kind == act::label;
    for (const id s : unit) leaves = leaves || (g.at(s).kind >= act::jump && !exits_of(g, s).empty());
    // A mark on a reference is for what that stands for at the time.
    if (survey.rebinds) mark_changes(done, first.where);
    note_changes(survey, done);
    if (leaves) mark_changes(done, first.where);
    if (leaves) done.open = {};
    for (const id s : unit) done.statements.push(without_marks(s));
  }

  constexpr bool is_worth_entering(id s, const ghost_survey& survey) const {
    if (g.at(s).kind < act::branch || g.at(s).kind == act::map || finder_.deciding(s) >= may_differ) return false;
    for (const field_use& read : survey.reads)
      if (read.is_forced) return true;
    const bool may_be_skipped = g.at(s).kind == act::branch && finder_.deciding(s) == 0 && !survey.reads.empty();
    return may_be_skipped || survey.read_after_write() != nullptr;
  }

  constexpr void enter(id s, progress& done) {
    const statement own = g.at(s);
    mark_changes(done, own.where);
    done.open = {};
    const int facts = proof_.facts();
    own.is_loop() ? proof_.enter(own.value) : proof_.assume(own.value);
    const id body = place_list(own.body);
    proof_.forget_after(facts);
    const id otherwise = place_list(own.otherwise);
    g.at(s).body = body;
    g.at(s).otherwise = otherwise;
    agree_on(g, grid_, finder_, finder_.reaching(s) | finder_.deciding(s), agreement::needed, s);
    done.statements.push(s);
  }

  constexpr void refuse(const field_use& use) {
    g.report(fault::unsafe_exchange, g.at(use.statement).where, g.containers[use.container].name);
  }

  constexpr void provide(const field_use& read, id before, progress& done) {
    const id c = read.container;
    const place where = g.at(read.statement).where;
    if (g.containers[fields_.of(c).container].is_read_only() && !read.is_forced && assumed_.contains(g.owner(c)))
      return;
    for (const id array : fields_.behind(c))
      if (g.containers[array].is_read_only()) g.report(fault::stale_input, where, g.containers[array].name);
    if (finder_.reaching(before) >= may_differ) return refuse(read);
    agree_on(g, grid_, finder_, finder_.reaching(before), agreement::needed, read.statement);
    if (done.open.start == 0 || done.changed_since.contains(g.owner(c)) || g.at(before).sends == message::force) {
      done.open = exchange_writer(g, grid_, where);
      done.changed_since = {};
      if (g.containers[c].group != 0) mark_changes(done, where);
      for (const id s : {done.open.start, done.open.wait}) done.statements.push(s);
    }
    list<id> others;
    for (const id changed : done.changed)
      if (changed != c) others.push(changed);
    done.open.want(c, g.integer(read.depths.bytes), read.is_forced || may_be_changed(c, done.changed));
    done.open.is_forced = done.open.is_forced || read.is_forced;
    done.open.write(g);
    done.changed = others;
    fields_.want(c, read.depths);
  }

  constexpr bool may_be_changed(id c, const list<id>& changed) const {
    for (const id other : changed)
      if (g.owner(other) == g.owner(c)) return true;
    return false;
  }

  constexpr void note_changes(const ghost_survey& survey, progress& done) const {
    for (const field_use& write : survey.writes) {
      const id owner = g.owner(write.container);
      done.changed_since.insert(owner);
      const statement& own = g.at(write.statement);
      if (!own.is_write() && own.kind != act::call) continue;
      list<id> arrays(&write.container, 1);
      if (survey.rebound.contains(owner) || own.sends == message::distribute) arrays = fields_.behind(owner);
      for (const id c : arrays)
        if (!done.changed.contains(c)) done.changed.push(c);
    }
  }

  // Ranks whose references differed would disagree on what is fresh.
  constexpr void agree_on_rebinding(const ghost_survey& survey) {
    for (const field_use& write : survey.writes) {
      if (g.at(write.statement).kind != act::bind && g.at(write.statement).kind != act::swap) continue;
      if (finder_.reaching(write.statement) >= may_differ) refuse(write);
      agree_on(g, grid_, finder_, finder_.reaching(write.statement), agreement::needed, write.statement);
    }
  }

  constexpr void assume_fresh(id s, progress& done) {
    const id c = buffers_of(g, g.at(s))[0].container;
    if (!fields_.has(c) || !active_.contains(g.owner(c)))
      return g.report(fault::bad_field, g.at(s).where, g.containers[c].name);
    mark_changes(done, g.at(s).where);
    done.changed_since.insert(g.owner(c));
    assumed_.insert(g.owner(c));
    agree_on(g, grid_, finder_, finder_.reaching(s), agreement::needed, s);
    done.statements.push(s);
  }

  constexpr id without_marks(id root) {
    const auto strip = [&](id s) {
      if (g.at(s).sends >= message::distribute && g.at(s).container == grid_) g.at(s) = {.next = g.at(s).next};
    };
    for (const id s : g.tree(root)) strip(s);
    return root;
  }

  sdfg& g;
  id grid_;
  field_table& fields_;
  doubt_finder& finder_;
  prover proof_;
  id_set active_, assumed_;  // Owners.
};

// Before any pass, since it gives the program its meaning.
constexpr void place_exchanges(sdfg& g) {
  id_map grid_of;
  for (id c = 1; c < g.containers.size(); ++c) {
    if (g.containers[c].communicator != c) continue;
    doubt_finder finder(g, c);
    agree_on_collectives(g, c, finder);
    if (g.containers[c].grid_axes == 0) continue;
    field_table fields = declare_fields(g, c, grid_of);
    if (g.problem.kind == fault::none) g.body = exchange_placer(g, c, fields, finder).place_list(g.body, true);
  }
}

}  // namespace sdfgxx::detail
