// The part of sx::graph that orders statements: loops, branches, jumps and regions.
#pragma once

#include <concepts>

#include "sdfgxx/frontend/declarations.hpp"
#include "sdfgxx/frontend/host_call.hpp"

namespace sdfgxx {

class label {
  friend detail::inside;
  constexpr explicit label(int number) : number_(number) {}
  constexpr int current() const { return number_; }

  int number_;
};

namespace detail {

template <class F>
concept gives_condition = std::invocable<F&> && real_operand<std::remove_cvref_t<std::invoke_result_t<F&>>>;

class control_flow : public declarations {
  using place_type = detail::place;

 public:
  using declarations::declarations;

  template <std::invocable<index> Body>
  constexpr void loop(const range& steps, Body&& body, place_type where = place_type::here()) {
    t.last_place = where;
    const progression counted = progression_of(t, steps);
    loop_nest nest(t, act::loop, &counted, 1);
    turn([&] { body(nest[0]); });
    nest.close();
  }

  template <gives_condition Condition, std::invocable Body>
  constexpr void while_(Condition&& holds, Body&& body, place_type where = place_type::here()) {
    loop_nest nest = open_repeat(where);
    leave_unless(holds());
    turn(body);
    nest.close();
  }

  template <std::invocable Body, gives_condition Condition>
  constexpr void do_while(Body&& body, Condition&& holds, place_type where = place_type::here()) {
    loop_nest nest = open_repeat(where);
    turn(body);
    leave_unless(holds());
    nest.close();
  }

  template <std::invocable Then, std::invocable Otherwise = void(*)()>
  constexpr void if_(const condition& c, Then&& then, Otherwise&& otherwise = &nothing) {
    t.last_place = c.where;
    const id holds = c.holds.in(t);
    const int fork = t.open_fork();
    const id body = branch(then);
    t.part_fork(fork);
    const id other = branch(otherwise);
    t.close_fork(fork);
    t.last_place = c.where;
    t.emit({.kind = act::branch, .value = holds, .body = body, .otherwise = other});
  }

  constexpr void break_(place_type where = place_type::here()) { leave(scope_kind::loop, &scope::exit, where); }
  constexpr void continue_(place_type where = place_type::here()) { leave(scope_kind::loop, &scope::next_turn, where); }
  constexpr void return_(place_type where = place_type::here()) { leave(scope_kind::region, &scope::exit, where); }

  constexpr sdfgxx::label label(const title& name) {
    const id text = named(name);
    const id statement = t.g.add({.kind = act::label, .where = name.where, .hint = {.name = text}});
    return inside::make<sdfgxx::label>(labels_.push({.statement = statement}));
  }

  constexpr void place(const sdfgxx::label& l, place_type where = place_type::here()) {
    t.last_place = where;
    label_use& use = labels_[inside::current(l)];
    const bool entered_from_outside = use.first_jump != 0 && use.first_jump < t.scopes.back().opened_at;
    if (use.placed.time != 0 || entered_from_outside || t.outermost_map() != 0) return fail_at(use);
    t.scopes.back().last_label_at = t.tick();
    if (use.first_jump != 0) t.skip_from(use.first_jump);
    use.placed = t.now();
    use.adopted = t.scopes.back().adopted;
    t.append_label(use.statement);
  }

  constexpr void goto_(const sdfgxx::label& l, place_type where = place_type::here()) {
    t.last_place = where;
    label_use& use = labels_[inside::current(l)];
    if (t.outermost_map() != 0) return t.fail(fault::jump_out_of_map);
    if (use.placed.time != 0) {
      if (!t.is_open(use.placed)) return fail_at(use);
      if (t.scopes[use.placed.scope].adopted > use.adopted) t.fail(fault::reassigned_value);
      t.g.at(use.statement).backward = true;
      t.repeat_from(use.placed.time);
    } else if (use.first_jump == 0) {
      use.first_jump = t.tick();
      t.g.at(use.statement).where = where;
    }
    t.jump_to(use.statement);
  }

  template <std::invocable Body>
  constexpr void region(const title& name, Body&& body) {
    const id text = named(name);
    t.open(scope_kind::region);
    body();
    for (const id outer : t.scopes.back().statements)
      for (const id s : t.g.tree(outer))
        if (t.g.at(s).is_loop() && t.g.at(s).hint.name == 0) t.g.at(s).hint.name = text;
    t.close_block();
  }

  constexpr void require(const condition& c, const char* message) {
    t.last_place = c.where;
    const id holds = c.holds.in(t);
    t.emit({.kind = act::check, .value = holds, .about = demand::requirement, .hint = {.name = t.g.add_text(message)}});
  }

  template <std::copy_constructible F, std::semiregular... First, std::semiregular... Second>
  constexpr void call(F f, const call_arrays<First...>& first = {}, const call_arrays<Second...>& second = {},
                      place_type where = place_type::here()) {
    t.last_place = where;
    trace_call(t, f, first, second);
  }

 protected:
  constexpr loop_nest open_repeat(place_type where) {
    t.last_place = where;
    const progression endless{.count = t.g.integer(INT64_MAX)};
    return {t, act::repeat, &endless, 1};
  }

  constexpr void leave_if(id holds) {
    const int position = t.scopes.size() - 1;
    t.open(scope_kind::branch);
    t.jump_to(t.scopes[position].exit);
    t.emit({.kind = act::branch, .value = holds, .body = t.close_list()});
  }

  constexpr void check_labels() {
    for (const label_use& use : labels_) {
      t.last_place = t.g.at(use.statement).where;
      if (use.first_jump != 0 && use.placed.time == 0) fail_at(use);
    }
  }

 private:
  struct label_use {
    id statement = 0;
    int first_jump = 0;  // Before it was placed.
    birth placed{};
    int adopted = 0;
  };

  static constexpr void nothing() {}
  constexpr void fail_at(const label_use& use) { t.fail(fault::misplaced_label, t.g.at(use.statement).hint.name); }

  template <std::invocable Body>
  constexpr id branch(Body& body) {
    t.open(scope_kind::branch);
    body();
    return t.close_list();
  }

  template <std::invocable Body>
  constexpr void turn(Body&& body) {
    t.open(scope_kind::block);
    body();
    t.close_block();
    t.append_label(t.scopes.back().next_turn);
  }

  constexpr void leave_unless(const condition& c) { leave_if(negation(t.g, c.holds.in(t))); }

  constexpr void leave(scope_kind kind, id scope::* target, place_type where) {
    t.last_place = where;
    for (int position = t.scopes.size() - 1; position >= 0; --position) {
      if (t.scopes[position].kind == scope_kind::map) return t.fail(fault::jump_out_of_map);
      if (t.scopes[position].kind == kind) return t.jump_to(t.scopes[position].*target);
    }
    t.fail(fault::jump_outside_loop);
  }

  list<label_use> labels_;
};

}  // namespace detail
}  // namespace sdfgxx
