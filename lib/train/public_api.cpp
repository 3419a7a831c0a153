#include "subcat/train.h"

#include "train/data/verification.h"
#include "train/detect/evaluation.h"
#include "train/detect/trainer.h"
#include "train/scene/scene_trainer.h"

namespace subcat::train {
namespace {

std::vector<std::string> described(const std::vector<Problem>& problems) {
  std::vector<std::string> texts;
  texts.reserve(problems.size());
  for (const Problem& problem : problems) texts.push_back(problem.describe());
  return texts;
}

}  // namespace

Result<Model> train_detector(const Data& data, const TrainingOptions& options,
                             const ProgressCallback& callback) {
  Dataset dataset = load_dataset(data.path, Split::for_training(data.split));
  unify_labels(dataset);
  note_dropped_labels(dataset, options);
  return {train_detector(dataset, options, callback), described(dataset.problems)};
}

Result<std::vector<LabelScore>> evaluate_detector(const std::shared_ptr<const Model>& model, const Data& data,
                                                  const ProgressCallback& callback) {
  Dataset dataset = load_dataset(data.path, Split::for_testing(data.split));
  match_labels(*model, dataset);
  std::vector<LabelScore> scores;
  for (const LabelEvaluation& result : evaluate(model, dataset, {}, callback)) {
    const std::vector<CurvePoint> curve = result.curve();
    const CurvePoint point = point_at(curve, result.threshold);
    scores.push_back(
        {result.label, result.objects, average_precision(curve), 100 * point.precision, 100 * point.recall});
  }
  return {scores, described(dataset.problems)};
}

Result<SceneModel> train_scenes(const Data& data, const ProgressCallback& callback) {
  const SceneSet set = load_scene_set(data.path, Split::for_training(data.split));
  return {train_scenes(set, {}, callback).model, described(set.problems)};
}

}  // namespace subcat::train
