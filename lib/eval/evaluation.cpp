#include "subcat/evaluation.h"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <set>

#include "eval/label_boxes.h"
#include "eval/progress.h"
#include "io/bounded_json.h"
#include "io/text.h"
#include "picture/image_file.h"
#include "picture/likeness.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

void add_picture(LabelEvaluation& result, int index, const Picture& picture,
                 std::vector<Detection> detections) {
  std::erase_if(detections, [&](const Detection& detection) { return detection.label != result.label; });
  std::vector<Box> boxes;
  boxes.reserve(detections.size());
  for (const Detection& detection : detections) boxes.push_back(detection.box);
  const LabelBoxes truth(picture, result.label);
  const std::vector<Judgement> judgements = truth.judge(boxes);
  std::set<int> found;
  for (size_t i = 0; i < detections.size(); ++i) {
    if (judgements[i].verdict == Verdict::kIgnored) continue;
    result.detections.push_back({index, detections[i], judgements[i].verdict == Verdict::kRight});
    if (detections[i].confidence >= result.threshold) found.insert(judgements[i].object);
  }
  for (const int object : truth.wanted()) {
    ++result.objects;
    if (!found.contains(object)) result.misses.push_back({index, picture.objects[object].box});
  }
}

using Json = nlohmann::ordered_json;

Json summarize_reliability(const std::vector<Outcome>& outcomes) {
  Json tenths;
  for (const ReliabilityBin& bin : reliability(outcomes))
    tenths.push_back(
        {{"detections", bin.count}, {"confidence", bin.mean_confidence}, {"right", bin.share_right}});
  return tenths;
}

}  // namespace

std::string summarize_evaluation(const std::vector<LabelEvaluation>& results, size_t trained_on,
                                 bool eleven_point) {
  Json labels;
  std::vector<Outcome> all_outcomes;
  for (const LabelEvaluation& result : results) {
    const auto outcomes = result.outcomes();
    const LabelScore score = result.score();
    labels[result.label] = {{"ap", eleven_point ? score.eleven_point_precision : score.average_precision},
                            {"ap_all_point", score.average_precision},
                            {"ap_11_point", score.eleven_point_precision},
                            {"objects", result.objects},
                            {"precision", score.precision},
                            {"recall", score.recall},
                            {"reliability", summarize_reliability(outcomes)}};
    all_outcomes.insert(all_outcomes.end(), outcomes.begin(), outcomes.end());
  }
  const LabelScore mean = mean_score(results);
  return dump_json(Json{{"mean_ap", eleven_point ? mean.eleven_point_precision : mean.average_precision},
                        {"mean_ap_all_point", mean.average_precision},
                        {"mean_ap_11_point", mean.eleven_point_precision},
                        {"reliability", summarize_reliability(all_outcomes)},
                        {"trained_on", trained_on},
                        {"labels", labels}});
}

LabelScore LabelEvaluation::score() const {
  const std::vector<CurvePoint> points = curve();
  const CurvePoint point = point_at(points, threshold);
  return {label,
          objects,
          average_precision(points),
          100 * point.precision,
          100 * point.recall,
          eleven_point_precision(points)};
}

LabelScore mean_score(const std::vector<LabelEvaluation>& results) {
  LabelScore mean{"mean"};
  for (const LabelEvaluation& result : results) {
    const LabelScore own = result.score();
    mean.average_precision += own.average_precision / static_cast<double>(results.size());
    mean.eleven_point_precision += own.eleven_point_precision / static_cast<double>(results.size());
  }
  return mean;
}

std::vector<Outcome> LabelEvaluation::outcomes() const {
  std::vector<Outcome> all;
  all.reserve(detections.size());
  for (const JudgedDetection& judged : detections) all.push_back({judged.detection.confidence, judged.right});
  return all;
}

std::vector<Detection> detect_in(const Picture& picture, Detector& detector, const NmsOptions& options) {
  StoredPicture stored = load_picture(picture.path, detector.needs_color(),
                                      [&](cv::Size) { return detector.reduction_for(picture.height); });
  if (picture.upright) stored.turn_upright();
  return detector
      .find(as_frame(stored.pixels), options, {stored.reduction, stored.size.width, stored.size.height})
      .accepted;
}

std::vector<bool> find_trained_pictures(const Model& model, const Dataset& dataset) {
  std::vector<std::string> trainings;
  trainings.reserve(model.mixtures.size());
  for (const Mixture& mixture : model.mixtures) trainings.push_back(mixture.training);
  return find_trained_pictures(trainings, likenesses_of(dataset.pictures));
}

void match_labels(const Model& model, Dataset& dataset) {
  std::map<std::string, std::string> spelling;
  for (const std::string& label : model.labels()) spelling[folded(label)] = label;
  const auto counts = dataset.label_counts();
  if (model.mixtures.size() == 1 && counts.size() == 1 && counts.contains(kUnnamedLabel)) {
    spelling[kUnnamedLabel] = model.mixtures[0].label;
  }
  for (Picture& picture : dataset.pictures) {
    for (Object& object : picture.objects) {
      if (const auto known = spelling.find(folded(object.label)); known != spelling.end())
        object.label = known->second;
    }
  }
  std::vector<std::string> unknown;
  std::vector<std::string> absent = model.labels();
  for (const auto& [label, boxes] : dataset.label_counts()) {
    if (std::erase(absent, label) == 0) unknown.push_back(fmt::format("{} ({})", label, boxes));
  }
  const auto note = [&](const char* what, const std::vector<std::string>& labels) {
    if (!labels.empty() && !counts.empty())
      dataset.problems.insert(dataset.problems.begin(),
                              {{}, fmt::format("{}: {}", what, fmt::join(labels, ", "))});
  };
  note("these labels of the model are skipped, as the data has no boxes of them", absent);
  note("these labels' boxes are skipped, as the model does not have them", unknown);
}

std::vector<LabelEvaluation> evaluate(const std::shared_ptr<const Model>& model, const Dataset& dataset,
                                      ScanOptions options, const ProgressCallback& callback) {
  const std::vector<std::string> asked = options.labels.empty() ? model->labels() : options.labels;
  const auto counts = dataset.label_counts();
  std::vector<LabelEvaluation> results;
  options.labels.clear();
  for (const std::string& label : asked) {
    const float threshold = model->mixtures[model->index_of(label)].threshold;
    if (!counts.contains(label) || std::count(options.labels.begin(), options.labels.end(), label) > 0)
      continue;
    results.push_back({label, threshold});
    options.labels.push_back(label);
  }
  if (results.empty())
    throw Error(fmt::format("the data set has no boxes labelled {}", fmt::join(asked, " or ")));

  options.threads = 1;  // Whole pictures share out better than levels.
  tbb::enumerable_thread_specific<Detector> detectors([&] { return Detector(model, options); });
  Progress progress(static_cast<double>(dataset.pictures.size()), callback);
  progress.begin("detecting");
  std::vector<std::vector<Detection>> detections(dataset.pictures.size());
  tbb::parallel_for(size_t{0}, dataset.pictures.size(), [&](size_t i) {
    detections[i] = detect_in(dataset.pictures[i], detectors.local(), {.threshold = 0});
    progress.advance(1);
  });
  for (LabelEvaluation& result : results) {
    for (int i = 0; i < std::ssize(detections); ++i)
      add_picture(result, i, dataset.pictures[i], detections[i]);
    std::stable_sort(result.detections.begin(), result.detections.end(), [](const auto& a, const auto& b) {
      return a.detection.confidence > b.detection.confidence;
    });
    std::stable_sort(result.misses.begin(), result.misses.end(),
                     [](const auto& a, const auto& b) { return a.box.area() > b.box.area(); });
  }
  return results;
}

}  // namespace subcat::train
