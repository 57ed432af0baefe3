#include "pipelines.hpp"

#include <Halide.h>

#include <cstdint>
#include <vector>

namespace {

using Halide::Expr, Halide::Func, Halide::ImageParam, Halide::Var;

// Halide lists the contiguous axis first.
template <int Rank>
Halide::Buffer<double> as_buffer(sdfgxx::view<double, Rank> array) {
  std::vector<int> extents;
  for (int axis = Rank - 1; axis >= 0; --axis) extents.push_back(static_cast<int>(array.extent(axis)));
  return Halide::Buffer<double>(array.data(), extents);
}

void fix_shape(Halide::OutputImageParam parameter, const Halide::Buffer<double>& array) {
  for (int axis = 0; axis < array.dimensions(); ++axis)
    parameter.dim(axis).set_bounds(0, array.dim(axis).extent()).set_stride(array.dim(axis).stride());
}

ImageParam as_input(const Halide::Buffer<double>& array) {
  ImageParam input(Halide::Float(64), array.dimensions());
  input.set(array);
  fix_shape(input, array);
  return input;
}

// A pool of Halide's own would compete with OpenMP's threads, which spin after each parallel region.
int on_openmp_threads(Halide::JITUserContext* context, int (*task)(Halide::JITUserContext*, int, std::uint8_t*),
                      int first, int count, std::uint8_t* closure) {
  int status = 0;
#pragma omp parallel for schedule(dynamic) reduction(| : status)
  for (int index = first; index < first + count; ++index) status |= task(context, index, closure);
  return status;
}

Halide::Target host() {
  return Halide::get_host_target().with_feature(Halide::Target::NoAsserts).with_feature(Halide::Target::NoBoundsQuery);
}

std::function<void()> compile(Func result, Halide::Buffer<double> out) {
  fix_shape(result.output_buffer(), out);
  result.jit_handlers().custom_do_par_for = on_openmp_threads;
  result.compile_jit(host());
  return [result, out, target = host()]() mutable { result.realize(out, target); };
}

}  // namespace

std::function<void()> diffusion_in_halide(sdfgxx::view<double, 3> u_cells, sdfgxx::view<double, 3> rate_cells,
                                          sdfgxx::view<double, 3> out_cells) {
  const ImageParam u = as_input(as_buffer(u_cells)), rate = as_input(as_buffer(rate_cells));
  const Var k, j, i, strip;
  Func lap, flux_i, flux_j, out;
  auto limited = [](const Expr& flux, const Expr& slope) { return select(flux * slope > 0, Expr(0.0), flux); };
  lap(k, j, i) = 4 * u(k, j + 1, i + 1) - (u(k, j + 1, i) + u(k, j + 1, i + 2) + u(k, j, i + 1) + u(k, j + 2, i + 1));
  flux_i(k, j, i) = limited(lap(k, j + 1, i + 1) - lap(k, j + 1, i), u(k, j + 2, i + 2) - u(k, j + 2, i + 1));
  flux_j(k, j, i) = limited(lap(k, j + 1, i + 1) - lap(k, j, i + 1), u(k, j + 2, i + 2) - u(k, j + 1, i + 2));
  const Expr divergence = flux_i(k, j, i + 1) - flux_i(k, j, i) + flux_j(k, j + 1, i) - flux_j(k, j, i);
  out(k, j, i) = u(k, j + 2, i + 2) - rate(k, j, i) * divergence;

  // Inlining every stage beat sliding the Laplacian or the fluxes, and computing them tile by tile.
  out.split(i, strip, i, 32).parallel(strip).vectorize(k, host().natural_vector_size<double>());
  out.prefetch(rate, k, j, 2, Halide::PrefetchBoundStrategy::NonFaulting);
  return compile(out, as_buffer(out_cells));
}

std::function<void()> box_filters_in_halide(sdfgxx::view<double, 2> image_cells, sdfgxx::view<double, 2> out_cells) {
  const Var x, y, strip, row;
  auto box_mean = [&](const auto& from) {
    Func across, mean;
    across(x, y) = from(x, y) + from(x + 1, y) + from(x + 2, y);
    mean(x, y) = (across(x, y) + across(x, y + 1) + across(x, y + 2)) / 9;
    return mean;
  };
  Func out = box_mean(box_mean(as_input(as_buffer(image_cells))));

  // Eight rows at once share their sums in registers, which beat every sliding window.
  out.split(y, strip, y, 128).parallel(strip).split(y, y, row, 8).reorder(row, x, y).unroll(row);
  out.vectorize(x, host().natural_vector_size<double>());
  return compile(out, as_buffer(out_cells));
}
