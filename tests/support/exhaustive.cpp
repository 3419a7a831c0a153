#include "exhaustive.h"

#include <limits>
#include <map>

#include "detect/hog/scoring.h"
#include "kernels/matrix.h"
#include "subcat/detector.h"

namespace subcat::test {
namespace {

// A level as floats, with its padding. A cell is a row.
struct FloatLevel {
  explicit FloatLevel(const FeatureMap& features)
      : columns(features.columns() + 2 * FeatureMap::kPadding),
        cells(columns * (features.rows() + 2 * FeatureMap::kPadding), kChannels) {
    for (int y = -FeatureMap::kPadding; y < features.rows() + FeatureMap::kPadding; ++y) {
      const Cell first{-FeatureMap::kPadding, y};
      std::copy_n(features.at(first), columns * kChannels, &cells(index(first), 0));
    }
    cells /= kFeatureScale;
  }

  Eigen::Index index(Cell cell) const {
    return (cell.y + FeatureMap::kPadding) * columns + cell.x + FeatureMap::kPadding;
  }

  // A row for each of some filters of one size, and a column for each corner. Each filter row is one product.
  RowMatrix respond(const std::vector<const Filter*>& filters) const {
    if (filters.empty()) return {};
    const Eigen::Index rows = filters[0]->rows;
    const Eigen::Index length = Eigen::Index{filters[0]->columns} * kChannels;
    RowMatrix weights(rows * std::ssize(filters), length);
    for (Eigen::Index i = 0; i < std::ssize(filters); ++i) {
      std::copy_n(filters[i]->dequantize().begin(), rows * length, &weights(i * rows, 0));
    }
    RowMatrix products(cells.rows() - filters[0]->columns + 1, weights.rows());
    constexpr Eigen::Index kChunk = 1020;
    for (Eigen::Index i = 0; i < products.rows(); i += kChunk) {
      kernels::multiply({&cells(i, 0), std::min(kChunk, products.rows() - i), length, kChannels},
                        view_of(weights.transpose()), &products(i, 0), products.cols());
    }
    RowMatrix sums = RowMatrix::Zero(std::ssize(filters), cells.rows());
    for (Eigen::Index corner = 0; corner + (rows - 1) * columns < products.rows(); ++corner) {
      for (Eigen::Index i = 0; i < sums.rows(); ++i) {
        for (Eigen::Index y = 0; y < rows; ++y)
          sums(i, corner) += products(corner + y * columns, i * rows + y);
      }
    }
    return sums;
  }

  Eigen::Index columns;
  RowMatrix cells;
};

void add_best_shift(const Part& part, const float* at_anchor, Eigen::Index columns, size_t index,
                    Placement& placement) {
  float best = std::numeric_limits<float>::lowest();
  for (int dx = -kMaxPartShift; dx <= kMaxPartShift; ++dx) {
    for (int dy = -kMaxPartShift; dy <= kMaxPartShift; ++dy) {
      const float score = at_anchor[dy * columns + dx] - part.cost_x(dx) - part.cost_y(dy);
      if (score <= best) continue;
      best = score;
      placement.shifts.at(index) = {static_cast<int8_t>(dx), static_cast<int8_t>(dy)};
    }
  }
  placement.score += best;
}

class ExhaustiveScan {
 public:
  explicit ExhaustiveScan(const Pyramid& pyramid) : pyramid_(pyramid) {}

  void scan(const Model& model, int m, int k, int level, std::vector<Candidate>& found) {
    const Mixture& mixture = model.mixtures[m];
    const Subcategory& subcategory = mixture.subcategories[k];
    const FloatLevel& coarse = floats(level);
    const FloatLevel& fine = floats(level - kLevelsPerOctave);
    std::vector<const Filter*> filters;
    filters.reserve(subcategory.parts.size());
    for (const Part& part : subcategory.parts) filters.push_back(&part.filter);
    const RowMatrix parts = fine.respond(filters);
    const RowMatrix root = coarse.respond({&subcategory.root});
    const RowMatrix rigid = subcategory.fine.empty() ? RowMatrix() : fine.respond({&subcategory.fine});

    const CellArea corners = corners_to_scan(subcategory, pyramid_, level);
    for (int y = corners.y.first; y <= corners.y.last; ++y) {
      for (int x = corners.x.first; x <= corners.x.last; ++x) {
        Placement placement{k, {level, {x, y}}, subcategory.bias + root(0, coarse.index({x, y}))};
        if (rigid.size() > 0) placement.score += rigid(0, fine.index(placement.window.fine_corner()));
        for (Eigen::Index i = 0; i < parts.rows(); ++i) {
          const Part& part = subcategory.parts[i];
          add_best_shift(part, &parts(i, fine.index(placement.window.fine_corner(part.anchor))), fine.columns,
                         i, placement);
        }
        if (placement.score <= mixture.score_floor) continue;
        found.push_back({m, k, placement.score, predict_box(mixture, pyramid_, placement)});
      }
    }
  }

 private:
  const FloatLevel& floats(int level) {
    return levels_.try_emplace(level, pyramid_.level(level)).first->second;
  }

  const Pyramid& pyramid_;
  std::map<int, FloatLevel> levels_;
};

}  // namespace

std::vector<Candidate> scan_exhaustively(const Model& model, const Pyramid& pyramid, float min_height) {
  ExhaustiveScan scan(pyramid);
  std::vector<Candidate> found;
  for (int m = 0; m < std::ssize(model.mixtures); ++m) {
    const Mixture& mixture = model.mixtures[m];
    const float least =
        min_height > 0 ? min_height : default_min_height(pyramid.height()) * mixture.min_height_factor;
    for (int k = 0; k < std::ssize(mixture.subcategories); ++k) {
      const Range levels = levels_to_scan(mixture.subcategories[k], pyramid, least, 0);
      for (int level = levels.first; level <= levels.last; ++level) scan.scan(model, m, k, level, found);
    }
  }
  return found;
}

}  // namespace subcat::test
