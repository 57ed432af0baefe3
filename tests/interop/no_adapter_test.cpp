// Without its header in interop, one of Eigen's vectors is only a range.
#include <Eigen/Core>

#include "programs.hpp"

TEST_CASE("a range whose cells are not side by side is refused") {
  Eigen::MatrixXf cells = Eigen::MatrixXf::Zero(2, 3);
  sx::buffer<float, 1> two(2), three(3);
  two.data()[1] = 5;
  two.copy_to(cells.col(1));
  CHECK(cells(1, 1) == 5);
  CHECK_REFUSED("do not lie side by side", three.copy_to(cells.row(0)));
  CHECK_REFUSED("do not lie side by side", two.copy_to(cells.block(0, 0, 1, 2)));

  struct backwards : floats {
    auto begin() { return rbegin(); }
  };
  CHECK_REFUSED("do not lie side by side", two.copy_from(backwards{{1, 2}}));
}
