#include <algorithm>
#include <array>
#include <numeric>

#include "scene/descriptor.h"
#include "scene/pooling.h"
#include "subcat/error.h"
#include "subcat/scene_classifier.h"

namespace subcat {
namespace {

constexpr int kThumbnailSide = 16;
constexpr int kLeastSide = 8;  // A smaller frame shows no scene.
constexpr float kFlatContrast =
    2;  // The thumbnail's deviation in grey levels; sensor noise averages out in it.

// Returns the contrast that was divided out.
float make_thumbnail(const ImageView& square, std::vector<float>& thumbnail) {
  const Image small = resized(square, kThumbnailSide, kThumbnailSide);
  thumbnail.assign(small.view().data, small.view().row(kThumbnailSide));
  Eigen::Map<Eigen::VectorXf> pixels(thumbnail.data(), std::ssize(thumbnail));
  pixels.array() -= pixels.mean();
  const float contrast = pixels.norm() / kThumbnailSide;
  pixels *= contrast < kFlatContrast ? 0 : 1 / pixels.norm();
  return contrast;
}

float score_of(const SceneSubcategory& subcategory, const Eigen::VectorXf& descriptor) {
  constexpr size_t kLanes =
      32;  // Separate sums let the compiler vectorise; every length is a multiple of this.
  std::array<float, kLanes> sums{};
  for (size_t i = 0; i < subcategory.weights.size(); i += kLanes) {
    for (size_t j = 0; j < kLanes; ++j)
      sums[j] += static_cast<float>(subcategory.weights[i + j]) * descriptor.data()[i + j];
  }
  return subcategory.bias + subcategory.scale * std::accumulate(sums.begin(), sums.end(), 0.F);
}

}  // namespace

Scene SceneReading::decide() const {
  Scene scene{kUnknownScene, scores};
  std::stable_sort(scene.scores.begin(), scene.scores.end(),
                   [](const SceneScore& a, const SceneScore& b) { return a.confidence > b.confidence; });
  const SceneScore& best = scene.scores.front();
  if (best.confidence >= model->threshold && best.confidence > scene.scores.back().confidence)
    scene.label = best.label;
  return scene;
}

void keep_top(Scene& scene, int count) {
  if (count > 0 && count < std::ssize(scene.scores)) scene.scores.resize(count);
}

FrameView region_of(const FrameView& frame, const std::vector<Shape>& areas) {
  if (areas.empty()) return frame;
  Box bounds = areas[0].placed(frame.pixels.width, frame.pixels.height).bounds();
  for (const Shape& area : areas)
    bounds = hull(bounds, area.placed(frame.pixels.width, frame.pixels.height).bounds());
  return cropped(frame, bounds);
}

SceneClassifier::SceneClassifier(std::shared_ptr<const SceneModel> model, const std::string& region)
    : region_(parse_areas(region.empty() ? model->region : region)),
      model_(std::move(model)),
      descriptor_(std::make_shared<SceneDescriptor>(model_->features)) {}

SceneReading SceneClassifier::read(const FrameView& frame) const {
  return read_whole(region_of(frame, region_));
}

void SceneClassifier::classify(const FrameView& frame, Detection& object) const {
  Box area = object.box;
  const Scene scene = read_whole(cropped(frame, area)).decide();
  object.scene_label = scene.label;
  object.scene_confidence = scene.scores.front().confidence;
}

SceneReading SceneClassifier::read_whole(const FrameView& frame) const {
  const int shorter = std::min(frame.pixels.width, frame.pixels.height);
  if (shorter < 1) throw Error("the frame has no pixels");
  const SceneView view = descriptor_->view(frame);
  SceneReading reading{model_};
  const bool flat =
      make_thumbnail(view.square.view(), reading.thumbnail) < kFlatContrast || shorter < kLeastSide;
  const Eigen::VectorXf descriptor = descriptor_->describe(view);
  const Eigen::Map<const Eigen::VectorXf> usual(model_->usual_gist.data(), std::ssize(model_->usual_gist));
  const bool strange = (descriptor.head(usual.size()) - usual).norm() > model_->usual_radius;

  Eigen::VectorXf label_scores(model_->labels.size());
  for (const SceneLabel& label : model_->labels) {
    Eigen::VectorXf scores(label.subcategories.size());
    for (Eigen::Index k = 0; k < scores.size(); ++k) scores[k] = score_of(label.subcategories[k], descriptor);
    label_scores[std::ssize(reading.scores)] = pool_subcategories(scores, model_->sums_subcategories);
    const auto best = static_cast<int>(std::max_element(scores.begin(), scores.end()) - scores.begin());
    reading.scores.push_back(
        {label.name, 1 / static_cast<float>(label_scores.size()), best, label.subcategories[best].name});
  }
  if (flat || strange) return reading;
  const Eigen::VectorXf confidences = softmax(label_scores * model_->sharpness);
  for (Eigen::Index i = 0; i < confidences.size(); ++i) reading.scores[i].confidence = confidences[i];
  return reading;
}

}  // namespace subcat
