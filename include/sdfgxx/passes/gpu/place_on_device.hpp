// Wraps what the host would do to a device's memory in maps of one iteration, and leaves the values that only kernels
// use on the device. What remains for the host are the reads that it must wait for.
#pragma once

#include "sdfgxx/analysis/gpu/sides.hpp"
#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

class device_placer {
 public:
  constexpr explicit device_placer(sdfg& graph) : g(graph), sides_(graph) {}

  constexpr id place_list(id first, int depth) {
    const list<id> members = g.members(first);
    list<id> placed, run;
    for (int i = 0; i < members.size(); ++i) {
      const id s = members[i];
      const statement own = g.at(s);
      const bool reads_device = own.kind == act::read && lies_on_device(g.containers[own.container]);
      if (reads_device && !sides_.host_needs(own.result)) {
        if (stays_as_it_is(own.container, members, i)) {
          home_.set(own.result, own.container);
          if (!run.empty()) run.push(s);  // The run itself may have written the cell.
        } else {
          run.push(s);
          keep_if_used(own, members, i, depth, placed, run);
        }
      } else if (sides_.runs_on_device(s)) {
        run.push(s);
        if (own.result != 0) keep_fetched(own, members, i, depth, placed, run);
      } else {
        // These take nothing from the run, which can go on past them.
        const bool may_pass =
            own.kind == act::declare || own.kind == act::measure || (own.kind == act::read && !reads_device);
        if (!may_pass) close(run, depth, placed);
        place_inside(s, depth);
        placed.push(s);
      }
    }
    close(run, depth, placed);
    return g.chain(placed);
  }

 private:
  constexpr void place_inside(id s, int depth) {
    const statement own = g.at(s);
    if (own.kind == act::map) return reload(s);
    const id body = own.heads == purpose::library ? own.body : place_list(own.body, depth + (own.is_loop() ? 1 : 0));
    const id otherwise = place_list(own.otherwise, depth);
    g.at(s).body = body;
    g.at(s).otherwise = otherwise;
  }

  // Whether a kernel further on can read the cell for itself.
  constexpr bool stays_as_it_is(id c, const list<id>& members, int from) const {
    if (g.containers[c].rank != 0 || g.containers[c].group != 0 || g.containers[c].travels) return false;
    for (int i = 0; i < members.size(); ++i) {
      if (g.at(members[i]).backward) return false;
      if (i <= from) continue;
      for (const id s : g.tree(members[i]))
        if (g.at(s).container == c && g.at(s).is_write()) return false;
    }
    return true;
  }

  constexpr id keep(const statement& s, int depth, list<id>& placed, list<id>& run) {
    const id c = g.containers.push({.type = g[s.result].type, .where = s.where, .depth = depth, .on_device = true});
    placed.push(g.add({.kind = act::declare, .container = c, .where = s.where}));
    run.push(g.add({.kind = act::store, .container = c, .value = s.result, .where = s.where}));
    home_.set(s.result, c);
    return c;
  }

  // Statements that surely join the same run have the value anyway.
  constexpr void keep_if_used(const statement& s, const list<id>& members, int from, int depth, list<id>& placed,
                              list<id>& run) {
    int i = from + 1;
    while (i < members.size() && joins_any_run(members[i])) ++i;
    result_uses later;
    for (; i < members.size() && !later.has(s.result); ++i)
      for (const id inner : g.tree(members[i])) later.add(g, g.at(inner));
    if (later.has(s.result)) keep(s, depth, placed, run);
  }

  constexpr bool joins_any_run(id s) const {
    const statement& own = g.at(s);
    const bool is_quiet_read = own.kind == act::read && lies_on_device(g.containers[own.container]);
    return (is_quiet_read || sides_.runs_on_device(s)) && (own.result == 0 || !sides_.host_needs(own.result));
  }

  constexpr void keep_fetched(const statement& s, const list<id>& members, int from, int depth, list<id>& placed,
                              list<id>& run) {
    if (!sides_.host_needs(s.result)) return keep_if_used(s, members, from, depth, placed, run);
    const id c = keep(s, depth, placed, run);
    home_.set(s.result, 0);
    close(run, depth, placed);
    const id read = placed[placed.push(g.add({.kind = act::read, .container = c, .where = s.where}))];
    g.at(read).result = g.result_of(read, depth);
    rewriter rewrite(g);
    rewrite.replace(s.result, g.at(read).result);
    sides_.need(g.at(read).result);
    for (int i = from + 1; i < members.size(); ++i) rewrite.update(members[i], depth);
  }

  constexpr void close(list<id>& run, int depth, list<id>& placed) {
    if (run.empty()) return;
    const id body = g.chain(run), counter = g.counter(depth, g.integer(1));
    rewriter(g).update_list(body, depth + 1);
    reload(placed[placed.push(g.add({.kind = act::map, .value = counter, .body = body, .where = g.at(body).where}))]);
    run.truncate(0);
  }

  // Gives a kernel its own reads of the values that were left on the device.
  constexpr void reload(id map) {
    const id last = gpu_band_of(g, map).back(), body = g.at(last).body;
    result_uses used;
    for (const id s : g.everything(body)) used.add(g, g.at(s));
    builder code(g, g.level_of(g.at(last).value) + 1, g.at(map).where);
    rewriter rewrite(g);
    bool any = false;
    for (const id result : used.results) {
      if (home_[result] == 0) continue;
      rewrite.replace(result, code.read(home_[result]));
      any = true;
    }
    if (!any) return;
    rewrite.update_list(body, code.depth());
    code.adopt(body);
    g.at(last).body = code.close();
  }

  sdfg& g;
  sides sides_;
  id_map home_;  // By result: the variable that holds it.
};

constexpr void place_on_device(sdfg& g) { g.body = device_placer(g).place_list(g.body, 0); }

}  // namespace sdfgxx::detail
