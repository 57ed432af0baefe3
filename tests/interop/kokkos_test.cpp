#include <sdfgxx/interop/kokkos.hpp>

#include "programs.hpp"

TEST_CASE("Kokkos views of each layout, and subviews, keep their indices") {
  const Kokkos::ScopeGuard kokkos;
  // [arguments]
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> field("field", 5, 6);
  const Kokkos::View<double***, Kokkos::LayoutRight, Kokkos::HostSpace> levels("levels", 5, 6, 2);
  const auto level = Kokkos::subview(levels, Kokkos::ALL, Kokkos::ALL, 1);
  fill_in(field, 5, 6);
  sx::run<number_cells>(field, level);
  // [/arguments]
  CHECK(is_numbered(level, field, 5, 6));
  CHECK(levels(4, 5, 0) == 0);

  const Kokkos::View<const double**, Kokkos::LayoutStride, Kokkos::HostSpace> read_only = level;
  sx::run<number_cells>(read_only, field);
  CHECK(is_numbered(field, level, 5, 6));
  sx::run<add_positions>(Kokkos::subview(levels, 2, Kokkos::ALL, 0));
  CHECK(levels(2, 5, 0) == 5);
}
