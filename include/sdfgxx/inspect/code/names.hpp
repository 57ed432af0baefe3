// Gives everything in a graph an identifier of its own, which is legal in C++, in Python and in SymPy's formulas.
#pragma once

#include <algorithm>
#include <map>

#include "sdfgxx/inspect/escapes.hpp"
#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail::show {

SDFGXX_COLD inline bool is_reserved(const std::string& name) {
  constexpr std::string_view words =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const consteval"
      " constexpr constinit continue decltype default delete do double else enum explicit export extern false float for"
      " friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
      " protected public register requires return short signed sizeof static struct switch template this throw true try"
      " typedef typeid typename union unsigned using virtual void volatile while xor xor_eq"
      " EOF INFINITY NAN NULL errno linux stderr stdin stdout unix"
      " False None True as assert async await def del elif except finally from global import in is lambda nonlocal pass"
      " raise self with yield Max Min int_floor dace std sx"
      // What the printed code calls.
      " abs array atan2 extents bfloat16 ceil complex copysign cos erf exp expm1 floor floor_div half imag log log1p"
      " machine max min mod pow real require round sin sqrt swap tan tanh view_of ";
  return words.find(join({" ", name, " "})) != words.npos || (name.ends_with("_t") && name.find("int") <= 1);
}

// SymPy takes hundreds of names for its own functions. These are the ones that a size might have.
SDFGXX_COLD inline bool is_taken_by_sympy(const std::string& name) {
  constexpr std::string_view words =
      " CC Ci EX FF GF Id LC LM LT Le Li Lt Ne QQ RR Si ZZ all arity comp deg degree denom diff div factor ff field "
      "frac"
      " gcd group id im input iter jn lcm len li limit ln maximum minimum n_order per prime prod product rem rf ring"
      " series shape sign sum take trace yn ";
  return words.find(join({" ", name, " "})) != words.npos;
}

SDFGXX_COLD inline std::string identifier_for(std::string_view wish) {
  constexpr std::size_t longest = 64;
  std::string name;
  for (const char letter : wish.substr(0, longest)) {
    const bool is_plain = ('a' <= (letter | 32) && (letter | 32) <= 'z') || ('0' <= letter && letter <= '9');
    if (is_plain || (!name.empty() && name.back() != '_')) name += is_plain ? letter : '_';
  }
  if (name.empty() || name[0] <= '9') name.insert(0, "v");
  return is_reserved(name) ? name + "_" : name;
}

class name_table {
 public:
  // What a caller spells keeps its name if it can.
  SDFGXX_COLD explicit name_table(const sdfg& graph) : g(graph) {
    for (const bool is_exact : {true, false})
      for (id c = 1; c < g.containers.size(); ++c) {
        const container& own = g.containers[c];
        const bool is_public = own.is_argument() || own.kind == role::symbol || own.persistent;
        if (is_public && (identifier_for(g.text_of(own.name)) == g.text_of(own.name)) == is_exact) of(c);
      }
    for (id c = 1; c < g.containers.size(); ++c) wished_[identifier_for(g.text_of(g.containers[c].name))] = true;
  }

  SDFGXX_COLD const std::string& of(id c) {
    std::string& name = containers_[c];
    if (!name.empty()) return name;
    const container& own = g.containers[c];
    const std::string wish = identifier_for(g.text_of(own.name)) + (is_count_of_stream(c) ? "_size" : "");
    const bool clashes = own.kind <= role::scalar && is_integer(own.type) && is_taken_by_sympy(wish);
    return name = claim(clashes ? wish + "_" : wish, false);
  }

  // One that no container has or wants.
  SDFGXX_COLD std::string fresh(std::string_view wish) { return claim(identifier_for(wish), true); }

  // Loops at one level share a name.
  SDFGXX_COLD const std::string& of_counter(int level) {
    std::string& name = containers_[-1 - level];
    if (name.empty()) name = fresh(level < 9 ? std::string(1, "ijklmnpqr"[level]) : join({"i", level}));
    return name;
  }

  // It has the name of the stream, as its columns do.
  bool is_count_of_stream(id c) const {
    const auto is_its_column = [&](const container& other) {
      return other.is_column && other.name == g.containers[c].name;
    };
    return g.containers[c].is_variable() && std::any_of(g.containers.begin(), g.containers.end(), is_its_column);
  }

 private:
  SDFGXX_COLD std::string claim(const std::string& wish, bool gives_way) {
    int& tries = tries_[wish];
    for (;;) {
      const std::string name = ++tries == 1 ? wish : join({wish, wish.back() <= '9' ? "_" : "", tries});
      if (!(gives_way && wished_.contains(name)) && !is_reserved(name) && taken_.emplace(name, true).second)
        return name;
    }
  }

  const sdfg& g;
  std::map<id, std::string> containers_;
  std::map<std::string, int> tries_, taken_, wished_;
};

constexpr const char* cpp_name_of(scalar type) {
  constexpr const char* names[] = {"bool",     "int8_t",   "uint8_t", "int16_t",        "uint16_t",
                                   "int32_t",  "uint32_t", "int64_t", "uint64_t",       "half",
                                   "bfloat16", "float",    "double",  "complex<float>", "complex<double>"};
  return names[static_cast<int>(type)];
}

}  // namespace sdfgxx::detail::show
