#include "subcat/detector.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <tuple>

#include "detect/change_finder.h"
#include "detect/field_of_view.h"
#include "detect/scanning.h"
#include "features/pyramid_set.h"
#include "subcat/error.h"

namespace subcat {

namespace {

// The least height that makes a frame be scanned at its own size.
float finest_height(const Mixture& mixture) {
  return std::ranges::max_element(mixture.subcategories, {}, &Subcategory::object_rows)->object_rows *
         static_cast<float>(mixture.extractor->traits().cell_size);
}

}  // namespace

float default_min_height(int frame_height) { return std::max(40.F, static_cast<float>(frame_height) / 11); }

struct Detector::State {
  struct Found {
    Candidate candidate;
    Cell corner;
  };
  using Changes = std::optional<std::vector<Box>>;

  // The labels that have one kind of feature.
  struct Family {
    SharedExtractor extractor;
    std::vector<int> mixtures;
    std::vector<std::vector<Found>> found;  // By level. With `reuse`, it carries over between frames.
  };

  std::shared_ptr<const Model> model;
  ScanOptions options;
  std::vector<Family> families;
  std::vector<std::string> labels;
  tbb::task_arena arena;
  std::vector<ScanScratch> scratch;  // For each worker.
  PyramidSet pyramids;
  ChangeFinder change_finder;
  int64_t frames = 0;

  FieldOfView field;
  // The frame as the caller knows it, before it was reduced or cropped.
  int width = 0, height = 0, reduction = 1;

  float least_height(const Mixture& mixture, int frame_height) const {
    if (options.min_height > 0) return static_cast<float>(options.min_height);
    const float usual = default_min_height(frame_height) * mixture.min_height_factor;
    // A default that left no sizes below the user's maximum would silently find nothing.
    return options.max_height > 0 ? std::min(usual, static_cast<float>(options.max_height) / 2) : usual;
  }

  // A model that learned small objects finds them in the frame as it is. Asked for every size, it has the
  // frame enlarged only as far as HD, as more would cost much and find little.
  float affordable_height(const Mixture& mixture) const {
    constexpr float kHdPixels = 1920 * 1080;
    if (options.min_height != 1 || mixture.least_size == 0) return 0;
    const float enlargement = std::sqrt(kHdPixels / static_cast<float>(width) / static_cast<float>(height));
    return finest_height(mixture) / std::max(enlargement, 1.F);
  }

  ScanPlan plan(const Mixture& mixture, const Pyramid& pyramid) const {
    const auto factor = static_cast<float>(reduction);
    return {mixture, pyramid, std::max(least_height(mixture, height), affordable_height(mixture)) / factor,
            static_cast<float>(options.max_height) / factor};
  }

  // A change matters to the windows whose object's middle it touches, unless it is far smaller than the
  // object.
  static std::vector<Box> areas_to_scan(const Mixture& mixture, const Pyramid& pyramid, int level,
                                        const Changes& changes) {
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

  // For features whose levels each find many sizes. The slack is what choosing the nearest level gives
  // others.
  bool is_of_asked_height(const Box& box) const {
    constexpr float kSlack = 1.15F;
    const float own = box.height * static_cast<float>(reduction);
    return own * kSlack >= static_cast<float>(options.min_height) &&
           (options.max_height == 0 || own <= kSlack * static_cast<float>(options.max_height));
  }

  void scan(int index, const ScanPlan& plan, const Pyramid& pyramid, int level, const Changes& changes,
            ScanScratch& memory, std::vector<Found>& results) const {
    const Mixture& mixture = model->mixtures[index];
    std::vector<Placement> placements;
    for (const Box& area : areas_to_scan(mixture, pyramid, level, changes)) {
      std::erase_if(results, [&](const Found& old) {
        return old.candidate.mixture == index &&
               corners_centred_in(mixture.subcategories[old.candidate.subcategory], pyramid, level, area)
                   .contains(old.corner);
      });
      plan.scan(level, area, memory, placements);
    }
    for (const Placement& placement : placements) {
      const Box box = predict_box(mixture, pyramid, placement);
      if (mixture.extractor->traits().largest_object == 0 || is_of_asked_height(box))
        results.push_back({{index, placement.subcategory, placement.score, box}, placement.window.corner});
    }
  }

  void scan(Family& family, const Changes& changes) {
    const Pyramid& pyramid = pyramids.of(family.extractor);
    std::vector<ScanPlan> plans;
    Range levels;
    for (const int index : family.mixtures)
      levels = levels | plans.emplace_back(plan(model->mixtures[index], pyramid)).levels();
    for (ScanPlan& each : plans) each.step_from(levels.first);
    const int step = family.extractor->traits().level_step;
    const int count = (levels.size() + step - 1) / step;
    if (!changes) family.found.assign(count, {});
    // One level is scanned whole on every second frame, which catches changes too faint to be noticed.
    const int64_t refreshed = frames % 2 == 0 ? frames / 2 % std::max(count, 1) : -1;

    // Threads take the largest level left, which balances them better than splitting the range would.
    std::atomic<int> next = 0;
    const auto work = [&](size_t worker) {
      for (int i = next++; i < count; i = next++) {
        for (size_t m = 0; m < plans.size(); ++m) {
          scan(family.mixtures[m], plans[m], pyramid, levels.first + i * step,
               i == refreshed ? std::nullopt : changes, scratch[worker], family.found[i]);
        }
      }
    };
    arena.execute([&] { tbb::parallel_for(size_t{0}, scratch.size(), work); });
  }

  // Scans the frame that `pyramids` is on.
  std::vector<Candidate> scan() {
    const Changes changes =
        options.reuse ? change_finder.update(pyramids.of(families[0].extractor).luma()) : std::nullopt;
    frames = changes ? frames + 1 : 0;
    std::vector<Candidate> candidates;
    for (Family& family : families) {
      scan(family, changes);
      for (const auto& level : family.found) {
        for (const Found& found : level) candidates.push_back(found.candidate);
      }
    }
    return candidates;
  }

  std::vector<Candidate> scan_part(const FrameView& frame) {
    const auto factor = static_cast<float>(reduction);
    Box area;
    if (!field.is_whole()) {
      field.set_frame_size(width, height);
      const Box& bounds = field.bounds();
      area = {bounds.x / factor, bounds.y / factor, bounds.width / factor, bounds.height / factor};
    }
    pyramids.reset(field.is_whole() ? frame : cropped(frame, area));
    std::vector<Candidate> candidates = scan();
    if (field.is_whole() && reduction == 1) return candidates;
    for (Candidate& candidate : candidates) {
      const Box& box = candidate.box;
      candidate.box = clipped(
          {(area.x + box.x) * factor, (area.y + box.y) * factor, box.width * factor, box.height * factor},
          width, height);
    }
    std::erase_if(candidates, [&](const Candidate& candidate) {
      return !field.contains({candidate.box.center_x(), candidate.box.center_y()});
    });
    return candidates;
  }
};

Detector::Detector(std::shared_ptr<const Model> model, const ScanOptions& options)
    : state_(std::make_unique<State>()) {
  validate(*model);
  if (options.max_height > 0 && options.min_height > options.max_height) {
    throw Error(fmt::format("the minimum height, {}, is above the maximum, {}", options.min_height,
                            options.max_height));
  }
  for (const std::string& label : options.labels.empty() ? model->labels() : options.labels) {
    const int index = model->index_of(label);
    if (std::ranges::count(state_->labels, label) > 0) continue;
    state_->labels.push_back(label);
    const SharedExtractor& extractor = model->mixtures[index].extractor;
    auto family = std::ranges::find(state_->families, extractor, &State::Family::extractor);
    if (family == state_->families.end()) family = state_->families.insert(family, {extractor});
    family->mixtures.push_back(index);
  }
  state_->model = std::move(model);
  state_->options = options;
  state_->field = FieldOfView(options);
  const int cores = tbb::this_task_arena::max_concurrency();
  state_->arena.initialize(options.threads > 0 ? std::min(options.threads, cores) : cores);
  state_->scratch.resize(state_->arena.max_concurrency());
}

Detector::~Detector() = default;
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;

const std::shared_ptr<const Model>& Detector::model() const { return state_->model; }
const ScanOptions& Detector::options() const { return state_->options; }
const std::vector<std::string>& Detector::labels() const { return state_->labels; }
bool Detector::needs_color() const {
  return std::ranges::any_of(
      state_->families, [](const State::Family& family) { return family.extractor->traits().needs_color; });
}
void Detector::forget() { state_->change_finder.forget(); }

std::vector<Candidate> Detector::scan(const Pyramid& pyramid) {
  if (!state_->field.is_whole()) return scan(pyramid.frame());
  std::tie(state_->width, state_->height, state_->reduction) =
      std::tuple(pyramid.width(), pyramid.height(), 1);
  state_->pyramids.reset(pyramid);
  return state_->scan();
}

std::vector<Candidate> Detector::scan(const FrameView& frame) {
  return scan_reduced(frame, 1, frame.pixels.width, frame.pixels.height);
}

// HOG's levels are made in a way that a decoder's reduction is not near enough to.
int Detector::reduction_for(int height) const {
  float factor = INFINITY;
  for (const State::Family& family : state_->families) {
    for (const int index : family.mixtures) {
      const Mixture& mixture = state_->model->mixtures[index];
      factor = std::min(factor, family.extractor->traits().whole_levels
                                    ? state_->least_height(mixture, height) / finest_height(mixture)
                                    : 1);
    }
  }
  return static_cast<int>(std::clamp(factor, 1.F, 64.F));
}

std::vector<Candidate> Detector::scan_reduced(const FrameView& frame, int reduction, int width, int height) {
  std::tie(state_->width, state_->height, state_->reduction) = std::tuple(width, height, reduction);
  return state_->scan_part(frame);
}

std::vector<Detection> Detector::detect(const FrameView& frame, const MergeOptions& options) {
  return calibrate(*state_->model, scan(frame), options).accepted;
}

}  // namespace subcat
