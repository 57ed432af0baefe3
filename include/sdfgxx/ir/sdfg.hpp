// The graph: what the front end builds, the passes rewrite and the interpreter runs.
#pragma once

#include "sdfgxx/ir/fold.hpp"
#include "sdfgxx/ir/library_job.hpp"
#include "sdfgxx/ir/statement.hpp"

namespace sdfgxx::detail {

// The user's own C++, with its types erased.
struct foreign_code {
  void (*tasklet)(const number* inputs, number* outputs) = nullptr;
  void (*host_call)(const void* state, const array_state* const* arrays) = nullptr;
  bool has_state = false;
  void (*probe)(const uint64_t* cells) = nullptr;  // Of a tasklet. It is compiled for a GPU, and never run.
  bool takes_stream = false;  // Its arrays are followed by an entry that points to a GPU's stream, or by none.
  void (*derivative)(const number* inputs, number* outputs) = nullptr;  // Of each output in turn, by each input.
  void (*probe_of_derivative)(const uint64_t* cells) = nullptr;
};

// Extent `axis` of `argument` is `factor * symbol + rest`, where both are known by then.
struct equation {
  id symbol = 0, argument = 0;
  int axis = 0;
  id factor = 0, rest = 0;
};

struct sdfg_roots {
  id body = 0;
  id preconditions = 0;  // The checks that need only sizes, in their control flow. They run before the body.
  id openings = 0;       // The distributed fields, and checks with the values that ranks compare when a call begins.
  int requests = 0;
  int gradients = 0;  // How many times it is yet to be differentiated.
  finding problem{};
  id threads = 0, near_cache = 0, far_cache = 0;  // Symbols that the target sets, if any tile depends on them.
  // Without these, the passes for them need not run.
  bool has_products = false, has_windows = false, has_ordered_loops = false, has_short_loops = false;
  bool has_index_choices = false, has_streams = false;
  bool uses_blas = false, for_gpu = false, reproducible = false, overlaps = true, is_profiled = false;
  int largest_plan = max_statements;  // That the compiler has the budget for, in the measure of analysis/room.hpp.
  int tile_limit = 0;                 // Lets a test see many tiles in a small array.
  library_jobs gpu_libraries{};
};

struct sdfg : expressions, sdfg_roots {
  list<statement> statements{1};
  list<container> containers{1};
  list<char> text{1};
  list<number> numbers{};
  list<foreign_code> foreign{};
  list<equation> equations{};
  list<note> notes{};

  constexpr statement& at(id s) { return statements.begin()[s]; }
  constexpr const statement& at(id s) const { return statements.begin()[s]; }
  constexpr const statement& before_time_tiles(id s) const {
    return at(at(s).kind == act::loop && at(s).other != 0 ? at(s).other : s);
  }
  constexpr const char* text_of(id name) const { return text.begin() + name; }
  constexpr id extent(id c, int axis) const { return item(containers[c].extents, axis); }

  // Containers with different cells never have the same owner.
  constexpr id owner(id c) const { return containers[c].group != 0 ? containers[c].group : c; }

  constexpr id add_text(const char* letters) {
    const id start = text.size();
    do text.push(*letters);
    while (*letters++ != '\0');
    return start;
  }

  constexpr id add_prefixed_text(const char* prefix, id name) {
    const id start = text.size();
    for (; *prefix != '\0'; ++prefix) text.push(*prefix);
    do text.push(text[name]);
    while (text[name++] != '\0');
    return start;
  }

  constexpr bool text_is(id name, const char* letters) const {
    for (const char* own = text_of(name); *own == *letters; ++own, ++letters)
      if (*own == '\0') return true;
    return false;
  }

  // Only the first fault counts, since the others may follow from it.
  constexpr void report(fault kind, place where, id name = 0) {
    if (problem.kind == fault::none) problem = {kind, where, name};
  }

  constexpr id parameter(id c) {
    const bool is_size = containers[c].kind == role::symbol;
    return intern({.kind = op::parameter, .type = containers[c].type, .immediate = c, .nonnegative = is_size});
  }

  // The value that the statement `s` gives, when it stands in `depth` loops.
  constexpr id result_of(id s, int depth) {
    const statement& reader = at(s);
    const container& from = containers[reader.container];
    const level_mask levels = levels_below(depth);
    return intern({.kind = op::result,
                   .type = reader.kind == act::measure ? scalar::i64 : from.type,
                   .immediate = s,
                   .levels = levels,
                   .varies = from.is_read_only() ? (*this)[reader.index].varies : levels,
                   .data = true});
  }

  constexpr id add(const statement& s) { return statements.push(s); }

  // The statements of the list that starts at `first`.
  constexpr list<id> members(id first) const {
    list<id> all;
    for (id s = first; s != 0; s = at(s).next) all.push(s);
    return all;
  }

  // Links statements into a list, leaving out those that were erased.
  constexpr id chain(const list<id>& ordered) {
    id first = 0;
    for (int i = ordered.size() - 1; i >= 0; --i) {
      statement& s = at(ordered[i]);
      if (s.kind == act::none) continue;
      s.next = first;
      first = ordered[i];
    }
    return first;
  }

  // Appends the list at `first` and all that it holds, in program order.
  constexpr void collect(id first, list<id>& into) const {
    for (id s = first; s != 0; s = at(s).next) collect_tree(s, into);
  }

  constexpr void collect_tree(id s, list<id>& into) const {
    into.push(s);
    if (at(s).kind < act::branch) return;
    collect(at(s).body, into);
    collect(at(s).otherwise, into);
  }

  constexpr list<id> everything(id first) const {
    list<id> all;
    collect(first, all);
    return all;
  }

  constexpr list<id> tree(id s) const {
    list<id> all;
    collect_tree(s, all);
    return all;
  }

  // Replaces both lists inside `s` with what `change` makes of them.
  template <callable<id> Change>
  constexpr void change_lists(id s, const Change& change) {
    if (at(s).kind < act::branch) return;
    const id new_body = change(at(s).body);
    const id new_otherwise = at(s).otherwise != 0 ? change(at(s).otherwise) : 0;
    at(s).body = new_body;
    at(s).otherwise = new_otherwise;
  }
};

}  // namespace sdfgxx::detail
