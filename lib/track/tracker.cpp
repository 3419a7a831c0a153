#include "subcat/tracker.h"

#include <algorithm>
#include <utility>

#include "track/assignment.h"
#include "track/motion.h"
#include "track/pixel_patch.h"

namespace subcat {
namespace {

constexpr double kGate = 18.5;     // Chi-square with four degrees of freedom, at 99.9%.
constexpr double kWeakGate = 9.5;  // The same at 95%.
constexpr float kSureOverlap = 0.4F;
constexpr int kHitsToConfirm = 3;
constexpr double kSecondsToConfirm = 0.2;  // Two hits this far apart are as good.
constexpr int kMissesOfUnconfirmed = 2;
constexpr double kMatchGain = 40;  // Above any cost inside the gate.

}  // namespace

struct Tracker::Track {
  Detection latest;
  Motion motion;
  double seen = 0;           // When it was last matched.
  double seen_accepted = 0;  // The same, by an accepted detection.
  double missed = 0;         // When an analysis first failed to find it since then.
  int hits = 1;
  int misses = 0;  // Updates in a row.

  std::optional<PixelPatch> patch;

  bool confirmed() const { return hits >= kHitsToConfirm; }

  double gain(const Detection& detection, bool weak) const {
    if (misses == 0 || detection.label != latest.label) return 0;
    const double distance = motion.distance(detection.box);
    if (distance < (weak ? kWeakGate : kGate))
      return std::max(kMatchGain - distance - motion.vagueness(), 2.0);
    // A sudden turn defeats the filter, but leaves the object near where it was.
    const bool near = !weak && misses == 1 && overlap(latest.box, detection.box) > kSureOverlap;
    return near ? 1 : 0;
  }
};

Tracker::Tracker(const TrackerOptions& options, std::shared_ptr<int64_t> last_id)
    : options_(options), last_id_(std::move(last_id)) {}
Tracker::~Tracker() = default;
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;

void Tracker::reset() { tracks_.clear(); }

bool Tracker::holds(int64_t track) const {
  return std::any_of(tracks_.begin(), tracks_.end(),
                     [&](const Track& own) { return own.latest.track == track; });
}

// Takes the matched detections out of the list.
void Tracker::match(std::vector<Detection>& detections, double time, bool weak) {
  Eigen::MatrixXd gains(tracks_.size(), detections.size());
  for (Eigen::Index t = 0; t < gains.rows(); ++t) {
    const Track& track = tracks_[t];
    // Weak evidence alone must not keep a track alive for ever, on a lamp post that someone walked past.
    const bool may_continue = !weak || (track.confirmed() && time - track.seen_accepted <= options_.max_lost);
    for (Eigen::Index d = 0; d < gains.cols(); ++d)
      gains(t, d) = may_continue ? track.gain(detections[d], weak) : 0;
  }
  const std::vector<int> matches = best_assignment(gains);
  for (size_t t = 0; t < tracks_.size(); ++t) {
    if (matches[t] < 0) continue;
    Track& track = tracks_[t];
    Detection& detection = detections[matches[t]];
    detection.track = track.latest.track;
    track.latest = detection;
    track.motion.correct(detection.box);
    track.seen = time;
    track.misses = 0;
    if (!weak) {
      track.hits =
          std::min(track.hits + (time - track.seen_accepted >= kSecondsToConfirm ? 2 : 1), kHitsToConfirm);
      track.seen_accepted = time;
    }
  }
  std::erase_if(detections, [](const Detection& detection) { return detection.track != 0; });
}

void Tracker::advance(double time) {
  for (Track& track : tracks_) track.motion.predict(std::max(time - updated_, 0.0));
  updated_ = time;
}

void Tracker::follow(const FrameView& frame, double time) {
  if (unreported_ && time == updated_) {
    for (Track& track : tracks_) {
      if (track.misses == 0) track.patch.emplace(frame, track.motion.box_after(0));
    }
  } else if (std::any_of(tracks_.begin(), tracks_.end(), [](const Track& track) { return track.patch; })) {
    advance(time);
    for (Track& track : tracks_) {
      const auto found = track.patch ? track.patch->find(frame, track.motion.box_after(0)) : std::nullopt;
      if (found) track.motion.correct(*found);
    }
  }
}

void Tracker::update(const Detections& detections, double time) {
  // A track is given up only after an analysis has missed it, however far apart analyses are.
  std::erase_if(tracks_, [&](const Track& track) {
    return track.misses > 0 && (time - track.seen > options_.max_lost ||
                                (!track.confirmed() && track.misses >= kMissesOfUnconfirmed));
  });
  for (Track& track : tracks_) {
    track.patch.reset();
    if (track.misses++ == 0) track.missed = time;
  }
  advance(time);
  unreported_ = true;
  Detections unmatched = detections;
  for (auto* list : {&unmatched.accepted, &unmatched.weak}) {
    for (Detection& detection : *list) detection.track = 0;
    match(*list, time, list == &unmatched.weak);
  }
  for (Detection& detection : unmatched.accepted) {
    detection.track = ++*last_id_;
    tracks_.push_back({detection, Motion(detection.box), time, time});
  }
}

std::vector<Detection> Tracker::objects_at(double time, int width, int height) {
  const bool fresh = std::exchange(unreported_, false);
  constexpr float kLeastVisible = 0.7F;
  std::vector<Detection> objects;
  for (const Track& track : tracks_) {
    const bool missed = track.misses > 0;
    if (missed && !track.confirmed()) continue;
    if (time - track.seen > options_.max_lost || (missed && time - track.missed >= options_.max_coast))
      continue;
    const Box whole = track.motion.box_after(time - updated_);
    Detection object = track.latest;
    object.box = rounded(clipped(whole, width, height));
    object.predicted = missed || !fresh;
    if (object.box.area() > (missed ? kLeastVisible * whole.area() : 0)) objects.push_back(std::move(object));
  }
  std::stable_sort(objects.begin(), objects.end(),
                   [](const Detection& a, const Detection& b) { return a.confidence > b.confidence; });
  return objects;
}

}  // namespace subcat
