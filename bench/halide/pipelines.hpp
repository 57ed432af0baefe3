// Stencils in Halide, scheduled by hand. Each is compiled for the arrays that it is given, so its extents are
// constants.
#pragma once

#include <functional>
#include <sdfgxx/support/view.hpp>

std::function<void()> diffusion_in_halide(sdfgxx::view<double, 3> u, sdfgxx::view<double, 3> rate,
                                          sdfgxx::view<double, 3> out);

std::function<void()> box_filters_in_halide(sdfgxx::view<double, 2> image, sdfgxx::view<double, 2> out);
