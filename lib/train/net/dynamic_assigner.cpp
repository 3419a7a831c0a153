// The loss on several maps, with the dynamic soft label assigner of RTMDet (Lyu et al., 2022).
#include <algorithm>
#include <map>

#include "detect/net/layer_shape.h"
#include "train/net/loss_terms.h"

namespace subcat::train {
namespace {

constexpr int kRadius = 3;  // In cells. Further from an object's middle, the cost rises tenfold with each.
constexpr size_t kMostPositives = 13;

// One map, in whose own cells everything here is measured.
struct Grid {
  Grid(const CropTruth& truth, const HeadMap& map)
      : side(truth.cells * net::kCellSize / map.cell_size),
        columns(std::min(side, net::padded_cells(truth.pixels.width, map.cell_size))),
        rows(std::min(side, net::padded_cells(truth.pixels.height, map.cell_size))),
        pitch(map.cells.size() / side / side),
        zoom(static_cast<float>(net::kCellSize) / static_cast<float>(map.cell_size)),
        values(map.cells.begin(), map.cells.end()),
        gradients(map.cells) {
    std::ranges::fill(gradients, 0.F);
  }

  Box own(const Box& box) const { return {zoom * box.x, zoom * box.y, zoom * box.width, zoom * box.height}; }

  // Calls `visit(index of the cell's first output, x, y)` for each cell whose middle is in the area.
  template <typename Visit>
  void for_each_in(const Box& area, const Visit& visit) const {
    const auto first = [](float edge) { return std::max(static_cast<int>(std::ceil(edge - 0.5F)), 0); };
    for (int y = first(area.y); y < std::min(first(area.bottom()), rows); ++y) {
      for (int x = first(area.x); x < std::min(first(area.right()), columns); ++x)
        visit((y * side + x) * pitch, static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
    }
  }

  int side, columns, rows;
  size_t pitch;
  float zoom;
  std::vector<float> values;
  std::span<float> gradients;
};

struct Match {
  Grid* grid = nullptr;
  size_t cell = 0;
  float x = 0, y = 0;
  const Target* target = nullptr;
  int index = 0;  // Of the template.
  float iou = 0;
  float cost = INFINITY;

  BoxFit fit(const DetectionLoss& head, int of) const {
    return {&grid->values[cell + head.before_box(of)], x, y, grid->own(target->box)};
  }
};

// The latent assignment is the subcategory of least cost.
Match cheapest_subcategory(const DetectionLoss& head, Match match, float distance) {
  Match best = match;
  for (int k = 0; k < head.subcategories; ++k) {
    if (!head.latent && k != match.target->cluster) continue;
    match.index = match.target->label * head.subcategories + k;
    match.iou = match.fit(head, match.index).iou();
    float unused = 0;
    match.cost =
        score_loss(match.grid->values[match.cell + head.score_output(match.index)], match.iou, 1, unused) -
        3 * std::log(match.iou + 1e-7F) + std::pow(10.F, distance - kRadius);
    if (match.cost < best.cost) best = match;
  }
  return best;
}

// The cheapest cells in the object: as many as the best IoUs add up to.
std::vector<Match> positives_of(const DetectionLoss& head, const Target& target, std::span<Grid> grids) {
  std::vector<Match> matches;
  for (Grid& grid : grids) {
    const Box box = grid.own(target.box);
    // On the finest map, even a thin object has a cell.
    const auto extent = [least = &grid == grids.data() ? 1.F : 0.F](float length) {
      return std::clamp(length, least, 2.F * kRadius + 1);
    };
    grid.for_each_in(Box::around(box.center_x(), box.center_y(), extent(box.width), extent(box.height)),
                     [&](size_t cell, float x, float y) {
                       const Match match =
                           cheapest_subcategory(head, {&grid, cell, x, y, &target},
                                                std::hypot(x - box.center_x(), y - box.center_y()));
                       if (std::isfinite(match.cost)) matches.push_back(match);
                     });
  }
  std::ranges::stable_sort(matches, std::greater(), &Match::iou);
  float sum = 0;
  for (size_t i = 0; i < std::min(matches.size(), kMostPositives); ++i) sum += matches[i].iou;
  std::ranges::stable_sort(matches, {}, &Match::cost);
  matches.resize(std::min(matches.size(), std::max<size_t>(static_cast<size_t>(sum), 1)));
  return matches;
}

// A score that nothing is to be learned from is made hopeless, which the focal loss passes over.
void ignore(const DetectionLoss& head, Grid& grid, size_t cell, int label) {
  for (int k = 0; k < head.subcategories; ++k)
    grid.values[cell + head.score_output(label * head.subcategories + k)] = -INFINITY;
}

float positive_loss(const DetectionLoss& head, const Match& match) {
  constexpr float kLeastWeight = 0.1F;
  float* gradient = &match.grid->gradients[match.cell];
  const float size = std::max(size_of(match.grid->own(match.target->box)), 1.F);
  const float weight = head.box_weight * std::max(match.iou, kLeastWeight);
  const int score = head.score_output(match.index);
  float loss = score_loss(match.grid->values[match.cell + score], match.iou, 1, gradient[score]);
  // The other subcategories are left free to fire too, so they learn the box a little.
  for (int k = 0, index = match.target->label * head.subcategories; k < head.subcategories; ++k, ++index)
    loss += match.fit(head, index)
                .loss(index == match.index ? weight : weight / 4, size, gradient + head.before_box(index));
  return loss;
}

float background_loss(const DetectionLoss& head, Grid& grid, float weight) {
  constexpr float kNegligible = -4.5F;  // Its gradient is under a hundred thousandth.
  float loss = 0;
  grid.for_each_in({0, 0, static_cast<float>(grid.side), static_cast<float>(grid.side)},
                   [&](size_t cell, float, float) {
                     for (int index = 0; index < head.templates(); ++index) {
                       const size_t score = cell + head.score_output(index);
                       if (grid.values[score] > kNegligible)
                         loss += score_loss(grid.values[score], 0, weight, grid.gradients[score]);
                     }
                   });
  return loss;
}

}  // namespace

float DetectionLoss::operator()(const CropTruth& truth, std::span<const HeadMap> maps) const {
  std::vector<Grid> grids;
  grids.reserve(maps.size());
  for (const HeadMap& map : maps) grids.emplace_back(truth, map);
  std::ranges::stable_sort(grids, std::greater(), &Grid::zoom);

  std::map<std::pair<ptrdiff_t, size_t>, Match>
      positives;  // By map and cell. The cheapest claim on a cell wins.
  for (const Target& target : truth.targets) {
    if (target.kind != Target::Kind::kWanted) continue;
    for (const Match& match : positives_of(*this, target, grids)) {
      Match& claim = positives[{match.grid - grids.data(), match.cell}];
      if (match.cost < claim.cost) claim = match;
    }
  }
  float loss = 0;
  for (const auto& [place, match] : positives) {
    loss += positive_loss(*this, match);
    ignore(*this, *match.grid, match.cell, match.target->label);
  }
  if (!truth.has_background) return loss;
  for (Grid& grid : grids) {
    for (const Target& target : truth.targets) {
      if (target.kind == Target::Kind::kWanted) continue;
      const Box box = grid.own(target.box);
      const float share = target.kind == Target::Kind::kAvoided ? 1 : 0.75F;
      grid.for_each_in(Box::around(box.center_x(), box.center_y(), std::max(share * box.width, 1.5F),
                                   std::max(share * box.height, 1.5F)),
                       [&](size_t cell, float, float) { ignore(*this, grid, cell, target.label); });
    }
    loss += background_loss(*this, grid, truth.background_weight);
  }
  return loss;
}

}  // namespace subcat::train
