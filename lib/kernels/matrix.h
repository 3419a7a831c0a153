#pragma once

#include <Eigen/Core>

#include "kernels/matrix_product.h"

namespace subcat {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// For a matrix, or a block, map or transpose of one.
template <typename M>
kernels::MatrixView view_of(const M& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols(), matrix.rowStride(), matrix.colStride()};
}

template <typename A, typename B>
RowMatrix times(const A& a, const B& b) {
  RowMatrix result(a.rows(), b.cols());
  kernels::multiply(view_of(a), view_of(b), result.data(), result.cols());
  return result;
}

}  // namespace subcat
