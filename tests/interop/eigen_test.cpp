#include <sdfgxx/interop/eigen.hpp>
#include <unsupported/Eigen/CXX11/Tensor>

#include "programs.hpp"

TEST_CASE("Eigen's matrices, blocks, transposes and tensors keep their indices") {
  Eigen::MatrixXd whole(5, 6);
  fill_in([&](int y, int x) -> double& { return whole(y, x); }, 5, 6);
  // [arguments]
  Eigen::Matrix<double, 3, 2, Eigen::RowMajor> out;
  sx::run<number_cells>(whole.block(1, 2, 2, 3).transpose(), out);
  // [/arguments]
  CHECK(is_numbered(out, whole.block(1, 2, 2, 3).transpose(), 3, 2));

  Eigen::Tensor<double, 2> by_columns(5, 6);
  Eigen::Tensor<double, 2, Eigen::RowMajor> by_rows(5, 6);
  sx::run<number_cells>(std::as_const(whole), by_columns);
  sx::run<number_cells>(by_columns, by_rows);
  CHECK(is_numbered(by_columns, whole, 5, 6));
  CHECK(is_numbered(by_rows, by_columns, 5, 6));
  CHECK_REFUSED("shares a cell", sx::run<number_cells>(whole.topRows(2), whole.middleRows(1, 2)));
}

TEST_CASE("a row of a column-major matrix has rank 1, and a stride") {
  Eigen::ArrayXXd cells = Eigen::ArrayXXd::Zero(2, 3);
  sx::run<add_positions>(cells.row(1));
  sx::run<add_positions>(cells.col(0));
  CHECK((cells == Eigen::ArrayXXd{{0, 0, 0}, {1, 1, 2}}).all());
}

TEST_CASE("a view becomes an Eigen::Map with its strides") {
  const std::vector<double> cells{1, 2, 3, 4, 5, 6};
  CHECK(sx::to_eigen(sx::view(cells.data(), 2, 3)) == Eigen::MatrixXd{{1, 2, 3}, {4, 5, 6}});
  CHECK(sx::to_eigen(sx::view(cells.data(), 3).strided(2)) == Eigen::Vector3d(1, 3, 5));
}
