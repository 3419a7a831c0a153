#pragma once

#include <cstddef>

namespace subcat::kernels {

struct MatrixView {
  const float* data = nullptr;
  ptrdiff_t rows = 0;
  ptrdiff_t columns = 0;
  ptrdiff_t row_step = 0;  ///< In floats.
  ptrdiff_t column_step = 1;

  MatrixView transposed() const { return {data, columns, rows, column_step, row_step}; }
};

/// result = a b, row by row with rows `result_step` floats apart. Eigen picks its instructions when it is
/// compiled, which leaves it several times slower in a portable build.
void multiply(const MatrixView& a, const MatrixView& b, float* result, ptrdiff_t result_step);

}  // namespace subcat::kernels
