#include "subcat/redactor.h"

#include <fmt/format.h>

#include <functional>
#include <set>

#include "subcat/error.h"

namespace subcat {
namespace {

using Names = std::vector<std::string>;

// A missed face costs more than a needless blur, so tracks begin at this share of the usual threshold.
constexpr float kTrackedShare = 0.5F;
constexpr int kLeastPerson = 76;  // The height of one whose head is as small as the least face.

bool has(const Names& names, const std::string& name) { return std::ranges::count(names, name) > 0; }

Names bundled_models_for(const Names& labels) {
  Names models;
  for (const std::string& label : labels.empty() ? Names{"face"} : labels) {
    const std::string model = bundled_model_for({label});
    if (!has(models, model)) models.push_back(model);
  }
  return models;
}

void consider(Redactor::Doubt& doubt, double amount, const Box& box,
              const std::function<std::string()>& reason) {
  if (amount > doubt.amount) doubt = {amount, box, reason()};
}

}  // namespace

Redactor::Redactor(Names models, const Names& labels) {
  const bool chosen = models.empty();
  if (chosen) models = bundled_models_for(labels);
  std::set<std::string> known;
  for (const std::string& name : models) {
    const auto model = load_model(name);
    ScanOptions options;
    for (const std::string& label : model->labels()) {
      known.insert(label);
      if ((chosen && bundled_model_for({label}) != name) || (!labels.empty() && !has(labels, label)))
        continue;
      options.labels.push_back(label);
      thresholds_.emplace(label, model->threshold_of(model->index_of(label)));
      counts_[label];
    }
    if (!options.labels.empty()) detectors_.emplace_back(model, for_redaction(options));
  }
  if (chosen) known.insert({"face", "person"});
  for (const std::string& label : labels) {
    if (!known.contains(label))
      throw Error(fmt::format("no model {} has the label \"{}\"; they have: {}",
                              chosen ? "that is bundled" : "given", label, fmt::join(known, ", ")));
  }
  catches_heads_ = has(models, "face") && thresholds_.contains("face") && !thresholds_.contains("person");
  if (catches_heads_) detectors_.emplace_back(load_model("person"), ScanOptions{.min_height = kLeastPerson});
}

bool Redactor::needs_color() const { return std::ranges::any_of(detectors_, &Detector::needs_color); }

void Redactor::begin() {
  tracker_.reset();
  counted_.clear();
  hindsight_ = {};
  pending_.clear();
}

void Redactor::analyze(const FrameView& frame, double time, bool still) {
  Pending now{time, frame.pixels.width, frame.pixels.height};
  Detections to_track;
  std::vector<Detection> people;
  for (Detector& detector : detectors_) {
    Detections found = detector.find(frame);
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

  still ? tracker_.update(to_track, time) : tracker_.update(to_track, frame, time);
  now.tracked = tracker_.objects_at(time, now.width, now.height);
  now.cover.add(now.tracked);
  hindsight_.add(now.tracked, time, tracker_.is_after_cut());
  for (const Detection& object : now.tracked) {
    const bool sure = !thresholds_.contains(object.label) || object.confidence >= thresholds_[object.label];
    if (sure && counted_.emplace(object.track, time).second) ++counts_[object.label];
  }
  for (auto& [id, held] : counted_) held = tracker_.holds(id) ? time : held;
  std::erase_if(counted_, [&](const auto& entry) { return time - entry.second > 2 * kLookahead; });
  pending_.push_back(std::move(now));
}

// Those that are mostly outside what the counted objects hide.
void Redactor::count_doubtful(std::span<const Box> areas, const Pending& frame) {
  Cover counted;
  for (const Detection& object : frame.tracked) {
    if (counted_.contains(object.track)) counted.add({&object, 1});
  }
  std::vector<Box> explained = counted.areas(frame.width, frame.height);
  const size_t before = explained.size();
  for (const Box& area : areas) {
    if (std::ranges::none_of(explained, [&](const Box& other) { return share_inside(area, other) > 0.5F; }))
      explained.push_back(area);
  }
  doubtful_areas_ += static_cast<int64_t>(explained.size() - before);
  doubtful_frames_ += explained.size() > before ? 1 : 0;
}

Redactor::Decision Redactor::decide() {
  if (pending_.empty()) throw Error("every analysed frame has been decided");
  Pending now = std::move(pending_.at(0));
  pending_.pop_front();
  const std::vector<Detection> missed = hindsight_.missed_at(now.time);
  now.cover.add(missed);
  for (const Detection& object : missed)
    consider(now.doubt, 0.9 * object.confidence, object.box,
             [&] { return fmt::format("a {} that was seen only before or after", object.label); });
  std::vector<Box> areas = now.cover.areas(now.width, now.height);
  now.tracked.insert(now.tracked.end(), missed.begin(), missed.end());
  count_doubtful(areas, now);
  return {in_hiding_order(std::move(areas)), now.doubt};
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

}  // namespace subcat
