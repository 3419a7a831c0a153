#include "support/redactor.h"

#include <fmt/format.h>

#include <set>

#include "support/bundled.h"
#include "support/tracking.h"

namespace subcat::tool {
namespace {

using Names = std::vector<std::string>;

// A missed face costs more than a needless blur, so tracks begin at this share of the usual threshold.
constexpr float kTrackedShare = 0.5F;
constexpr int kLeastPerson = 76;  // The height of one whose head is as small as the least face.

bool has(const Names& names, const std::string& name) { return std::ranges::count(names, name) > 0; }

Names bundled_models_for(const Names& labels) {
  Names models;
  for (const std::string& label : labels.empty() ? Names{"face"} : labels) {
    const std::string model = bundled_model_for(label);
    if (!has(models, model)) models.push_back(model);
  }
  return models;
}

// Labels in one detector share the work of any network that they have in common.
void join(std::vector<Model>& groups, const Mixture& mixture) {
  auto group =
      std::ranges::find_if(groups, [&](const Model& model) { return !has(model.labels(), mixture.label); });
  (group == groups.end() ? groups.emplace_back() : *group).mixtures.push_back(mixture);
}

void consider(Review::Doubt& doubt, double amount, const Box& box,
              const std::function<std::string()>& reason) {
  if (amount > doubt.amount) doubt = {amount, box, reason()};
}

}  // namespace

Redactor::Redactor(Names models, const Names& labels) {
  const bool chosen = models.empty();
  if (chosen) models = bundled_models_for(labels);
  std::vector<Model> groups;
  std::set<std::string> known;
  for (const std::string& name : models) {
    const auto model = load_model(name);
    for (const Mixture& mixture : model->mixtures) {
      known.insert(mixture.label);
      if ((!labels.empty() && !has(labels, mixture.label)) ||
          (chosen && name == "voc20" && mixture.label == "person"))
        continue;
      join(groups, mixture);
      thresholds_.emplace(mixture.label, mixture.threshold);
      counts_[mixture.label];
    }
  }
  if (chosen) known.insert({"face", "person"});
  for (const std::string& label : labels) {
    if (!known.contains(label))
      throw Error(fmt::format("no model {} has the label \"{}\"; they have: {}",
                              chosen ? "that is bundled" : "given", label, fmt::join(known, ", ")));
  }
  catches_heads_ = has(models, "face") && thresholds_.contains("face") && !thresholds_.contains("person");
  for (Model& group : groups)
    detectors_.emplace_back(std::make_shared<const Model>(std::move(group)), for_redaction(ScanOptions()));
  if (catches_heads_) detectors_.emplace_back(load_model("person"), ScanOptions{.min_height = kLeastPerson});
}

bool Redactor::needs_color() const { return std::ranges::any_of(detectors_, &Detector::needs_color); }

void Redactor::begin() { tracker_.reset(); }

void Redactor::analyze(const JobFrame& frame) {
  if (frame.is_first()) {
    counted_.clear();
    hindsight_ = {};
    pending_.clear();
  }
  Pending& now = pending_.emplace_back(Pending{{}, {1e-6, {}, "nothing here was in doubt"}});
  Detections to_track;
  std::vector<Detection> people;
  for (Detector& detector : detectors_) {
    Detections found = find_in(frame, detector, for_redaction(MergeOptions()));
    const auto only_helps = [&](const Detection& object) { return !thresholds_.contains(object.label); };
    std::ranges::copy_if(found.accepted, std::back_inserter(people), only_helps);
    for (auto* list : {&found.accepted, &found.weak}) {
      std::erase_if(*list, only_helps);
      for (const Detection& object : *list) {
        (object.confidence >= kTrackedShare * thresholds_[object.label] ? to_track.accepted : to_track.weak)
            .push_back(object);
        consider(now.doubt, 4 * object.confidence * (1 - object.confidence), object.box,
                 [&] { return fmt::format("a {} at {:.0f}%", object.label, 100 * object.confidence); });
      }
    }
    now.cover.add(*detector.model(), found);
  }
  std::vector<Detection> faces;
  std::ranges::copy_if(to_track.accepted, std::back_inserter(faces),
                       [&](const Detection& object) { return object.label == "face"; });
  for (const Detection& head : heads_without_faces(people, faces)) {
    to_track.accepted.push_back(head);
    consider(now.doubt, head.confidence, head.box, [] { return "a person whose face was not found"; });
  }
  now.cover.add(to_track.accepted);

  now.tracked = track(tracker_, to_track, frame);
  now.cover.add(now.tracked);
  hindsight_.add(now.tracked, frame.time, tracker_.is_after_cut());
  for (const Detection& object : now.tracked) {
    const bool sure = !thresholds_.contains(object.label) || object.confidence >= thresholds_[object.label];
    if (sure && counted_.emplace(object.track, frame.time).second) ++counts_[object.label];
  }
  for (auto& [id, held] : counted_) held = tracker_.holds(id) ? frame.time : held;
  std::erase_if(counted_,
                [&](const auto& entry) { return frame.time - entry.second > 2 * Hindsight::kSeconds; });
}

// Those that are mostly outside what the counted objects hide.
void Redactor::count_doubtful(std::span<const Box> areas, std::span<const Detection> tracked,
                              const Record& record) {
  Cover counted;
  for (const Detection& object : tracked) {
    if (counted_.contains(object.track)) counted.add({&object, 1});
  }
  std::vector<Box> explained = counted.areas(record.width, record.height);
  const size_t before = explained.size();
  for (const Box& area : areas) {
    if (std::ranges::none_of(explained, [&](const Box& other) { return share_inside(area, other) > 0.5F; }))
      explained.push_back(area);
  }
  doubtful_areas_ += static_cast<int64_t>(explained.size() - before);
  doubtful_frames_ += explained.size() > before ? 1 : 0;
}

std::pair<std::vector<Box>, Review::Doubt> Redactor::decide(const Record& record, double time) {
  Pending now = std::move(pending_.at(0));
  pending_.pop_front();
  const std::vector<Detection> missed = hindsight_.missed_at(time);
  now.cover.add(missed);
  for (const Detection& object : missed)
    consider(now.doubt, 0.9 * object.confidence, object.box,
             [&] { return fmt::format("a {} that was seen only before or after", object.label); });
  std::vector<Box> areas = now.cover.areas(record.width, record.height);
  now.tracked.insert(now.tracked.end(), missed.begin(), missed.end());
  count_doubtful(areas, now.tracked, record);
  return {std::move(areas), now.doubt};
}

std::string Redactor::summary() const {
  Names parts;
  for (const auto& [label, count] : counts_) {
    const std::string name = count == 1                           ? label
                             : label == "person"                  ? "people"
                             : label == "face" || label == "head" ? label + "s"
                                                                  : "of " + label;
    if (count > 0 || counts_.size() < 3)
      parts.push_back(fmt::format("{} {}", count, name) +
                      (label == "head" && catches_heads_ ? " with no face found" : ""));
  }
  const std::string sure = fmt::format("Hid {}.", fmt::join(parts, ", and "));
  if (doubtful_areas_ == 0) return parts.empty() ? "Found nothing to hide." : sure;
  const auto plural = [](int64_t count) { return count == 1 ? "" : "s"; };
  return fmt::format("{} {} doubtful area{}, in {} frame{}.", parts.empty() ? "Hid" : sure + " Also hid",
                     doubtful_areas_, plural(doubtful_areas_), doubtful_frames_, plural(doubtful_frames_));
}

}  // namespace subcat::tool
