// Derived halos against MPI_Isend and MPI_Irecv by hand, both with and without overlap.
#include "jacobi_program.hpp"
#include "timing.hpp"

namespace {

class by_hand {
 public:
  explicit by_hand(pair_of_blocks& blocks) : p(blocks), pitch_(p.w + 2) {
    MPI_Cart_shift(p.grid, 0, 1, &up_, &down_);
    MPI_Cart_shift(p.grid, 1, 1, &left_, &right_);
    MPI_Type_vector(p.h, 1, int(pitch_), MPI_DOUBLE, &column_);
    MPI_Type_commit(&column_);
  }
  by_hand(const by_hand&) = delete;
  by_hand& operator=(const by_hand&) = delete;
  ~by_hand() { MPI_Type_free(&column_); }

  void run(int round_trips, bool overlaps) const {
    for (int i = 0; i < round_trips; ++i) {
      step(p.b.data(), p.a.data(), overlaps);
      step(p.a.data(), p.b.data(), overlaps);
    }
  }

 private:
  void sweep(double* __restrict to, const double* __restrict from, long top, long bottom, long first, long end) const {
    for (long y = top; y < bottom; ++y)
      for (long i = y * pitch_ + first; i < y * pitch_ + end; ++i)
        to[i] = 0.2 * (from[i] + from[i - 1] + from[i + 1] + from[i - pitch_] + from[i + pitch_]);
  }

  void step(double* to, double* from, bool overlaps) const {
    MPI_Request requests[8];
    int count = 0;
    const auto trade = [&](int peer, long ghost, long own, int length, MPI_Datatype type) {
      if (peer == MPI_PROC_NULL) return;
      MPI_Irecv(from + ghost, length, type, peer, 0, p.grid, requests + count++);
      MPI_Isend(from + own, length, type, peer, 0, p.grid, requests + count++);
    };
    trade(up_, 1, pitch_ + 1, p.w, MPI_DOUBLE);
    trade(down_, (p.h + 1) * pitch_ + 1, p.h * pitch_ + 1, p.w, MPI_DOUBLE);
    trade(left_, pitch_, pitch_ + 1, 1, column_);
    trade(right_, pitch_ + p.w + 1, pitch_ + p.w, 1, column_);
    const auto margin = [&](int peer) { return overlaps && peer != MPI_PROC_NULL ? 1 : 0; };
    const long top = 1 + margin(up_), bottom = p.h + 1 - margin(down_), first = 1 + margin(left_),
               end = p.w + 1 - margin(right_);
    if (!overlaps) MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    sweep(to, from, top, bottom, first, end);
    if (!overlaps) return;
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    sweep(to, from, 1, top, 1, p.w + 1);
    sweep(to, from, bottom, p.h + 1, 1, p.w + 1);
    if (first != 1) sweep(to, from, top, bottom, 1, first);
    if (end != p.w + 1) sweep(to, from, top, bottom, end, p.w + 1);
  }

  pair_of_blocks& p;
  long pitch_;
  int up_ = 0, down_ = 0, left_ = 0, right_ = 0;
  MPI_Datatype column_ = MPI_DATATYPE_NULL;
};

void compare(int h, int w, int cut_axis, int round_trips) {
  pair_of_blocks plain(h, w, cut_axis), overlapping(h, w, cut_axis), ours(h, w, cut_axis), deep(h, w, cut_axis, 4);
  const by_hand first(plain), second(overlapping);
  auto run = sx::compile<jacobi<1>>();
  auto run_deep = sx::compile<jacobi<4>>();
  const std::vector<double> seconds =
      seconds_of(21, {[&] { first.run(round_trips, false); }, [&] { second.run(round_trips, true); },
                      [&] { run(ours.grid, ours.a, ours.b, round_trips); },
                      [&] { run_deep(deep.grid, deep.a, deep.b, round_trips); }});
  require_agreement(ours.agrees_with(plain) && deep.agrees_with(plain) && overlapping.agrees_with(plain), "Jacobi");
  const double per_sweep = 1e6 / (2 * round_trips), best = std::min(seconds[0], seconds[1]);
  if (own_rank() == 0)
    std::printf("| %d x %d, %s | %.1f | %.1f | %.1f | %.2f | %.1f |\n", h, w, cut_axis == 0 ? "rows" : "columns",
                seconds[0] * per_sweep, seconds[1] * per_sweep, seconds[2] * per_sweep, best / seconds[2],
                seconds[3] * per_sweep);
}

}  // namespace

void time_jacobi() {
  if (own_rank() == 0)
    std::puts(
        "| Block, and what travels | By hand, us a sweep | By hand, overlapped | sdfgxx | Speed-up | With 4 layers "
        "|\n|---|--:|--:|--:|--:|--:|");
  for (const int cut_axis : {0, 1}) {
    compare(2048, 2048, cut_axis, 4);
    compare(512, 512, cut_axis, 50);
    compare(128, 128, cut_axis, 500);
  }
}
