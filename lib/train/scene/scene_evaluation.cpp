#include "train/scene/scene_evaluation.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <numeric>

#include "io/text.h"
#include "picture/image_file.h"
#include "picture/likeness.h"
#include "subcat/error.h"
#include "subcat/precision_recall.h"

namespace subcat::train {
namespace {

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) /
         static_cast<double>(std::max<size_t>(values.size(), 1));
}

}  // namespace

double SceneEvaluation::mean_average_precision() const { return mean(average_precisions); }
double SceneEvaluation::mean_accuracy() const { return mean(accuracies); }

SceneEvaluation evaluate_scenes(const Eigen::MatrixXf& confidences,
                                const std::vector<std::vector<int>>& truth) {
  SceneEvaluation result{.confusion = std::vector(confidences.rows(), std::vector<int>(confidences.rows()))};
  const auto has = [&](Eigen::Index picture, Eigen::Index label) {
    return std::count(truth[picture].begin(), truth[picture].end(), label) > 0;
  };
  for (Eigen::Index i = 0; i < confidences.cols(); ++i) {
    Eigen::Index best = 0;
    confidences.col(i).maxCoeff(&best);
    for (const int label : truth[i]) ++result.confusion[label][has(i, best) ? label : best];
  }
  for (int label = 0; label < confidences.rows(); ++label) {
    const int pictures = std::reduce(result.confusion[label].begin(), result.confusion[label].end());
    if (pictures == 0) continue;
    std::vector<Outcome> outcomes;
    outcomes.reserve(confidences.cols());
    for (Eigen::Index i = 0; i < confidences.cols(); ++i)
      outcomes.push_back({confidences(label, i), has(i, label)});
    result.labels.push_back(label);
    result.average_precisions.push_back(average_precision(precision_recall(outcomes, pictures)));
    result.accuracies.push_back(100.0 * result.confusion[label][label] / pictures);
  }
  return result;
}

void match_labels(const SceneModel& model, SceneSet& set) {
  std::vector<std::string> names;
  std::map<std::string, int> known;
  for (const SceneLabel& label : model.labels) {
    known[folded(label.name)] = static_cast<int>(names.size());
    names.push_back(label.name);
  }
  for (const std::string& label : set.labels) {
    if (!known.contains(folded(label)))
      set.problems.push_back({{}, fmt::format("the model has no label \"{}\"; left out", label)});
  }
  for (const std::string& name : names) {
    if (std::ranges::count(set.labels, folded(name),
                           [](const std::string& label) { return folded(label); }) == 0)
      set.problems.push_back({{}, fmt::format("the model's label \"{}\" has no pictures; skipped", name)});
  }
  for (ScenePicture& picture : set.pictures) {
    std::erase_if(picture.labels, [&](int label) { return !known.contains(folded(set.labels[label])); });
    for (int& label : picture.labels) label = known[folded(set.labels[label])];
  }
  std::erase_if(set.pictures, [](const ScenePicture& picture) { return picture.labels.empty(); });
  if (set.pictures.empty())
    throw Error(fmt::format("no folder is named after a label of the model: {}", fmt::join(names, ", ")));
  set.labels = names;
}

std::vector<SceneReading> read_scenes(const std::shared_ptr<const SceneModel>& model, const SceneSet& set,
                                      const ProgressCallback& callback) {
  const SceneClassifier classifier(model);
  Progress progress(static_cast<double>(set.pictures.size()), callback);
  progress.begin("classifying");
  std::vector<SceneReading> readings(set.pictures.size());
  tbb::parallel_for(size_t{0}, readings.size(), [&](size_t i) {
    readings[i] = classifier.read(load_frame(set.pictures[i].path, classifier.needs_color()).view());
    progress.advance(1);
  });
  return readings;
}

SceneEvaluation evaluate_scenes(const std::vector<SceneReading>& readings, const SceneSet& set) {
  Eigen::MatrixXf confidences(set.labels.size(), readings.size());
  std::vector<std::vector<int>> truth;
  for (Eigen::Index i = 0; i < confidences.cols(); ++i) {
    for (Eigen::Index l = 0; l < confidences.rows(); ++l)
      confidences(l, i) = readings[i].scores[l].confidence;
    truth.push_back(set.pictures[i].labels);
  }
  return evaluate_scenes(confidences, truth);
}

size_t count_trained_pictures(const SceneModel& model, const SceneSet& set) {
  return std::ranges::count(find_trained_pictures({&model.training, 1}, likenesses_of(set.pictures)), true);
}

}  // namespace subcat::train
