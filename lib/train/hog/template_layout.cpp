#include "train/hog/template_layout.h"

#include <utility>

#include "train/common/statistics.h"
#include "train/hog/svm.h"

namespace subcat::train {
namespace {

Filter blank_filter(int columns, int rows, int channels) {
  return Filter::quantize(columns, rows, std::vector<float>(static_cast<size_t>(columns) * rows * channels));
}

// The energy of each cell of a fine template that no part has claimed.
class EnergyMap {
 public:
  explicit EnergyMap(const Filter& fine)
      : columns_(fine.columns),
        rows_(fine.rows),
        energy_(fine.weights.size() / fine.channels()),
        claims_(energy_.size()) {
    for (size_t i = 0; i < fine.weights.size(); ++i) {
      if (fine.weights[i] > 0)
        energy_[i / fine.channels()] += static_cast<float>(fine.weights[i] * fine.weights[i]);
    }
  }

  int claims(Cell cell) const { return claims_[cell.y * columns_ + cell.x]; }

  void claim(const Part& part, int change) {
    for_cells(part, part.anchor, [&](int cell) { claims_[cell] += change; });
  }

  Cell best_anchor(const Part& part) const {
    Cell best;
    float most = -1;
    for (int y = 0; y + part.filter.rows <= rows_; ++y) {
      for (int x = 0; x + part.filter.columns <= columns_; ++x) {
        float sum = 0;
        // Claimed cells keep a little, so that surplus parts spread out too.
        for_cells(part, {x, y}, [&](int cell) { sum += std::ldexp(energy_[cell], -3 * claims_[cell]); });
        if (sum > most) std::tie(most, best) = std::pair(sum, Cell{x, y});
      }
    }
    return best;
  }

 private:
  template <typename Visit>
  void for_cells(const Part& part, Cell anchor, const Visit& visit) const {
    for (int y = 0; y < part.filter.rows; ++y) {
      for (int x = 0; x < part.filter.columns; ++x) visit((anchor.y + y) * columns_ + anchor.x + x);
    }
  }

  int columns_;
  int rows_;
  std::vector<float> energy_;
  std::vector<int> claims_;
};

}  // namespace

Subcategory plan_root(const std::vector<Box>& members, int max_cells) {
  constexpr float kCellPixels = 6;  // For the smaller members.
  constexpr float kLeastCells = 24;
  constexpr float kAddedCells = 1;  // Cells added to each axis, before rounding.
  std::vector<float> aspects;
  std::vector<float> areas;
  for (const Box& box : members) {
    aspects.push_back(box.width / box.height);
    areas.push_back(box.area());
  }
  const float aspect = quantile(aspects, 0.5);
  const float cells = std::min(std::max(quantile(areas, 0.2) / (kCellPixels * kCellPixels), kLeastCells),
                               static_cast<float>(max_cells));
  const float longer =
      std::min(std::sqrt(cells * std::max(aspect, 1 / aspect)), kMaxRootSide - kAddedCells - 1);
  Subcategory subcategory;
  subcategory.object_columns = std::max(aspect >= 1 ? longer : longer * aspect, 0.5F);
  subcategory.object_rows = std::max(aspect >= 1 ? longer / aspect : longer, 0.5F);
  const auto side = [&](float object) { return static_cast<int>(std::ceil(object + kAddedCells - 0.49F)); };
  subcategory.root = blank_filter(side(subcategory.object_columns), side(subcategory.object_rows),
                                  hog_extractor()->traits().channels);
  subcategory.gate = subcategory.root;
  return subcategory;
}

void add_fine_template(Subcategory& subcategory) {
  subcategory.fine =
      blank_filter(2 * subcategory.root.columns, 2 * subcategory.root.rows, subcategory.root.channels());
}

void cut_parts(Subcategory& subcategory, int count) {
  constexpr float kCover = 0.9F;  // The parts' joint area, as a share of the template's.
  constexpr int kPasses = 4;
  const Filter fine = std::exchange(subcategory.fine, {});
  const float area = kCover * static_cast<float>(fine.columns * fine.rows) / static_cast<float>(count);
  const int columns = std::min(std::max(static_cast<int>(std::lround(std::sqrt(area))), 3), fine.columns);
  const int rows =
      std::min(std::max(static_cast<int>(std::lround(area / static_cast<float>(columns))), 3), fine.rows);
  subcategory.parts.assign(
      count, {blank_filter(columns, rows, fine.channels()), {}, {kUsualShiftCost, 0}, {kUsualShiftCost, 0}});

  // Greedy at first; then each part in turn is lifted and put down again.
  EnergyMap energy(fine);
  for (int pass = 0; pass < kPasses; ++pass) {
    for (Part& part : subcategory.parts) {
      if (pass > 0) energy.claim(part, -1);
      part.anchor = energy.best_anchor(part);
      energy.claim(part, 1);
    }
  }
  const std::vector<float> source = fine.dequantize();
  for (Part& part : subcategory.parts) {
    std::vector<float> weights;
    for (int y = part.anchor.y; y < part.anchor.y + rows; ++y) {
      for (int x = part.anchor.x; x < part.anchor.x + columns; ++x) {
        for (int c = 0; c < fine.channels(); ++c) {
          weights.push_back(source[(y * fine.columns + x) * fine.channels() + c] /
                            static_cast<float>(energy.claims({x, y})));
        }
      }
    }
    part.filter = Filter::quantize(columns, rows, weights);
  }
}

}  // namespace subcat::train
