#include "train/net/held_out.h"

#include <numeric>
#include <set>

#include "dataset/groups.h"
#include "detect/net/network.h"
#include "eval/calibration_fit.h"
#include "picture/likeness.h"
#include "subcat/detector.h"
#include "subcat/evaluation.h"
#include "train/common/picture_pass.h"
#include "train/common/training_record.h"
#include "train/net/training_plan.h"

namespace subcat::train {
namespace {

std::vector<int> all_labels(const Model& model) {
  std::vector<int> labels(model.mixtures.size());
  std::iota(labels.begin(), labels.end(), 0);
  return labels;
}

// The best candidate on each object.
std::vector<Scanned> find_examples(const Mixture& mixture, const Picture& picture,
                                   std::vector<Scanned> found) {
  std::ranges::stable_sort(found, std::greater(), &Scanned::score);
  std::vector<Box> places(found.size());
  std::ranges::transform(found, places.begin(), &Scanned::box);
  const std::vector<Judgement> judgements = LabelBoxes(picture, mixture.label).judge(places);
  std::vector<Scanned> examples;
  for (size_t i = 0; i < found.size(); ++i) {
    if (judgements[i].verdict == Verdict::kRight) examples.push_back(std::move(found[i]));
  }
  return examples;
}

// Most windows are hopeless, and would cost more in NMS than the network does to run.
void raise_floor(Mixture& mixture) {
  constexpr float kHopeless = 0.005F;
  constexpr float kMostEvidence = 0.2F;
  constexpr float kLeastEvidence = 0.03F;
  const auto inverse = [](Sigmoid sigmoid, float value) {
    return (std::log(1 / value - 1) - sigmoid.b) / sigmoid.a;
  };
  float evidence = kMostEvidence;
  while (evidence > kLeastEvidence && mixture.confidence_of(evidence) > kHopeless) evidence *= 0.9F;
  float floor = 0;
  for (const Subcategory& subcategory : mixture.subcategories)
    floor = std::min(floor, inverse(subcategory.sigmoid, evidence));
  mixture.score_floor = std::max(mixture.score_floor, floor);
}

void record_alarms(const std::vector<size_t>& alarms, bool synthesized, Model& model) {
  const int pictures = static_cast<int>(alarms.size());
  for (Mixture& mixture : model.mixtures)
    record_false_alarms(mixture, {100 * std::accumulate(alarms.begin(), alarms.end(), 0.0) / pictures,
                                  pictures, synthesized});
}

// The members of each group, but of none that has a known picture.
std::vector<std::vector<size_t>> free_groups(const Groups& groups, const std::vector<bool>& known) {
  std::vector<std::vector<size_t>> members(groups.of.size());
  for (size_t i = 0; i < members.size(); ++i) members[groups.of[i]].push_back(i);
  for (size_t i = 0; i < known.size(); ++i) {
    if (known[i]) members[groups.of[i]].clear();
  }
  return members;
}

}  // namespace

HeldOut choose_held_out(const Dataset& dataset, const std::vector<std::string>& labels, int seed,
                        const std::vector<bool>& known) {
  constexpr size_t kMostHeldOut = 600;
  const size_t count = dataset.pictures.size();
  std::vector<std::set<int>> shown(count);  // Each picture's labels.
  for_each_wanted(dataset, labels,
                  [&](int picture, const Object&, int label) { shown[picture].insert(label); });
  std::vector<int> remaining(labels.size());
  for (const std::set<int>& own : shown) {
    for (const int label : own) ++remaining[label];
  }
  // Pictures are sorted by their rarest label, and every so many is taken.
  std::vector<std::pair<int, int>> rarest(count, {INT_MAX, 0});
  for (size_t i = 0; i < count; ++i) {
    for (const int label : shown[i]) rarest[i] = std::min(rarest[i], {remaining[label], label});
  }
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), Random{seed});
  std::ranges::stable_sort(order, {}, [&](size_t i) { return rarest[i]; });

  const Groups groups = group_alike(dataset.pictures);
  HeldOut held{std::vector<bool>(count), groups.flattering};
  std::vector<std::vector<size_t>> members = free_groups(groups, known);
  size_t labelled = 0, free = 0;
  for (size_t i = 0; i < count; ++i) {
    labelled += shown[i].empty() ? 0 : 1;
    free += shown[i].empty() || members[groups.of[i]].empty() ? 0 : 1;
  }
  if (10 * free < labelled) {
    held.flattering = true;
    members = free_groups(groups, {});
  }
  size_t taken = 0;
  const auto hold_group_of = [&](size_t picture) {
    const std::vector<size_t> group = std::exchange(members[groups.of[picture]], {});
    std::vector<int> left = remaining;
    for (const size_t i : group) {
      for (const int label : shown[i]) --left[label];
    }
    if (2 * (taken + group.size()) > count || std::ranges::count(left, 0) > std::ranges::count(remaining, 0))
      return;
    remaining = left;
    taken += group.size();
    for (const size_t i : group) held.pictures[i] = true;
  };
  const size_t step = std::max<size_t>(5, count / kMostHeldOut);
  for (size_t i = 1; i < count; i += step) {
    if (taken <= i / step) hold_group_of(order[i]);
  }
  // Most of those may have been in groups that had to stay.
  for (size_t i = 0; i < count && 2 * step * taken < count; ++i) hold_group_of(order[i]);
  return held;
}

HeldOut hold_out_copies(const Dataset& dataset, const Dataset& validation) {
  std::set<uint64_t> hashes;
  for (const Picture& picture : validation.pictures) hashes.insert(picture.likeness.exact);
  HeldOut held;
  for (const Picture& picture : dataset.pictures)
    held.pictures.push_back(hashes.contains(picture.likeness.exact));
  return held;
}

void calibrate_on(const Dataset& unseen, bool per_subcategory, Model& model, Progress& progress,
                  bool flattering) {
  const Corpus corpus = corpus_for(model, unseen);
  const auto findings = findings_in(corpus, model, all_labels(model), progress);
  // A single score needs no sigmoid of its own to be compared by, and has learned the IoU already.
  for (size_t i = 0; i < findings.size(); ++i) {
    if (model.mixtures[i].subcategories.size() > 1)
      fit_sigmoids(model.mixtures[i], findings[i], per_subcategory);
  }
  const Sigmoid pooled = fit_pooled_confidence(model.mixtures, findings);
  const auto counts = unseen.label_counts();
  for (size_t i = 0; i < findings.size(); ++i) {
    const HeldOutResult result = fit_confidence(model.mixtures[i], findings[i], pooled);
    raise_floor(model.mixtures[i]);
    if (counts.contains(model.mixtures[i].label)) record_held_out(model.mixtures[i], result, flattering);
  }
}

void describe_subcategories(const Dataset& dataset, Model& model, Progress& progress) {
  std::map<Subcategory*, std::vector<float>> sums;
  for (Mixture& mixture : model.mixtures) {
    for (Subcategory& subcategory : mixture.subcategories)
      sums[&subcategory].resize(subcategory.root.weights.size());
  }
  const Corpus corpus = corpus_for(model, dataset);
  scan_all(model, all_labels(model), corpus, true, progress, find_examples,
           [&](size_t label, const std::vector<Scanned>& examples) {
             for (const Scanned& example : examples) {
               Subcategory& owner = model.mixtures[label].subcategories[example.subcategory];
               ++owner.examples;
               std::vector<float>& sum = sums[&owner];
               std::ranges::transform(sum, example.window, sum.begin(), std::plus<float>());
             }
           });
  for (auto& [owner, sum] : sums) {
    for (float& value : sum)
      value /= static_cast<float>(std::max(owner->examples, 1)) * net::Network::kFeatureScale;
    owner->prototype = Filter::quantize(owner->root.columns, owner->root.rows, sum);
  }
}

void measure_false_alarms(const Dataset& unseen, Model& model) {
  constexpr int kEnoughPictures = 10;
  Detector detector(std::make_shared<Model>(model));
  std::vector<size_t> alarms;
  for (const Picture& picture : unseen.pictures) {
    const auto is_known = [&](const Object& object) {
      return std::ranges::count(model.mixtures, object.label, &Mixture::label) > 0;
    };
    if (picture.use != Use::kBoxes && std::ranges::none_of(picture.objects, is_known))
      alarms.push_back(detect_in(picture, detector).size());
  }
  if (alarms.size() >= kEnoughPictures) record_alarms(alarms, false, model);
}

void measure_false_alarms(std::span<const cv::Mat> backgrounds, Model& model) {
  constexpr int kSide = 512;  // Like a photo's.
  Detector detector(std::make_shared<Model>(model));
  std::vector<size_t> alarms;
  for (const cv::Mat& tile : backgrounds)
    alarms.push_back(detector.detect(resized_rgb(planes_of(tile).view(), kSide, kSide).view()).size());
  record_alarms(alarms, true, model);
}

}  // namespace subcat::train
