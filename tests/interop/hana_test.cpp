#include <sdfgxx/interop/hana.hpp>

#include "language/harness.hpp"

// [model]
struct model {
  BOOST_HANA_DEFINE_STRUCT(model, (std::vector<double>, wind), (std::string, title), (std::vector<double>, heat),
                           (double, rate));
};

constexpr void warm(sx::graph& g) {
  auto N = g.symbol("N");
  auto heat = g.inout<double>("heat", N), wind = g.input<double>("wind", N);
  auto rate = g.scalar<double>("rate"), dt = g.scalar<double>("dt");
  heat += rate * dt * wind;
}

inline void step(model& state) { sx::run<warm>(state, sx::arg<"dt">(0.5)); }
// [/model]

TEST_CASE("the members of a reflected struct go to the arguments of their names, and the others are left alone") {
  model state{{1, 2}, "test", {10, 20}, 4};
  step(state);
  CHECK(state.heat == std::vector<double>{12, 24});
  CHECK(state.wind == std::vector<double>{1, 2});
  state.wind.pop_back();
  CHECK_REFUSED("'wind' has extent 1", step(state));
}
