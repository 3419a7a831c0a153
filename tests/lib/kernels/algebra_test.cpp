#include <numeric>

#include "every_target.h"
#include "kernels/byte_vectors.h"
#include "kernels/matrix_product.h"

namespace subcat::test {
namespace {

// Small whole numbers, whose sums are exact in any order.
std::vector<float> whole_floats(Dice& dice, int count) {
  const std::vector<int8_t> values = dice.weights(count, -9, 9);
  return {values.begin(), values.end()};
}

TEST(MatrixProduct, MatchesThePlainVersion) {
  Dice dice;
  for (const auto& [rows, depth, columns] : {std::array{1, 1, 1}, {7, 3, 33}, {13, 300, 64}, {5, 513, 2}}) {
    const std::vector<float> a = whole_floats(dice, rows * depth);
    const std::vector<float> b = whole_floats(dice, depth * columns);
    for (const kernels::MatrixView right :
         {kernels::MatrixView{b.data(), depth, columns, columns}, {b.data(), depth, columns, 1, depth}}) {
      std::vector<float> wanted(size_t{1} * rows * columns);
      for (int i = 0; i < rows * columns; ++i) {
        for (int k = 0; k < depth; ++k)
          wanted[i] += a[i / columns * depth + k] * b[k * right.row_step + i % columns * right.column_step];
      }
      const kernels::MatrixView left{a.data(), rows, depth, depth};
      on_every_target([&] {
        std::vector<float> product(wanted.size(), 99);
        kernels::multiply(left, right, product.data(), right.columns);
        EXPECT_EQ(product, wanted);
      });
    }
  }
}

TEST(ByteVectors, MatchThePlainVersions) {
  Dice dice;
  const std::vector<float> weights = whole_floats(dice, 96);
  const Image image = dice.image(96, 1);
  const std::span bytes(image.view().data, 96);
  on_every_target([&] {
    EXPECT_EQ(kernels::dot_bytes(weights, bytes),
              std::inner_product(weights.begin(), weights.end(), bytes.begin(), 0.F));
    std::vector<float> sums = weights;
    kernels::add_bytes(sums, -2, bytes);
    for (size_t i = 0; i < sums.size(); ++i)
      EXPECT_EQ(sums[i], weights[i] - 2 * static_cast<float>(bytes[i]));
  });
}

}  // namespace
}  // namespace subcat::test
