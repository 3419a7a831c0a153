#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "subcat/scene_smoother.h"

namespace subcat {
namespace {

constexpr double kCutSeconds = 0.25;
constexpr double kInstant = 1e-3;     // For frames that share a timestamp.
constexpr float kCutDistance = 0.8F;  // Between thumbnails, squared: a correlation of 0.6.
constexpr float kCutChange = 0.7F;    // The share of the confidence that moves to other labels.
constexpr float kLoyalty = 1.4F;      // A new label must be this many times as confident as the present one.

bool is_cut(const SceneReading& before, const SceneReading& after) {
  const float distance =
      std::transform_reduce(before.thumbnail.begin(), before.thumbnail.end(), after.thumbnail.begin(), 0.F,
                            std::plus(), [](float a, float b) { return (a - b) * (a - b); });
  float change = 0;
  for (size_t i = 0; i < after.scores.size(); ++i) {
    change += std::abs(after.scores[i].confidence - before.scores[i].confidence) / 2;
  }
  return distance > kCutDistance || change > kCutChange;
}

}  // namespace

// A plain mean at first, so that a shot's first frame does not outweigh the next ones.
void SceneSmoother::Shot::add(const SceneReading& reading, double elapsed, double seconds) {
  length += elapsed;
  const auto weight = static_cast<float>(std::max(elapsed / length, -std::expm1(-elapsed / seconds)));
  for (size_t i = 0; i < average.scores.size(); ++i) {
    const float before = average.scores[i].confidence;
    average.scores[i] = reading.scores[i];
    average.scores[i].confidence = before + weight * (reading.scores[i].confidence - before);
  }
  average.thumbnail = reading.thumbnail;
}

Scene SceneSmoother::update(const SceneReading& reading, double time, double seconds) {
  const double elapsed = std::max(time - time_, kInstant);
  time_ = time;
  if (seconds <= 0 || !shot_ || shot_->average.model != reading.model) {
    shot_ = Shot{reading, kInstant};
    challenger_.reset();
    label_.clear();
  } else if (is_cut(shot_->average, reading)) {
    if (!challenger_) challenger_ = Shot{reading};
    challenger_->add(reading, elapsed, seconds);
    if (challenger_->length >= std::min(kCutSeconds, seconds)) {
      shot_ = std::exchange(challenger_, std::nullopt);
      label_.clear();
    }
  } else {
    challenger_.reset();
    shot_->add(reading, elapsed, seconds);
  }

  Scene scene = shot_->average.decide();
  const auto present = std::find_if(scene.scores.begin(), scene.scores.end(),
                                    [&](const SceneScore& score) { return score.label == label_; });
  const float to_beat = std::max(scene.scores.front().confidence, reading.model->threshold);
  const bool undecided = scene.scores.front().confidence <= scene.scores.back().confidence;
  if (present != scene.scores.end() && !undecided && kLoyalty * present->confidence > to_beat)
    scene.label = label_;
  label_ = scene.label;
  return scene;
}

}  // namespace subcat
