// Reductions and scans over whole arrays.
#include <algorithm>
#include <utility>

#include "check.hpp"

constexpr float infinity = std::numeric_limits<float>::infinity();

// Name no axis, one, or several; a negative axis counts from the end.
constexpr void sums(sx::graph& g) {
  auto B = g.symbol("B"), H = g.symbol("H"), W = g.symbol("W");
  auto a = g.input<double>("a", B, H, W);
  auto total = g.output<double>("total");
  auto over_rows = g.output<double>("over_rows", B, W);
  auto over_ends = g.output<double>("over_ends", 1, H, 1);
  total() = sx::sum(a);
  over_rows = sx::sum<1>(a);
  over_ends = sx::sum<0, -1>(a, sx::keepdims);
}

void test_sums(long b, long h, long w) {
  auto a = check::random<double>(b * h * w), total = check::poisoned<double>(1);
  auto over_rows = check::poisoned<double>(b * w), over_ends = check::poisoned<double>(h);
  std::vector<double> want_total(1), want_rows(b * w), want_ends(h);
  for (long i = 0; i < b * h * w; ++i) {
    want_total[0] += a[i];
    want_rows[i / (h * w) * w + i % w] += a[i];
    want_ends[i / w % h] += a[i];
  }
  sx::run<sums, check::target>(sx::view(a.data(), b, h, w), sx::view(total.data()), sx::view(over_rows.data(), b, w),
                               sx::view(over_ends.data(), 1, h, 1));
  check::close(total, want_total, 1e-10, "sum of everything, H=" + std::to_string(h));
  check::close(over_rows, want_rows, 1e-10, "sum over one axis, H=" + std::to_string(h));
  check::close(over_ends, want_ends, 1e-10, "sum over two axes, H=" + std::to_string(h));
}

// A reduction takes any expression, and keepdims lets its result broadcast back.
constexpr void row_statistics(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto a = g.input<double>("a", H, W);
  auto out = g.output<double>("out", 4, H);
  auto centred = a - sx::mean<1>(a, sx::keepdims);
  out[0] = sx::mean<1>(centred * centred);
  out[1] = sx::amax<1>(a) - sx::amin<1>(a);
  out[2] = sx::prod<1>(1 + a / 8);
  out[3] = sx::reduce<1>(a * a / 100, 0.0, [](auto p, auto q) { return p + q - p * q; });
}

void test_row_statistics(long h, long w) {
  auto a = check::random<double>(h * w), out = check::poisoned<double>(4 * h), want = out;
  for (long y = 0; y < h; ++y) {
    const auto row = a.begin() + y * w;
    double mean = 0, mean_square = 0, product = 1, none = 1;
    for (long x = 0; x < w; ++x) {
      mean += row[x] / static_cast<double>(w);
      mean_square += row[x] * row[x] / static_cast<double>(w);
      product *= 1 + row[x] / 8;
      none *= 1 - row[x] * row[x] / 100;
    }
    want[y] = mean_square - mean * mean;
    want[h + y] = *std::max_element(row, row + w) - *std::min_element(row, row + w);
    want[2 * h + y] = product;
    want[3 * h + y] = 1 - none;
  }
  sx::run<row_statistics, check::target>(sx::view(a.data(), h, w), sx::view(out.data(), 4, h));
  check::close(out, want, 1e-10, "row statistics, W=" + std::to_string(w));
}

// The identities are the infinities, and ties go to the first position even when every cell equals the identity.
constexpr void extremes(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.input<float>("a", N);
  auto values = g.output<float>("values", 2);
  auto positions = g.output<int>("positions", 2);
  values(0) = sx::amin(a);
  values(1) = sx::amax(a);
  positions(0) = sx::argmin(a);
  positions(1) = sx::argmax(a);
}

void test_extremes(const std::vector<float>& a, const std::string& what) {
  std::vector<float> values = check::poisoned<float>(2);
  std::vector<int> positions(2, -1);
  const auto low = std::min_element(a.begin(), a.end()), high = std::max_element(a.begin(), a.end());
  sx::run<extremes, check::target>(a, values, positions);
  check::close(values, {*low, *high}, 0, "extremes of " + what);
  check::close(positions, {static_cast<int>(low - a.begin()), static_cast<int>(high - a.begin())}, 0,
               "positions in " + what);
}

// any and all_of reduce a condition.
constexpr void positive_rows(sx::graph& g) {
  auto a = g.input<int>("a", 3, 2);
  auto some = g.output<int>("some", 3), every = g.output<int>("every", 3);
  some = sx::any<1>(a > 0);
  every = sx::all_of<1>(a > 0);
}

void test_positive_rows() {
  std::vector<int> a{1, 2, 0, 3, -4, 0}, some(3, -1), every(3, -1);
  sx::run<positive_rows, check::target>(sx::view(a.data(), 3, 2), some, every);
  check::close(some, {1, 1, 0}, 0, "any");
  check::close(every, {1, 0, 0}, 0, "all_of");
}

// A scan includes the current cell, as NumPy's cumsum does.
constexpr void scans(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto a = g.input<int>("a", H, W);
  auto sum_down = g.output<int>("sum_down", H, W), peak_across = g.output<int>("peak_across", H, W);
  sum_down = sx::scan<0>(a, sx::plus);
  peak_across = sx::scan<1>(a, sx::max);
}

void test_scans(long h, long w) {
  std::vector<int> a = check::random<int>(h * w, -999, 999), want_sum = a, want_peak = a;
  std::vector<int> sum_down(h * w, std::numeric_limits<int>::min()), peak_across = sum_down;
  for (long i = 0; i < h * w; ++i) {
    if (i >= w) want_sum[i] += want_sum[i - w];
    if (i % w > 0) want_peak[i] = std::max(want_peak[i], want_peak[i - 1]);
  }
  sx::run<scans, check::target>(sx::view(a.data(), h, w), sx::view(sum_down.data(), h, w),
                                sx::view(peak_across.data(), h, w));
  check::close(sum_down, want_sum, 0, "running sum, H=" + std::to_string(h));
  check::close(peak_across, want_peak, 0, "running maximum, H=" + std::to_string(h));
}

int main() {
  test_sums(1, 1, 1);
  test_sums(2, 0, 3);
  test_sums(3, 5, 7);
  test_sums(5, 257, 131);
  test_row_statistics(1, 1);
  test_row_statistics(7, 33);
  test_row_statistics(521, 257);

  const auto few_values = check::random<int>(200'003, 0, 50);
  test_extremes({infinity}, "one infinity");
  test_extremes(std::vector(1'025, infinity), "only infinities");
  test_extremes(std::vector(1'025, -infinity), "only negative infinities");
  test_extremes(check::random<float>(257), "random values");
  test_extremes({few_values.begin(), few_values.end()}, "many ties");

  test_positive_rows();
  for (auto [h, w] : {std::pair{0L, 3L}, {1, 1}, {7, 17}, {65'537, 2}, {2, 65'537}}) test_scans(h, w);
  return check::report();
}
