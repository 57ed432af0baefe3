// Random programs, compiled for the emulated device, give the interpreter's result.
#include <utility>

#include "gpu/counting.hpp"
#include "random/interpret.hpp"

namespace {

template <int Seed>
using number_for = std::tuple_element_t<Seed % 4, std::tuple<std::uint8_t, float, double, std::uint64_t>>;

template <exact_number T>
void check_launcher(int seed, void (*run)(random_arguments<T>&, bool column_major)) {
  CAPTURE(seed);
  const detail::sdfg g = prepared_graph<T>(seed);
  for (const auto& [h, w, warp] : {std::tuple{0, 0, 32}, {2, 11, 64}, {14, 70, 32}}) {
    CAPTURE(w);
    const device_settings device({.warp_width = warp, .seed = std::uint64_t(seed)});
    random_arguments<T> arguments(h, w);
    const random_arguments<T> expected = interpret(g, arguments, warp == 64);
    run(arguments, warp == 64);
    CHECK((arguments == expected));
  }
}

template <int Seed>
void run_compiled(random_arguments<number_for<Seed>>& arguments, bool column_major) {
  static auto run = sx::compile<random_program<number_for<Seed>, Seed>, sx::simt>();
  std::apply(run, arguments.views(column_major));
}

}  // namespace

TEST_CASE("the GPU launcher agrees with the interpreter on random programs") {
  []<int... Seed>(std::integer_sequence<int, Seed...>) {
    (check_launcher(Seed, run_compiled<Seed>), ...);
  }(std::make_integer_sequence<int, launched_count(12)>{});
}
