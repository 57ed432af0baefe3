// Keeps the large ones of 64M floats, against std::copy_if.
#include <algorithm>
#include <cstdint>
#include <random>
#include <sdfgxx/sdfgxx.hpp>

#include "comparison.hpp"

namespace sx = sdfgxx;

namespace {

// With a capacity of its own the stream might overflow, so it is stored and then copied.
template <bool HasOwnCapacity>
constexpr void keep_large(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto least = g.scalar<float>("least");
  auto capacity = g.scalar<std::int64_t>("capacity");
  auto kept = g.output<float>("kept", N);
  auto count = g.output<std::int64_t>("count");
  auto large = g.stream<float>("large", HasOwnCapacity ? capacity : N);
  g.map(N, [&](sx::index i) { g.if_(x(i) >= least, [&] { large.push(x(i)); }); });
  count() = large.drain(kept);
}

template <int PercentKept, bool HasOwnCapacity = false>
class filter_problem {
 public:
  static constexpr std::int64_t N = 64 << 20;
  static constexpr double bytes = N * sizeof(float) * (1 + PercentKept / 100.0), operations = 0;

  filter_problem() {
    std::mt19937 engine;
    std::generate_n(x_.data(), N, [&] { return static_cast<float>(engine() >> 8) * 0x1p-24F; });
  }

  void run_sdfgxx() { run_(x_, least, N, kept_, sx::view(&count_)); }

  void run_plain() {
    float* const first = plain_kept_.data();
    plain_count_ = std::copy_if(x_.data(), x_.data() + N, first, [](float x) { return x >= least; }) - first;
  }

  // The order is free, so each value is tallied. They are multiples of 2^-24.
  bool results_agree() const {
    std::vector<int> surplus(1 << 24);
    const auto tally = [&](float x) -> int& { return surplus[static_cast<std::size_t>(x * 0x1p24F)]; };
    std::for_each_n(kept_.data(), count_, [&](float x) { ++tally(x); });
    std::for_each_n(plain_kept_.data(), plain_count_, [&](float x) { --tally(x); });
    return count_ > 0 && std::ranges::all_of(surplus, [](int left) { return left == 0; });
  }

 private:
  static constexpr float least = 1 - PercentKept / 100.0F;

  sx::buffer<float, 1> x_{N}, kept_{N}, plain_kept_{N};
  std::int64_t count_ = 0, plain_count_ = 0;
  sx::executable<keep_large<HasOwnCapacity>> run_;
};

const bool registered = compare<filter_problem<50>>("filter_half", {.peer = "copy_if", .must = 2}) &&
                        compare<filter_problem<50, true>>("filter_half_stored", {.peer = "copy_if", .must = 2}) &&
                        compare<filter_problem<1>>("filter_hundredth", {.peer = "copy_if", .must = 2});

}  // namespace
