// The gradients of random programs give the interpreter's result on the CPU's launcher, and on the emulated GPU.
#include "differences.hpp"
#include "gpu/planned.hpp"

#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif

namespace {

// For the gradient by `a`, `b` and `c`.
struct gradient_arguments {
  random_arguments<double> own, seeds = own, slopes = own;

  auto views(bool column_major = false) {
    const auto given = seeds.views(column_major), wanted = slopes.views(column_major);
    return std::tuple_cat(own.views(column_major),
                          std::tuple(get<3>(given), get<4>(given), get<5>(given), get<6>(given), get<7>(given),
                                     get<1>(wanted), get<2>(wanted), get<3>(wanted)));
  }

  bool is_close_to(const gradient_arguments& other) const {
    const auto agree = [&](std::vector<double> random_arguments<double>::* cells) {
      return are_close(cell_values((slopes.*cells).begin(), (slopes.*cells).end()),
                       cell_values((other.slopes.*cells).begin(), (other.slopes.*cells).end()));
    };
    return own == other.own && agree(&random_arguments<double>::a) && agree(&random_arguments<double>::b) &&
           agree(&random_arguments<double>::c);
  }
};

detail::sdfg random_gradient(int seed) {
  return graph_of([&](sx::graph& g) {
    program_writer<double>(g, seed).write();
    detail::tracer& t = detail::inside::target(g);
    request_gradient(t, arguments_named(t, "a\0b\0c", 6));
  });
}

template <int Seed>
void check_compiled() {
  CAPTURE(Seed);
  auto run = sx::compile<sx::gradient<random_program<double, Seed>, "a", "b", "c">>();
  for (const bool column_major : {false, true}) {
    gradient_arguments arguments{{9, 70}};
    const gradient_arguments expected = interpret(random_gradient(Seed), arguments, column_major);
    std::apply(run, arguments.views(column_major));
    CHECK(arguments.is_close_to(expected));
  }
}

}  // namespace

TEST_CASE("random gradients on the CPU") {
  []<int... Offset>(std::integer_sequence<int, Offset...>) {
    (check_compiled<FIRST_SEED + Offset>(), ...);
  }(std::make_integer_sequence<int, launched_count(3)>{});
}

TEST_CASE("random gradients on the emulated GPU") {
  for (int seed = 0; seed < seed_count(100); ++seed) {
    CAPTURE(seed);
    detail::sdfg g = random_gradient(seed);
    gradient_arguments arguments{{seed % 3, seed % 4 * (seed % 13)}};
    const gradient_arguments expected = interpret(g, arguments);
    g.tile_limit = seed % 5;
    std::apply(plans::planned_graph(g), arguments.views());
    CHECK(arguments.is_close_to(expected));
  }
}
