// What compiled kernels do to the emulated device's memory, and that the device notices when a step is left out.
#include <algorithm>

#include "../../examples/diffusion_program.hpp"
#include "counting.hpp"

namespace {

constexpr int sector = 32;

constexpr void attend(sx::graph& g) {
  auto L = g.symbol("L"), D = g.symbol("D");
  auto q = g.input<float>("q", L, D), k = g.input<float>("k", L, D), v = g.input<float>("v", L, D);
  auto out = g.output<float>("out", L, D);
  out = sx::matmul(sx::softmax<-1>(sx::matmul(q, sx::transpose(k))), v);
}

constexpr void two_chains(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N), y = g.input<float>("y", N);
  auto out = g.output<float>("out", N);
  auto doubled = g.transient<float>("doubled", N), negated = g.transient<float>("negated", N);
  g.map(N, [&](sx::index i) { doubled(i) = 2 * x(i); }).no_fusion();
  g.map(N, [&](sx::index i) { negated(i) = -y(i); }).no_fusion();
  g.map(N, [&](sx::index i) { out(i) = doubled(i) + negated(i); });
}

constexpr void count_into_bins(sx::graph& g) {
  auto N = g.symbol("N");
  auto bin = g.input<int>("bin", N);
  auto counts = g.inout<int>("counts", 3);
  auto bytes = g.inout<std::uint8_t>("bytes", 3);
  auto tiny = g.inout<float>("tiny", 3);
  g.map(N, [&](sx::index i) {
    counts(bin(i)) += 1;
    bytes(bin(i)) += 1;
    tiny(bin(i)) += 0x1p-149F;
  });
}

constexpr void count_leaves(sx::graph& g) {
  auto N = g.symbol("N");
  auto depth = g.input<int>("depth", N);
  auto leaves = g.inout<int>("leaves");
  auto pending = g.stream<int>("pending", 16 * N);
  g.map(N, [&](sx::index i) { pending.push(depth(i)); });
  g.consume(pending, 4096, [&](sx::value<int> left, sx::index) {
    g.if_(left == 0, [&] { leaves() += 1; }, [&] { g.loop(2, [&](sx::index) { pending.push(left - 1); }); });
  });
}

constexpr void keep_positive(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
  auto out = g.inout<int>("out", N);
  auto kept = g.stream<int>("kept", N);
  g.map(N, [&](sx::index i) { g.if_(x(i) > 0, [&] { kept.push(x(i)); }); });
  kept.drain(out);
}

struct diffusion_case {
  int i = 16, j = 32, k = 32;
  std::vector<double> u = table_of((i + 4) * (j + 4) * k, [](int at) { return 1.0 * scrambled(at); });
  std::vector<double> rate = std::vector<double>(i * j * k, 0.25);

  template <class Target>
  std::vector<double> on() const {
    std::vector<double> out(rate.size());
    sx::run<diffuse, Target>(sx::view(u.data(), i + 4, j + 4, k), sx::view(rate.data(), i, j, k),
                             sx::view(out.data(), i, j, k));
    return out;
  }
};

bool chains_are_right(const detail::simt_settings& chosen) {
  const device_settings device(chosen);
  const floats x = small_floats(600), y(600, 1);
  floats out(600);
  sx::run<two_chains, sx::simt>(x, y, out);
  return out == table_of(600, [&](int i) { return 2 * x[i] - 1; });
}

}  // namespace

TEST_CASE("fused diffusion moves at most one and a half times its compulsory bytes") {
  static_assert(sx::stats<diffuse, sx::simt>.kernels == 1 && sx::stats<diffuse, sx::simt>.transients == 0);
  // Rows of 81 cells start anywhere in a sector.
  for (const auto& [width, problem] : {std::pair{32, diffusion_case{}}, {64, {}}, {32, {.i = 31, .j = 33, .k = 81}}}) {
    const auto expected = problem.on<sx::interpreter>();
    std::vector<double> found;
    const auto counts = counted([&found, &sizes = problem] { found = sizes.on<sx::simt>(); },
                                {.warp_width = width, .counts_transactions = true});
    CHECK(found == expected);
    const auto moved = static_cast<double>(sector * (counts.loads.transactions + counts.stores.transactions));
    const auto compulsory = static_cast<double>(8 * (problem.u.size() + 2 * problem.rate.size()));
    CHECK(moved >= compulsory);
    CHECK(moved <= 1.5 * compulsory);
  }
}

TEST_CASE("attention stores no scores") {
  constexpr int l = 200, d = 16;
  const floats v = small_floats(l * d), q(l * d);
  floats out(l * d);
  const auto grid = [](auto& cells) { return sx::view(cells.data(), l, d); };
  const auto counts =
      counted([&] { sx::run<attend, sx::simt>(grid(q), grid(v), grid(v), grid(out)); }, {.counts_transactions = true});
  CHECK(sector * counts.stores.transactions == sizeof(float) * l * d);
  float first_column = 0;
  for (int key = 0; key < l; ++key) first_column += v[key * d];
  CHECK(out[(l - 1) * d] == doctest::Approx(first_column / l));
}

TEST_CASE("maps load four floats at once, and independent work goes to other streams") {
  const auto counts = counted([] {
    floats x(600), out(600);
    sx::run<two_chains, sx::simt>(x, x, out);
  });
  CHECK(counts.wide_loads == 4 * 600 / 4);
  CHECK(counts.streams_used >= 2);
  static_assert(sx::stats<two_chains, sx::simt>.copies == 3);
  CHECK(counts.copies_to_device == 2);
  CHECK(counts.copies_to_host == 1);
}

TEST_CASE("lanes that meet in a cell make one atomic update, which keeps bytes apart and subnormals whole") {
  for (const int width : {32, 64}) {
    const ints bin = table_of(3000, [](int i) { return i < 2900 ? 0 : 1; });
    ints counts(3);
    std::vector<std::uint8_t> bytes(3);
    floats tiny(3);
    const auto seen =
        counted([&] { sx::run<count_into_bins, sx::simt>(bin, counts, bytes, tiny); }, {.warp_width = width});
    CHECK(counts == ints{2900, 100, 0});
    CHECK(bytes == std::vector<std::uint8_t>{2900 % 256, 100, 0});
    CHECK(tiny == floats{2900 * 0x1p-149F, 100 * 0x1p-149F, 0});
    CHECK(seen.atomics < 3 * 3000);
  }
}

TEST_CASE("a warp's pushes share atomic operations") {
  const ints x = table_of(6400, scrambled);
  const auto positive = std::count_if(x.begin(), x.end(), [](int cell) { return cell > 0; });
  for (const int width : {32, 64}) {
    ints out(x.size());
    const auto seen = counted([&] { sx::run<keep_positive, sx::simt>(x, out); }, {.warp_width = width});
    CHECK(std::count(out.begin(), out.end(), 0) == std::ssize(x) - positive);
    CHECK(seen.atomics < positive / 4);
  }
}

TEST_CASE("a consume scope ends though its blocks run one after another") {
  int leaves = 0;
  const device_settings device({.multiprocessors = 1});
  sx::run<count_leaves, sx::simt>(ints(1000, 3), sx::view(&leaves));
  CHECK(leaves == 8000);
}

TEST_CASE("the emulated device catches a removed barrier") {
  const diffusion_case problem;
  const auto expected = problem.on<sx::simt>();
  const device_settings device({.dropped_barrier = {0}});
  CHECK(problem.on<sx::simt>() != expected);
}

TEST_CASE("the emulated device catches each removed copy") {
  CHECK(chains_are_right({}));
  for (const int copy : {0, 1, 2}) CHECK(!chains_are_right({.dropped_copy = {copy}}));
}

TEST_CASE("the emulated device catches a removed event") {
  int caught = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    CHECK(chains_are_right({.seed = seed}));
    // The first wait starts a second stream, and the next joins the chains.
    caught += chains_are_right({.seed = seed, .dropped_wait = {1}}) ? 0 : 1;
  }
  CHECK(caught >= 5);
}
