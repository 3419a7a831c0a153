#include "detect/hog/cascade.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "kernels/correlate.h"
#include "kernels/sketch.h"
#include "subcat/error.h"

namespace subcat {
namespace {

// Levels are scanned in bands of this many rows, so that features and sketches stay in the L2 cache.
constexpr int kBandRows = 48;

struct Passed {
  Cell corner;
  int32_t gate;

  bool operator<(const Passed& other) const {
    return std::tie(corner.y, corner.x) < std::tie(other.corner.y, other.corner.x);
  }
};

CellArea cells_under(const Subcategory& subcategory, const CellArea& corners) {
  return {{corners.x.first, corners.x.last + subcategory.root.columns - 1},
          {corners.y.first, corners.y.last + subcategory.root.rows - 1}};
}

// The kernels read whole groups of cells, which another thread must not be writing.
const FeatureMap& grouped_features(const Pyramid& pyramid, int level, const CellArea& cells) {
  return pyramid.level(level,
                       {{cells.x.first, cells.x.first + kernels::whole_groups(cells.x.size()) - 1}, cells.y});
}

// A root without a gate stands in for one, with the score floor as its threshold.
struct Gate {
  Gate(const Mixture& mixture, const Subcategory& subcategory, const FeatureMap& features)
      : filter(subcategory.gate.empty() ? subcategory.root : subcategory.gate) {
    const float unit = filter.unit(features);
    const float least =
        subcategory.gate.empty() ? mixture.score_floor - subcategory.bias - unit : subcategory.gate_threshold;
    threshold = static_cast<int32_t>(std::clamp(least / unit, -2e9F, 2e9F));
  }

  const Filter& filter;
  int32_t threshold;
};

void pass_all(Gate gate, const FeatureMap& features, const CellArea& corners, std::vector<int32_t>& gates,
              std::vector<Passed>& passed) {
  const size_t pitch = kernels::whole_groups(corners.x.size());
  gates.resize(std::max(gates.size(), pitch * corners.y.size()));
  kernels::correlate(gate.filter, features, {corners.x.first, corners.y.first}, corners.x.size(),
                     corners.y.size(), gates.data());
  for (int y = 0; y < corners.y.size(); ++y) {
    const int32_t* row = &gates[y * pitch];
    for (int x = 0, end = corners.x.size(); x < end; ++x) {
      if (row[x] > gate.threshold) passed.push_back({{corners.x.first + x, corners.y.first + y}, row[x]});
    }
  }
}

// Returns how many windows passed the sketch.
size_t pass_sketched(const Subcategory& subcategory, Gate gate, const FeatureMap& features,
                     const CellArea& corners, ScanScratch& scratch, std::vector<Passed>& passed) {
  std::vector<Cell>& hits = scratch.hits;
  hits.clear();
  kernels::find_sketch_hits(subcategory, scratch.sketch, corners, hits);
  for (const Cell corner : hits) {
    const int32_t response = kernels::dot(gate.filter, features, corner);
    if (response > gate.threshold) passed.push_back({corner, response});
  }
  return hits.size();
}

// The windows that at most `allowed` of their neighbours beat.
std::vector<Cell> peaks(std::vector<Passed> windows, int allowed) {
  std::sort(windows.begin(), windows.end());
  std::vector<Cell> result;
  std::array firsts{windows.begin(), windows.begin(), windows.begin()};  // Neighbours, by row.
  for (const Passed& window : windows) {
    int better = 0;
    int y = window.corner.y - 1;
    for (auto& first : firsts) {
      while (first != windows.end() && *first < Passed{{window.corner.x - 1, y}, 0}) ++first;
      const Passed last{{window.corner.x + 1, y++}, 0};
      for (auto other = first; other != windows.end() && !(last < *other); ++other)
        better += other->gate > window.gate ? 1 : 0;
      if (better > allowed) break;
    }
    if (better <= allowed) result.push_back(window.corner);
  }
  return result;
}

// Adds `area`, and replaces two areas by their hull wherever that is no more work. Each needs a rim of cells.
void join(std::vector<CellArea>& pieces, CellArea area) {
  const auto work = [](const CellArea& cells) { return (cells.x.size() + 3) * (cells.y.size() + 3); };
  for (size_t i = pieces.size(); i-- > 0;) {
    if ((area.grown(3) & pieces[i]).empty()) continue;
    const CellArea hull{area.x | pieces[i].x, area.y | pieces[i].y};
    const CellArea shared = area & pieces[i];
    if (work(hull) >
        work(area) + work(pieces[i]) - (shared.empty() ? 0 : shared.x.size() * shared.y.size() / 2))
      continue;
    area = hull;
    pieces[i] = pieces.back();
    pieces.pop_back();
  }
  pieces.push_back(area);
}

// Parts can reach the object from a neighbouring window, so they need only the gate's very peaks. Without a
// gate the score is known already, and every window has a say in the box.
int rivals_allowed(const Subcategory& subcategory) {
  if (subcategory.gate.empty()) return 8;
  return subcategory.parts.empty() ? 2 : 0;
}

}  // namespace

ScanPlan::ScanPlan(const Mixture& mixture, const Pyramid& pyramid, float min_height, float max_height)
    : mixture_(mixture), pyramid_(pyramid) {
  if (pyramid.extractor() != mixture.extractor) throw Error("the pyramid has other features than the model");
  for (const Subcategory& subcategory : mixture.subcategories) {
    levels_.push_back(levels_to_scan(subcategory, pyramid, min_height, max_height));
    all_levels_ = all_levels_ | levels_.back();
  }
  origin_ = all_levels_.first;
}

// A subcategory whose first level is skipped starts on the one before, so that it misses no size.
bool ScanPlan::looks_at(int subcategory, int level) const {
  const int step = mixture_.extractor->traits().level_step;
  const Range own = levels_[subcategory];
  return own.size() > 0 && Range{own.first - step + 1, own.last}.contains(level) &&
         (level - origin_) % step == 0;
}

std::vector<Placement> ScanPlan::find_promising(int level, const Box& area, ScanScratch& scratch,
                                                ScanCounts* counts) const {
  struct Job {
    int index;
    CellArea wanted;
    CellArea searched;  // With the neighbours that tell whether a wanted window is a peak.
    std::vector<Passed> passed;
  };
  std::vector<Job> jobs;
  Range rows;
  for (int k = 0; k < std::ssize(levels_); ++k) {
    if (!looks_at(k, level)) continue;
    const CellArea possible = corners_to_scan(mixture_.subcategories[k], pyramid_, level);
    const CellArea wanted = possible & corners_centred_in(mixture_.subcategories[k], pyramid_, level, area);
    if (wanted.empty()) continue;
    rows = rows | jobs.emplace_back(Job{k, wanted, wanted.grown(1) & possible}).searched.y;
  }

  const int band_rows = rows.size() < 2 * kBandRows ? rows.size() : kBandRows;
  for (int y = rows.first; y <= rows.last; y += band_rows) {
    const auto band_of = [&](const Job& job) {
      return CellArea{job.searched.x, job.searched.y & Range{y, y + band_rows - 1}};
    };
    CellArea cells;
    for (const Job& job : jobs) {
      if (band_of(job).empty()) continue;
      const CellArea under = cells_under(mixture_.subcategories[job.index], band_of(job));
      cells = {cells.x | under.x, cells.y | under.y};
    }
    // Without sketches, each gate starts its groups of windows at a column of its own.
    if (mixture_.sketch_channels.empty()) cells.x.last += kernels::kWindowGroup - 1;
    const FeatureMap& features = grouped_features(pyramid_, level, cells);
    if (!mixture_.sketch_channels.empty() && !cells.empty())
      kernels::fill_sketch_map(mixture_.sketch_channels, features, cells, scratch.sketch);
    for (Job& job : jobs) {
      const Subcategory& subcategory = mixture_.subcategories[job.index];
      const CellArea band = band_of(job);
      if (band.empty()) continue;
      if (counts) counts->windows += int64_t{band.x.size()} * band.y.size();
      const Gate gate(mixture_, subcategory, features);
      if (mixture_.sketch_channels.empty()) {
        pass_all(gate, features, band, scratch.gates, job.passed);
      } else if (const size_t hits = pass_sketched(subcategory, gate, features, band, scratch, job.passed);
                 counts) {
        counts->past_sketch += static_cast<int64_t>(hits);
      }
    }
  }

  std::vector<Placement> promising;
  for (Job& job : jobs) {
    for (const Cell corner :
         peaks(std::move(job.passed), rivals_allowed(mixture_.subcategories[job.index]))) {
      if (job.wanted.contains(corner)) promising.push_back({job.index, {level, corner}});
    }
  }
  if (counts) counts->scored += std::ssize(promising);
  return promising;
}

void ScanPlan::score(const std::vector<Placement>& promising, std::vector<Placement>& found) const {
  if (promising.empty()) return;
  // Windows come in clusters, whose features are cheaper in one piece than sliver by sliver.
  std::vector<CellArea> pieces;
  for (const Placement& candidate : promising) {
    const Subcategory& subcategory = mixture_.subcategories[candidate.subcategory];
    if (!subcategory.fine.empty() || !subcategory.parts.empty())
      join(pieces, fine_cells(subcategory, candidate.window));
  }
  for (const CellArea& piece : pieces) pyramid_.level(promising.front().window.fine_level(), piece);
  for (const Placement& candidate : promising) {
    const Placement placement = place(mixture_, candidate.subcategory, pyramid_, candidate.window);
    if (placement.score > mixture_.score_floor) found.push_back(placement);
  }
}

void ScanPlan::scan(int level, const Box& area, ScanScratch& scratch, std::vector<Placement>& found) const {
  score(find_promising(level, area, scratch), found);
}

int32_t sketch_response(const Mixture& mixture, const Pyramid& pyramid, const Placement& placement) {
  const Subcategory& subcategory = mixture.subcategories[placement.subcategory];
  const CellArea cells =
      CellArea::at(placement.window.corner, subcategory.root.columns, subcategory.root.rows);
  kernels::SketchMap map;
  kernels::fill_sketch_map(mixture.sketch_channels, grouped_features(pyramid, placement.window.level, cells),
                           cells, map);
  const int8_t* weight = subcategory.sketch.weights.data();
  int32_t sum = 0;
  for (int y = cells.y.first; y <= cells.y.last; ++y) {
    for (int x = cells.x.first; x <= cells.x.last; ++x) {
      for (int c = 0; c < kSketchChannels; ++c)
        sum += *weight++ * static_cast<uint8_t>(map.words[map.index({x, y}, c / 4)] >> (c % 4 * 8));
    }
  }
  return sum;
}

}  // namespace subcat
