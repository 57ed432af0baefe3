// Copies statements, with containers, labels and results of their own. Jumps must go forward.
#pragma once

#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

class tree_copier {
 public:
  constexpr tree_copier(sdfg& graph, builder& into) : rewrite(graph), g(graph), code(into) {}

  rewriter rewrite;
  id_map renamed;  // Containers.

  constexpr id name_of(id c) const { return renamed[c] != 0 ? renamed[c] : c; }

  // `copy_list` copies each list that the statement holds.
  template <callable<id> CopyList>
  constexpr void copy(id s, const CopyList& copy_list) {
    statement own = g.at(s);
    code.move_to(own.where);
    if (own.kind == act::branch)
      return code.branch(rewrite(own.value), [&] { copy_list(own.body); }, [&] { copy_list(own.otherwise); });
    if (own.is_loop()) return copy_loop(s, rewrite(g.count_of(own.value)), [&] { copy_list(own.body); });
    if (own.kind == act::label) return place(s);
    if (own.kind == act::jump) own.other = label_for(own.other);
    if (own.kind == act::declare) declare(own.container);
    own.index = rewrite(own.index);
    if (own.kind != act::none) add(own);
  }

  constexpr void copy_whole(id first) {
    for (id s = first; s != 0; s = g.at(s).next) copy(s, [this](id inner) { copy_whole(inner); });
  }

  template <callable Body>
  constexpr void copy_loop(id s, id count, const Body& body) {
    const statement own = g.at(s);
    const id made = code.loop(own.kind, count, [&](id counter) {
      rewrite.replace(own.value, counter);
      body();
      code.move_to(own.where);
    });
    g.at(made).hint = own.hint;
    g.at(made).combine = own.combine;
  }

  // Its index is rewritten already.
  constexpr void add(statement own) {
    list<id> coded;
    for (const call_buffer& buffer : buffers_of(g, own))
      coded.push(g.integer(call_buffer{name_of(buffer.container), buffer.is_written}.code()));
    own.container = name_of(own.container);
    own.value = own.kind == act::call ? g.tuple(coded) : rewrite(own.value);
    own.combine = rewrite(own.combine);
    const id made = code.add(own);
    if (own.result == 0) return;
    g.at(made).result = g.result_of(made, code.depth());
    rewrite.replace(own.result, g.at(made).result);
  }

 private:
  constexpr void declare(id c) {
    container own = g.containers[c];
    own.extents = rewrite(own.extents);
    own.depth = code.depth();
    renamed.set(c, g.containers.push(own));
  }

  constexpr id label_for(id old) {
    if (labels_[old] == 0) labels_.set(old, g.add({.kind = act::label, .where = g.at(old).where}));
    return labels_[old];
  }

  constexpr void place(id label) {
    code.adopt(label_for(label));
    labels_.set(label, 0);
  }

  sdfg& g;
  builder& code;
  id_map labels_;
};

// Puts the builder's statements before `s`. Returns the id that `s` has then.
constexpr id insert_before(sdfg& g, builder& code, id s) {
  const id moved = g.add(g.at(s));
  g.at(moved).next = 0;
  code.adopt(moved);
  code.replace(s);
  return moved;
}

}  // namespace sdfgxx::detail
