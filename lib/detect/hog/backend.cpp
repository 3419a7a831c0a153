#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "detect/change_finder.h"
#include "detect/hog/cascade.h"
#include "detect/validation.h"
#include "features/pyramid_set.h"

namespace subcat {
namespace {

// A change matters to the windows whose object's middle it touches, unless it is far smaller than the object.
std::vector<Box> areas_to_scan(const Mixture& mixture, const Pyramid& pyramid, int level,
                               const std::vector<Box>* changes) {
  constexpr float kReach = 0.25F;  // From the centre, in sizes.
  constexpr float kLeastShare = 0.125F;
  // A level that is computed whole costs next to nothing more to scan whole.
  if (!changes || (mixture.extractor->traits().whole_levels && !changes->empty())) return {kEverywhere};
  float columns = 0;
  float rows = 0;
  for (const Subcategory& subcategory : mixture.subcategories) {
    columns = std::max(columns, subcategory.object_columns);
    rows = std::max(rows, subcategory.object_rows);
  }
  const Box object{0, 0, columns * cell_pixels(pyramid, level), rows * cell_pixels(pyramid, level)};
  std::vector<Box> areas = *changes;
  std::erase_if(areas, [&](const Box& area) { return area.area() < kLeastShare * object.area(); });
  return grow_and_merge(std::move(areas), kReach * object.width, kReach * object.height);
}

class CascadeScanner : public Scanner {
 public:
  CascadeScanner(const Model& model, const std::vector<int>& labels) : model_(model) {
    for (const int label : labels) {
      const SharedExtractor& extractor = model.mixtures[label].extractor;
      auto family = std::ranges::find(families_, extractor, &Family::extractor);
      (family == families_.end() ? families_.emplace_back(Family{extractor}) : *family)
          .labels.push_back(label);
    }
  }

  void scan(const ScanRequest& request, std::vector<Candidate>& found) override {
    request.pyramid ? pyramids_.reset(*request.pyramid) : pyramids_.reset(request.frame);
    scratch_.resize(tbb::this_task_arena::max_concurrency());
    for (Family& family : families_) {
      const Pyramid& pyramid = pyramids_.of(family.extractor);
      scan(family, pyramid, request);
      for (const auto& level : family.found) {
        for (const auto& [candidate, window] : level) {
          found.push_back(candidate);
          if (request.windows)
            request.windows->push_back(root_cells(subcategory_of(candidate), pyramid, window));
        }
      }
    }
  }

 private:
  struct Found {
    Candidate candidate;
    Window window;
  };
  // The labels that have one kind of feature.
  struct Family {
    SharedExtractor extractor;
    std::vector<int> labels;
    std::vector<std::vector<Found>> found;  // By level. It carries over to a frame with few changes.
  };

  const Subcategory& subcategory_of(const Candidate& candidate) const {
    return model_.mixtures[candidate.mixture].subcategories[candidate.subcategory];
  }

  void scan_level(int label, const ScanPlan& plan, const Pyramid& pyramid, int level,
                  const std::vector<Box>* changes, ScanScratch& memory, std::vector<Found>& results) const {
    const Mixture& mixture = model_.mixtures[label];
    std::vector<Placement> placements;
    for (const Box& area : areas_to_scan(mixture, pyramid, level, changes)) {
      std::erase_if(results, [&](const Found& old) {
        return old.candidate.mixture == label &&
               corners_centred_in(subcategory_of(old.candidate), pyramid, level, area)
                   .contains(old.window.corner);
      });
      plan.scan(level, area, memory, placements);
    }
    for (const Placement& placement : placements)
      results.push_back(
          {{label, placement.subcategory, placement.score, predict_box(mixture, pyramid, placement)},
           placement.window});
  }

  void scan(Family& family, const Pyramid& pyramid, const ScanRequest& request) {
    std::vector<ScanPlan> plans;
    Range levels;
    for (const int label : family.labels)
      levels =
          levels |
          plans.emplace_back(model_.mixtures[label], pyramid, request.min_heights[label], request.max_height)
              .levels();
    for (ScanPlan& each : plans) each.step_from(levels.first);
    const int step = family.extractor->traits().level_step;
    const int count = (levels.size() + step - 1) / step;
    if (!request.changes) family.found.assign(count, {});

    // Threads take the largest level left, which balances them better than splitting the range would.
    std::atomic<int> next = 0;
    tbb::parallel_for(size_t{0}, scratch_.size(), [&](size_t worker) {
      for (int i = next++; i < count; i = next++) {
        for (size_t m = 0; m < plans.size(); ++m) {
          scan_level(family.labels[m], plans[m], pyramid, levels.first + i * step,
                     request.scans_whole(i, count) ? nullptr : request.changes, scratch_[worker],
                     family.found[i]);
        }
      }
    });
  }

  const Model& model_;
  std::vector<Family> families_;
  std::vector<ScanScratch> scratch_;  // For each worker.
  PyramidSet pyramids_;
};

class CascadeBackend : public Backend {
 public:
  std::unique_ptr<Scanner> make_scanner(const Model& model, std::vector<int> labels) const override {
    return std::make_unique<CascadeScanner>(model, labels);
  }
  void validate(const Mixture& mixture) const override {
    validate_templates(mixture, mixture.extractor->traits());
  }
  bool needs_color(const Mixture& mixture) const override { return mixture.extractor->traits().needs_color; }
  // HOG's levels are made in a way that a decoder's reduction is not near enough to.
  float native_height(const Mixture& /*mixture*/) const override { return 0; }
  bool predicts_iou() const override { return false; }
  float feature_scale(const Mixture& mixture) const override { return mixture.extractor->traits().scale; }
  std::string describe() const override { return "hog"; }
  bool equals(const Backend& other) const override { return this == &other; }
};

}  // namespace

const std::shared_ptr<const Backend>& hog_backend() {
  static const std::shared_ptr<const Backend> backend = std::make_shared<CascadeBackend>();
  return backend;
}

}  // namespace subcat
