#include "subcat/train.h"

#include <fmt/format.h>
#include <numeric>

#include "eval/calibration_fit.h"
#include "subcat/error.h"
#include "subcat/evaluation.h"
#include "train/common/linear_algebra.h"
#include "train/common/picture_pass.h"
#include "train/common/training_record.h"

namespace subcat::train {
namespace {

// False alarms are pushed down to here, a little above where training left most of its own negatives.
constexpr float kRejectedScore = -0.85F;
// A network's windows down to here are held where they are, so that its objects keep their scores too.
constexpr float kLeastHeldLogit = -2.5F;
// Its alarms are pushed this much further than they need, as the next shot of the same thing will differ.
constexpr float kLogitOvershoot = 1.5F;

struct FalseAlarm {
  int subcategory = 0;
  float excess = 0;  // Over the score that it may have. Negative for a window that is held.
  std::vector<uint8_t> cells;
};

// The score at which a window alone has half of the confidence that is reported.
float rejected_logit(const Mixture& mixture, const Subcategory& subcategory) {
  float logit = kLeastHeldLogit;
  while (logit < 0 && mixture.confidence_of(subcategory.sigmoid(logit)) < mixture.threshold / 2)
    logit += 0.05F;
  return logit;
}

std::vector<FalseAlarm> find_false_alarms(const Mixture& mixture, const Picture& picture,
                                          std::vector<Scanned> found) {
  const LabelBoxes truth(picture, mixture.label);
  const bool logits = mixture.backend->predicts_iou();
  std::vector<FalseAlarm> alarms;
  for (Scanned& each : found) {
    if (each.score <= (logits ? kLeastHeldLogit : kRejectedScore) || !truth.is_negative(each.box)) continue;
    const float excess =
        logits ? kLogitOvershoot *
                     (each.score - rejected_logit(mixture, mixture.subcategories[each.subcategory]))
               : each.score - kRejectedScore;
    alarms.push_back({each.subcategory, excess, std::move(each.window)});
  }
  return alarms;
}

void keep_worst(std::vector<FalseAlarm>& alarms, size_t count) {
  std::stable_sort(alarms.begin(), alarms.end(),
                   [](const auto& a, const auto& b) { return a.excess > b.excess; });
  alarms.resize(std::min(alarms.size(), count));
}

// The smallest change to the root that brings the alarms down, by least squares on those still too high.
// Measuring features from the prototype is what keeps the prototype's score. Returns the change, as a share
// of the root's length.
float reject(Subcategory& subcategory, float feature_scale, const std::vector<FalseAlarm>& alarms) {
  constexpr int kRounds = 4;
  constexpr float kStiffness = 60;
  const std::vector<float> prototype = subcategory.prototype.dequantize();
  const Eigen::Map<const Eigen::VectorXf> centre(prototype.data(), std::ssize(prototype));
  Eigen::MatrixXf points(centre.size(), alarms.size());
  Eigen::VectorXf wanted(alarms.size());
  for (Eigen::Index i = 0; i < points.cols(); ++i) {
    points.col(i) =
        Eigen::Map<const Eigen::Vector<uint8_t, -1>>(alarms[i].cells.data(), centre.size()).cast<float>() /
            feature_scale -
        centre;
    wanted[i] = -std::max(alarms[i].excess, 0.F);
  }
  Eigen::VectorXf change = Eigen::VectorXf::Zero(centre.size());
  for (int round = 0; round < kRounds; ++round) {
    const Eigen::VectorXf targets =
        (wanted.array() < 0).select(wanted.cwiseMin(points.transpose() * change), 0);
    change = ridge_regression(points, targets, kStiffness);
  }
  std::vector<float> weights = subcategory.root.dequantize();
  Eigen::Map<Eigen::VectorXf> root(weights.data(), change.size());
  const float share = change.norm() / root.norm();
  root += change;
  subcategory.root = Filter::quantize(subcategory.root.columns, subcategory.root.rows, weights);
  subcategory.bias -= change.dot(centre);
  return share;
}

// Whether something scores so far above the model's own usual object that it is most likely one.
bool outscores_objects(const Mixture& mixture, const Subcategory& subcategory, float excess) {
  constexpr float kFarAbove = 1.5F;
  constexpr float kUsualSvmScore = 0.5F;
  if (!mixture.backend->predicts_iou()) return excess > kFarAbove * (kUsualSvmScore - kRejectedScore);
  const std::vector<float> root = subcategory.root.dequantize();
  const float usual = std::inner_product(root.begin(), root.end(), subcategory.prototype.dequantize().begin(),
                                         subcategory.bias);
  return excess > kFarAbove * kLogitOvershoot * (usual - rejected_logit(mixture, subcategory));
}

}  // namespace

Model recalibrate(Model model, const Dataset& dataset, const ProgressCallback& callback) {
  const auto counts = dataset.label_counts();
  std::vector<int> labels;
  for (const Mixture& mixture : model.mixtures) {
    if (counts.contains(mixture.label)) labels.push_back(model.index_of(mixture.label));
  }
  if (labels.empty())
    throw Error(fmt::format("the data set has no boxes labelled {}", fmt::join(model.labels(), " or ")));
  const Corpus corpus = corpus_for(model, dataset);
  Progress progress(corpus.size(), callback);
  progress.begin("scanning");
  const auto findings = findings_in(corpus, model, labels, progress);
  // A few near-copies may be chance.
  const bool flattered = 20 * count_trained_pictures(model, dataset) > dataset.pictures.size();
  for (const int label : labels) {
    fit_sigmoids(model.mixtures[label], findings[label], true);
    record_held_out(model.mixtures[label], fit_confidence(model.mixtures[label], findings[label]), flattered);
  }
  return model;
}

Model adapt(Model model, const Dataset& backgrounds, const std::vector<std::string>& labels,
            size_t memory_bytes, const ProgressCallback& callback) {
  std::vector<int> chosen;
  size_t weights = 0;
  for (const std::string& label : labels.empty() ? model.labels() : labels) {
    if (std::count(chosen.begin(), chosen.end(), model.index_of(label)) > 0) continue;
    chosen.push_back(model.index_of(label));
    for (const Subcategory& subcategory : model.mixtures[chosen.back()].subcategories) {
      if (subcategory.prototype.empty())
        throw Error(fmt::format("\"{}\" has no prototypes, so it cannot be adapted", label));
      weights += subcategory.root.weights.size();
    }
  }
  const size_t each = std::clamp<size_t>(memory_bytes / 4 / weights, 50, 4000);
  const Corpus corpus = corpus_for(model, backgrounds);
  Progress progress(corpus.size(), callback);
  progress.begin("scanning");
  std::map<std::pair<int, int>, std::vector<FalseAlarm>> alarms;  // By label and subcategory.
  scan_all(model, chosen, corpus, true, progress, find_false_alarms,
           [&](int label, std::vector<FalseAlarm> found) {
             for (FalseAlarm& alarm : found) {
               std::vector<FalseAlarm>& kept = alarms[{label, alarm.subcategory}];
               kept.push_back(std::move(alarm));
               if (kept.size() >= 2 * each) keep_worst(kept, each);
             }
           });
  for (auto& [owner, found] : alarms) {
    keep_worst(found, each);
    Mixture& mixture = model.mixtures[owner.first];
    Subcategory& subcategory = mixture.subcategories[owner.second];
    constexpr float kHarmlessChange = 0.1F;
    const bool has_objects = outscores_objects(mixture, subcategory, found.front().excess);
    if (reject(subcategory, mixture.backend->feature_scale(mixture), found) > kHarmlessChange && has_objects)
      throw Error(
          fmt::format("the negatives seem to show a \"{}\", which the adapted model would no longer find. "
                      "Give a view that has none",
                      mixture.label));
  }
  for (const int label : chosen) record_adaptation(model.mixtures[label], corpus.size());
  return model;
}

}  // namespace subcat::train
