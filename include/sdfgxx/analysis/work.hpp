// How much a map does, as a formula that the host evaluates at each launch to decide how many workers it is worth.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/split_row.hpp"

namespace sdfgxx::detail {

class work_estimate {
 public:
  id formula = 0;          // A double, in scalar operations.
  bool is_uneven = false;  // Iterations differ in how often their inner loops run.

  constexpr work_estimate(sdfg& graph, id map)
      : g(graph), level_(graph.level_of(graph.at(map).value)), consumes_(graph.at(map).heads == purpose::workers) {
    // The pass that tiles time has already chosen how many tasks the work is worth.
    formula = g.at(map).heads == purpose::time_tiles ? number(0) : of_loop(map, false);
  }

  // How many iterations a band inside the map typically has.
  constexpr id iterations_of(const list<id>& band) {
    id total = number(1);
    for (const id range : band) total = times(total, trips_in(range));
    return total;
  }

 private:
  static constexpr double unknown_trips = 16, vector_speed_up = 4, product_speed_up = 32;

  struct tally {
    int operations = 1;
    id loops = 0;
  };

  constexpr id number(double x) { return g.real(x, scalar::f64); }
  constexpr id times(id a, id b) { return make(g, op::multiply, scalar::f64, a, b); }
  constexpr id plus(id a, id b) { return b == 0 ? a : make(g, op::add, scalar::f64, a, b); }

  constexpr id trips_in(id loop) {
    const statement own = g.at(loop);
    if (consumes_ && g.level_of(own.value) <= level_ + 1) return number(1);  // The launcher knows how many there are.
    const id count = own.kind == act::repeat ? 0 : typical(g.count_of(own.value));
    is_uneven = is_uneven || count != g.count_of(own.value);
    return count != 0 ? cast_to(g, scalar::f64, count) : number(unknown_trips);
  }

  constexpr id of_loop(id loop, bool in_vector) {
    const statement own = g.at(loop);
    tally body;
    count(usual_body_of(g, loop), in_vector || own.vector, body);
    const id turn = plus(number(body.operations / (in_vector || own.vector ? vector_speed_up : 1)), body.loops);
    const id total = times(trips_in(loop), turn);
    return own.heads == purpose::product ? times(total, number(1 / product_speed_up)) : total;
  }

  constexpr void count(id first, bool in_vector, tally& into) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).is_loop()) {
        into.loops = plus(of_loop(s, in_vector), into.loops);
        continue;
      }
      into.operations += meter_.of(g.at(s)).total + 1;
      count(g.at(s).body, in_vector, into);
      count(g.at(s).otherwise, in_vector, into);
    }
  }

  // A count, with the kernel's counters halfway along. None if data from inside the kernel decides it.
  constexpr id typical(id count) {
    const node n = g[count];
    if ((n.levels >> level_) == 0) return count;
    if (n.data) return 0;
    if (typical_[count] == 0) typical_.set(count, typical_of(n));
    return typical_[count];
  }

  constexpr id typical_of(const node& n) {
    const id a = typical(n.a);
    if (n.kind == op::counter) return a != 0 ? make(g, op::divide, scalar::i64, a, g.integer(2)) : 0;
    const id b = typical(n.b), c = typical(n.c);
    return a == 0 || (b == 0 && n.b != 0) || (c == 0 && n.c != 0) ? 0 : remake(g, n, a, b, c);
  }

  sdfg& g;
  int level_;
  bool consumes_;
  cost_meter meter_{g};
  id_map typical_;
};

}  // namespace sdfgxx::detail
