#include "train/hog/box_regression.h"

#include <tbb/parallel_for.h>

#include "train/common/linear_algebra.h"
#include "train/hog/clustering.h"

namespace subcat::train {
namespace {

using Eigen::MatrixXf;

constexpr float kMinIou = 0.5F;
constexpr size_t kMaxExamples = 1500;  // For each template.
constexpr float kShiftUnit = 0.5F;     // Makes a shift about as large as a telling feature.

struct Example {
  int index = 0;  // Of its template.
  int fold = 0;
  float score = 0;
  Sample sample;
  Eigen::Vector4f target;
};

// Where the frame cuts an object off, its true extent is unknown, and the window's own is as good as any.
Box uncut(const Box& truth, const Box& seen, const Pyramid& pyramid) {
  const float left = truth.x < 1 ? std::min(seen.x, truth.x) : truth.x;
  const float top = truth.y < 1 ? std::min(seen.y, truth.y) : truth.y;
  const auto far_edge = [](float edge, float window_edge, int size) {
    return edge > static_cast<float>(size - 1) ? std::max(edge, window_edge) : edge;
  };
  return {left, top, far_edge(truth.right(), seen.right(), pyramid.width()) - left,
          far_edge(truth.bottom(), seen.bottom(), pyramid.height()) - top};
}

Example make_example(const Mixture& mixture, const View& view, const Placement& placement, int fold) {
  const Box seen = object_box(mixture.subcategories[placement.subcategory], *view.pyramid, placement.window);
  const Box truth = uncut(view.box, seen, *view.pyramid);
  const float sideways = (truth.center_x() - seen.center_x()) / seen.width;
  return {template_of(placement.subcategory),
          fold,
          placement.score,
          extract_sample(mixture, *view.pyramid, placement, true),
          {is_mirror(placement.subcategory) ? -sideways : sideways,
           (truth.center_y() - seen.center_y()) / seen.height, std::log(truth.width / seen.width),
           std::log(truth.height / seen.height)}};
}

// The windows that a mixture which never saw the object would report on it.
std::vector<Example> examples_from(const Mixture& mixture, const View& view, int fold, size_t limit) {
  std::vector<Placement> found;
  for (int k = 0; k < std::ssize(mixture.subcategories); ++k) {
    const Subcategory& subcategory = mixture.subcategories[k];
    std::vector<std::pair<float, Window>> passed;
    for (const auto& [window, shared] : windows_on(subcategory, view, kMinIou)) {
      const float gate =
          subcategory.gate.response(root_features(subcategory, *view.pyramid, window), window.corner);
      if (gate > subcategory.gate_threshold) passed.emplace_back(gate, window);
    }
    std::stable_sort(passed.begin(), passed.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    passed.resize(std::min<size_t>(passed.size(), 3));
    for (const auto& entry : passed) found.push_back(place(mixture, k, *view.pyramid, entry.second));
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.score > b.score; });
  std::vector<Example> examples;
  for (const Placement& placement : found) {
    if (examples.size() < limit && placement.score > mixture.score_floor) {
      examples.push_back(make_example(mixture, view, placement, fold));
    }
  }
  return examples;
}

void fit(Subcategory& subcategory, const std::vector<const Example*>& examples) {
  constexpr size_t kLeastExamples = 10;
  constexpr float kPenalty = 60;
  if (examples.size() < kLeastExamples) return;
  const auto cells = std::ssize(subcategory.root.weights);
  const auto shifts = 2 * std::ssize(subcategory.parts);
  MatrixXf points(cells + shifts, std::ssize(examples));
  MatrixXf targets(std::ssize(examples), 4);
  for (Eigen::Index i = 0; i < points.cols(); ++i) {
    const Sample& sample = examples[i]->sample;
    for (Eigen::Index j = 0; j < cells; ++j)
      points(j, i) = static_cast<float>(sample.cells[j]) / kFeatureScale;
    for (Eigen::Index j = 0; j < shifts; ++j) points(cells + j, i) = -sample.shifts[2 * j + 1] * kShiftUnit;
    targets.row(i) = examples[i]->target;
  }
  const Eigen::VectorXf mean = points.rowwise().mean();
  const Eigen::RowVectorXf mean_target = targets.colwise().mean();
  points.colwise() -= mean;
  targets.rowwise() -= mean_target;
  const MatrixXf weights = ridge_regression(points, targets, kPenalty);
  for (int c = 0; c < 4; ++c) {
    BoxRegressor& regressor = subcategory.regressors.at(c);
    regressor.root = Filter::quantize(subcategory.root.columns, subcategory.root.rows,
                                      {weights.col(c).data(), static_cast<size_t>(cells)});
    regressor.part_shifts.clear();
    for (const float weight : weights.col(c).tail(shifts))
      regressor.part_shifts.push_back(weight * kShiftUnit);
    regressor.bias = mean_target[c] - weights.col(c).dot(mean);
  }
}

}  // namespace

void fit_box_regressors(FoldedMixture& mixture, const Corpus& corpus, const Positives& positives, int seed) {
  const int count = static_cast<int>(mixture.whole.subcategories.size());
  const int templates = template_count(count);
  const size_t each = std::clamp<size_t>(kMaxExamples * templates / positives.view_count(), 1, 8);
  std::vector<std::vector<Example>> by_view(positives.view_count());
  positives.for_each_view([&](const View& view) {
    const int fold = corpus.fold(view.picture);
    by_view[view.index] = examples_from(mixture.folds[fold], view, fold, each);
  });
  Random random{seed};
  std::shuffle(by_view.begin(), by_view.end(), random);

  tbb::parallel_for(0, (Corpus::kFolds + 1) * templates, [&](int job) {
    const int fold = job / templates;
    const int t = job % templates;
    std::vector<const Example*> examples;
    for (const auto& view : by_view) {
      for (const Example& example : view) {
        if (example.index == t && example.fold != fold && examples.size() < kMaxExamples)
          examples.push_back(&example);
      }
    }
    auto& subcategories = (fold < Corpus::kFolds ? mixture.folds[fold] : mixture.whole).subcategories;
    fit(subcategories[2L * t], examples);
    if (2 * t + 1 < count) subcategories[2L * t + 1] = subcategories[2L * t].mirrored();
  });
}

}  // namespace subcat::train
