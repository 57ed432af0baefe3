// A value without its C++ type: a node of the graph or a recipe for one, and the rules on where it may be used.
#pragma once

#include "sdfgxx/frontend/recipe.hpp"
#include "sdfgxx/frontend/tracer.hpp"

namespace sdfgxx::detail {

class handle {
 public:
  constexpr handle() = default;
  constexpr handle(tracer& t, id n) : owner_(&t), node_(n), born_(t.now()) {}
  constexpr explicit handle(const recipe& r) : plain_(new recipe(r)) {}

  constexpr handle(const handle& other)
      : owner_(other.owner_),
        node_(owner_ != nullptr ? other.in(*owner_) : 0),
        born_(owner_ != nullptr ? owner_->now() : other.born_),
        plain_(retain(other.plain_)) {}

  constexpr handle(handle&& other) noexcept
      : owner_(other.owner_), node_(other.node_), born_(other.born_), plain_(retain(other.plain_)) {}

  // A handle is not in the graph, so the new value is right only where control cannot go around the assignment.
  constexpr handle& operator=(const handle& other) {
    if (owner_ != nullptr) {
      if (!owner_->is_current(born_)) owner_->fail(fault::reassigned_value);
      node_ = other.in(*owner_);
      born_.time = owner_->now().time;
    } else if (other.owner_ != nullptr) {
      adopt(*other.owner_, other.in(*other.owner_));
    } else if (plain_ != nullptr && plain_ != other.plain_) {
      spoil();
    }
    return *this;
  }

  constexpr ~handle() {
    if (plain_ != nullptr) release(plain_);
    if (adopted_ && owner_->is_open(born_)) --owner_->scopes[born_.scope].adopted;
  }

  constexpr tracer* owner() const { return owner_; }

  constexpr id in(tracer& t) const {
    if (owner_ == nullptr) return follow(t, plain_);
    t.require_alive(born_);
    return node_;
  }

  // C++ wants an answer now, but the graph has one only when it runs.
  constexpr bool as_condition() const {
    if (owner_ != nullptr) {
      owner_->fail(fault::value_as_condition);
    } else if (plain_->kind == op::constant && is_integer(plain_->written_as) && !plain_->reassigned) {
      return wrap_to(plain_->type, plain_->literal.integer) != 0;
    } else {
      a_value_is_no_condition_use_g_if();
    }
    return false;
  }

  static constexpr handle step(const recipe& r, const handle& a, const handle& b, const handle& c) {
    if (tracer* t = a.owner_ != nullptr ? a.owner_ : b.owner_ != nullptr ? b.owner_ : c.owner_) {
      const id first = a.in(*t);
      const id second = b.in(*t);
      return {*t, perform(*t, r, first, second, c.in(*t))};
    }
    handle later(r);
    later.plain_->operands[0] = retain(a.plain_);
    later.plain_->operands[1] = retain(b.plain_);
    later.plain_->operands[2] = retain(c.plain_);
    return later;
  }

 private:
  static void a_value_is_no_condition_use_g_if() {}

  // The scope that declared this handle is unknown. If the handle outlives the present one, that was not it.
  constexpr void adopt(tracer& t, id n) {
    owner_ = &t;
    node_ = n;
    born_ = t.now();
    adopted_ = true;
    ++t.scopes.back().adopted;
  }

  // With no graph at hand, the fault is reported through a use of the handle, before or after.
  constexpr void spoil() {
    if (plain_->used_by != nullptr) plain_->used_by->fail(fault::reassigned_number);
    release(plain_);
    plain_ = new recipe{.reassigned = true};
  }

  tracer* owner_ = nullptr;
  id node_ = 0;
  birth born_;
  recipe* plain_ = nullptr;
  bool adopted_ = false;
};

constexpr handle apply(op kind, scalar type, const handle& a, const handle& b = {}, const handle& c = {}) {
  return handle::step({.kind = kind, .type = type}, a, b, c);
}

}  // namespace sdfgxx::detail
