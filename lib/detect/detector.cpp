#include "subcat/detector.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "detect/change_finder.h"
#include "detect/field_of_view.h"
#include "detect/scanners.h"
#include "subcat/error.h"

namespace subcat {

float default_min_height(int frame_height) { return std::max(40.F, static_cast<float>(frame_height) / 11); }

struct Detector::State {
  std::shared_ptr<const Model> model;
  ScanOptions options;
  std::vector<std::string> labels;
  std::vector<int> indices;  // Of those labels.
  std::optional<Scanners> scanners;
  tbb::task_arena arena;
  FieldOfView field;
  ScaledFrame luma;
  ChangeFinder change_finder;
  int64_t frames_reused = 0;

  float least_height(const Mixture& mixture, int frame_height) const {
    if (options.min_height > 0) return static_cast<float>(options.min_height);
    const float usual = default_min_height(frame_height) * mixture.min_height_factor;
    // A default that left no sizes below the user's maximum would silently find nothing.
    return options.max_height > 0 ? std::min(usual, static_cast<float>(options.max_height) / 2) : usual;
  }

  // A model that learned small objects finds them in the frame as it is. Asked for every size, it has the
  // frame enlarged only as far as HD, as more would cost much and find little.
  float affordable_height(const Mixture& mixture, const ReducedFrom& whole) const {
    constexpr float kHdPixels = 1920 * 1080;
    if (options.min_height != 1 || mixture.least_size == 0) return 0;
    const float enlargement =
        std::sqrt(kHdPixels / static_cast<float>(whole.width) / static_cast<float>(whole.height));
    return mixture.backend->native_height(mixture) / std::max(enlargement, 1.F);
  }

  // The results are in pixels of `frame`, which may be a part of the whole.
  std::vector<Candidate> scan_part(const FrameView& frame, const ReducedFrom& whole,
                                   const Pyramid* pyramid = nullptr) {
    const auto factor = static_cast<float>(whole.factor);
    ScanRequest request{frame,
                        {},
                        static_cast<float>(options.max_height) / factor,
                        static_cast<float>(options.min_height) / factor,
                        pyramid};
    for (const Mixture& mixture : model->mixtures)
      request.min_heights.push_back(
          std::max(least_height(mixture, whole.height), affordable_height(mixture, whole)) / factor);
    luma.reset(frame);
    const auto changes = options.reuse ? change_finder.update(luma.luma(0)) : std::nullopt;
    request.changes = changes ? &*changes : nullptr;
    request.frames_reused = frames_reused = changes ? frames_reused + 1 : 0;
    std::vector<Candidate> candidates;
    arena.execute([&] { scanners->scan(request, candidates); });
    return candidates;
  }

  std::vector<Candidate> scan(const FrameView& frame, ReducedFrom whole) {
    if (whole.factor == 1) whole = {1, frame.pixels.width, frame.pixels.height};
    if (field.is_whole() && whole.factor == 1) return scan_part(frame, whole);
    const auto factor = static_cast<float>(whole.factor);
    Box area;
    if (!field.is_whole()) {
      field.set_frame_size(whole.width, whole.height);
      const Box& bounds = field.bounds();
      area = {bounds.x / factor, bounds.y / factor, bounds.width / factor, bounds.height / factor};
    }
    std::vector<Candidate> candidates = scan_part(field.is_whole() ? frame : cropped(frame, area), whole);
    for (Candidate& candidate : candidates) {
      const Box& box = candidate.box;
      candidate.box = clipped(
          {(area.x + box.x) * factor, (area.y + box.y) * factor, box.width * factor, box.height * factor},
          whole.width, whole.height);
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
    if (std::ranges::count(state_->labels, label) > 0) continue;
    state_->labels.push_back(label);
    state_->indices.push_back(model->index_of(label));
  }
  state_->scanners.emplace(*model, state_->indices);
  state_->model = std::move(model);
  state_->options = options;
  state_->field = FieldOfView(options);
  const int cores = tbb::this_task_arena::max_concurrency();
  state_->arena.initialize(options.threads > 0 ? std::min(options.threads, cores) : cores);
}

Detector::~Detector() = default;
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;

const std::shared_ptr<const Model>& Detector::model() const { return state_->model; }
const ScanOptions& Detector::options() const { return state_->options; }
const std::vector<std::string>& Detector::labels() const { return state_->labels; }
bool Detector::needs_color() const {
  return std::ranges::any_of(state_->indices, [&](int index) {
    const Mixture& mixture = state_->model->mixtures[index];
    return mixture.backend->needs_color(mixture);
  });
}
void Detector::forget() { state_->change_finder.forget(); }

std::vector<Detection> Detector::detect(const FrameView& frame, const NmsOptions& options) {
  return find(frame, options).accepted;
}

Detections Detector::find(const FrameView& frame, const NmsOptions& options, const ReducedFrom& reduced) {
  return calibrate(*state_->model, state_->scan(frame, reduced), options);
}

Detections Detector::find(const Pyramid& pyramid, const NmsOptions& options) {
  return calibrate(*state_->model, scan(pyramid), options);
}

int Detector::reduction_for(int height) const {
  float factor = 64;
  for (const int index : state_->indices) {
    const Mixture& mixture = state_->model->mixtures[index];
    const float native = mixture.backend->native_height(mixture);
    factor = std::min(factor, native > 0 ? state_->least_height(mixture, height) / native : 1);
  }
  return static_cast<int>(std::max(factor, 1.F));
}

std::vector<Candidate> Detector::scan(const FrameView& frame) { return state_->scan(frame, {}); }

std::vector<Candidate> Detector::scan(const Pyramid& pyramid) {
  if (!state_->field.is_whole()) return scan(pyramid.frame());
  return state_->scan_part(pyramid.frame(), {1, pyramid.width(), pyramid.height()}, &pyramid);
}

std::vector<Candidate> Detector::scan_reduced(const FrameView& frame, int reduction, int width, int height) {
  return state_->scan(frame, {reduction, width, height});
}

}  // namespace subcat
