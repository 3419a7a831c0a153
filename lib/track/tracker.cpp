#include "subcat/tracker.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "image/checks.h"
#include "subcat/stillness.h"
#include "track/appearance.h"
#include "track/assignment.h"
#include "track/camera_motion.h"
#include "track/label_vote.h"
#include "track/motion.h"
#include "track/pixel_patch.h"

namespace subcat {
namespace {

constexpr double kGate = 18.5;     // Chi-square with four degrees of freedom, at 99.9%.
constexpr double kWeakGate = 9.5;  // The same at 95%.
constexpr float kSureIou = 0.4F;
constexpr int kHitsToConfirm = 3;
constexpr double kSecondsToConfirm = 0.2;  // Two hits this far apart are as good.
constexpr int kMissesOfUnconfirmed = 2;
constexpr int64_t kNoIdYet = -1;
constexpr double kMatchGain = 60;  // Above any cost inside the gate.

// IoUs of boxes with different labels: at which they are of one object, and at which they may be.
constexpr float kOneObject = 0.65F;
constexpr float kPerhapsOneObject = 0.45F;

// Distances of appearance: between two sightings of one object, and beyond which they are of two.
constexpr float kUsualChange = 0.025F;
constexpr float kStranger = 0.12F;
constexpr double kLookWeight = 6;  // The cost of each usual change.
constexpr float kLookMemory = 0.1F;
constexpr float kCrowded = 0.2F;  // The share of a box that another must cover for its looks to be mixed.

}  // namespace

struct Tracker::Sighting {
  Detection detection;
  LabelVote vote;
  bool weak = false;
  bool crowded = false;
  std::optional<Appearance> look;
};

struct Tracker::Track {
  Detection latest;
  Motion motion;
  LabelVote vote;
  Stillness stillness;
  double begun = 0;
  double seen = 0;           // When it was last matched.
  double seen_accepted = 0;  // The same, by an accepted detection.
  std::optional<Appearance> look;
  double missed = 0;  // When an analysis first failed to find it since then.
  int hits = 1;
  int misses = 0;  // Updates in a row.

  std::optional<PixelPatch> patch;

  bool confirmed() const { return hits >= kHitsToConfirm; }
  float change(const Sighting& sighting) const {
    return look && sighting.look ? look->distance(*sighting.look) : kUsualChange;
  }

  // A lost track's prediction grows vague in every direction. Without this, one that left on the right would
  // be given to the next like object that enters on the left, and be counted as crossing back.
  bool is_off_course(const Sighting& sighting) const {
    constexpr float kSizes = 2.5F;
    if (misses <= 1) return false;
    const auto center = [](const Box& box) { return Eigen::Vector2f(box.center_x(), box.center_y()); };
    const Eigen::Vector2f course = center(motion.box_after(0)) - center(latest.box);
    const Eigen::Vector2f offset = center(sighting.detection.box) - center(latest.box);
    const float along = std::clamp(offset.dot(course) / std::max(course.squaredNorm(), 1.F), 0.F, 2.F);
    return (offset - along * course).norm() >
           std::max(kSizes * std::sqrt(latest.box.area()), course.norm() / 2);
  }

  // A model may waver between labels, but then draws much the same box.
  bool may_be(const Sighting& sighting) const {
    const Box& box = sighting.detection.box;
    return (sighting.detection.label == latest.label || iou(motion.box_after(0), box) > kPerhapsOneObject) &&
           !is_off_course(sighting);
  }

  double gain(const Sighting& sighting) const {
    const double distance = motion.distance(sighting.detection.box);
    // A sudden turn defeats the filter, but leaves the object near where it was.
    const bool near = !sighting.weak && misses == 1 && iou(latest.box, sighting.detection.box) > kSureIou;
    if (distance >= (sighting.weak ? kWeakGate : kGate)) return near ? 1 : 0;
    const float changed = change(sighting);
    if (changed > kStranger && !near) return 0;
    return std::max(kMatchGain - distance - motion.vagueness() - kLookWeight * changed / kUsualChange -
                        (confirmed() ? 0 : kWeakGate),
                    2.0);
  }

  // For a lost object that has turned or stopped out of sight: it looks the same, and is not far away.
  double gain_by_looks(const Sighting& sighting) const {
    constexpr double kFarGate = 3 * kGate;
    const double distance = motion.distance(sighting.detection.box);
    const bool alike = look && sighting.look && change(sighting) < 2 * kUsualChange;
    return confirmed() && alike && distance < kFarGate ? kFarGate - distance : 0;
  }

  // For a parked object that is partly hidden, or has been hidden for long.
  double gain_by_place(const Sighting& sighting) const {
    constexpr float kInside = 0.7F;
    const Box& box = sighting.detection.box;
    const Box& place = stillness.place();
    const bool fits = std::max(share_inside(box, place), share_inside(place, box)) > kInside;
    return confirmed() && stillness.is_parked() && fits && iou(box, place) > kCrowded ? iou(box, place) : 0;
  }

  // For one that was first seen a frame ago, and whose speed may be anything.
  double gain_by_leap(const Sighting& sighting) const {
    constexpr float kLongestLeap = 2.5F;  // In sizes.
    const Box& box = sighting.detection.box;
    const float leap =
        std::hypot(box.center_x() - latest.box.center_x(), box.center_y() - latest.box.center_y()) /
        std::sqrt(box.area());
    const bool alike =
        iou({0, 0, box.width, box.height}, {0, 0, latest.box.width, latest.box.height}) > 0.5F &&
        change(sighting) < kStranger;
    return hits == 1 && misses == 1 && alike ? kLongestLeap - leap : 0;
  }

  void take(const Sighting& sighting, double time) {
    const Box& box = sighting.detection.box;
    if (hits == 1 && time > seen && motion.distance(box) >= kGate) motion.allow_any_speed(time - seen);
    // A box of an object that is partly hidden says less of where the object is.
    constexpr double kDoubt = 4;
    constexpr double kRestSeconds = 0.5;
    constexpr double kUncovered = 0.2;
    stillness.update(box, time);
    // The filter would take an edge that is covered or uncovered for the whole object's motion.
    const bool doubtful = sighting.weak || sighting.crowded;
    const bool reshaped =
        !stillness.has_moved_since(time - kRestSeconds) && motion.size_error(box) > kUncovered;
    reshaped && !doubtful ? motion.halt(box) : motion.correct(box, doubtful ? kDoubt : 1);
    latest = sighting.detection;
    vote.add(sighting.vote);
    vote.decide(latest);
    seen = time;
    misses = 0;
    if (sighting.weak) return;
    if (sighting.look && (!look || !sighting.crowded))
      (look ? *look : look.emplace(*sighting.look)).blend(*sighting.look, kLookMemory);
    hits = std::min(hits + (time - seen_accepted >= kSecondsToConfirm ? 2 : 1), kHitsToConfirm);
    seen_accepted = time;
  }
};

Tracker::Tracker(const TrackerOptions& options, std::shared_ptr<int64_t> last_id)
    : camera_(std::make_unique<CameraMotion>()), options_(options), last_id_(std::move(last_id)) {}
Tracker::~Tracker() = default;
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;

void Tracker::reset() {
  tracks_.clear();
  camera_->forget();
}

bool Tracker::is_after_cut() const { return camera_->is_cut(); }

bool Tracker::holds(int64_t track) const {
  return std::any_of(tracks_.begin(), tracks_.end(),
                     [&](const Track& own) { return own.latest.track == track; });
}

// Pairs sightings that have no track yet with tracks that have no sighting.
template <typename Gain>
void Tracker::match(std::vector<Sighting>& sightings, double time, const Gain& gain) {
  std::vector<Track*> tracks;
  std::vector<Sighting*> free;
  for (Track& track : tracks_) {
    if (track.misses > 0) tracks.push_back(&track);
  }
  for (Sighting& sighting : sightings) {
    if (sighting.detection.track == 0) free.push_back(&sighting);
  }
  Eigen::MatrixXd gains(tracks.size(), free.size());
  for (Eigen::Index t = 0; t < gains.rows(); ++t) {
    for (Eigen::Index s = 0; s < gains.cols(); ++s) {
      constexpr double kOtherLabel = 0.5;  // So that each label's own track comes first.
      gains(t, s) = tracks[t]->may_be(*free[s]) ? std::invoke(gain, *tracks[t], *free[s]) : 0;
      if (tracks[t]->latest.label != free[s]->detection.label) gains(t, s) *= kOtherLabel;
    }
  }
  const std::vector<int> matches = best_assignment(gains);
  for (size_t t = 0; t < tracks.size(); ++t) {
    if (matches[t] < 0) continue;
    free[matches[t]]->detection.track = tracks[t]->latest.track;
    tracks[t]->take(*free[matches[t]], time);
  }
}

void Tracker::allow_for_camera(const FrameView& frame) {
  const Point shift = camera_->update(frame);
  if (camera_->is_cut()) tracks_.clear();
  for (Track& track : tracks_) {
    track.motion.shift(shift.x, shift.y);
    track.latest.box.x += shift.x;
    track.latest.box.y += shift.y;
  }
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
    allow_for_camera(frame);
    for (Track& track : tracks_) {
      const auto found = track.patch ? track.patch->find(frame, track.motion.box_after(0)) : std::nullopt;
      if (found) track.motion.correct(*found);
    }
  }
}

void Tracker::update(const Detections& detections, double time) {
  camera_->forget();
  take(detections, nullptr, time);
}

void Tracker::update(const Detections& detections, const FrameView& frame, double time) {
  require_readable(frame);
  allow_for_camera(frame);
  take(detections, &frame, time);
  follow(frame, time);
}

// A box that lies on a surer one of another label is only a vote for that label.
std::vector<Tracker::Sighting> Tracker::sightings_of(const Detections& detections, bool weak,
                                                     const FrameView* frame) const {
  std::vector<Sighting> sightings;
  for (const Detection& detection : weak ? detections.weak : detections.accepted) {
    // Most weak detections are near no track, and need no closer look.
    const auto is_near = [&](const Track& track) {
      return track.misses > 0 && track.motion.distance(detection.box) < kWeakGate;
    };
    if (weak && std::ranges::none_of(tracks_, is_near)) continue;
    const auto twin = std::ranges::find_if(sightings, [&](const Sighting& surer) {
      return iou(surer.detection.box, detection.box) > kOneObject && surer.detection.label != detection.label;
    });
    if (twin != sightings.end()) {
      twin->vote.add(LabelVote(detection));
      continue;
    }
    const bool crowded = std::ranges::any_of(detections.accepted, [&](const Detection& other) {
      return &other != &detection && other.label == detection.label &&
             share_inside(detection.box, other.box) > kCrowded;
    });
    Sighting& sighting = sightings.emplace_back(Sighting{detection, LabelVote(detection), weak, crowded});
    sighting.detection.track = 0;
    if (frame) sighting.look.emplace(*frame, detection.box);
  }
  return sightings;
}

void Tracker::start_tracks(std::vector<Sighting>& sightings, double time) {
  for (Sighting& sighting : sightings) {
    if (sighting.detection.track != 0) continue;
    // A box that flashes up across a known object is mostly that object again, or it and its neighbour.
    const Box& box = sighting.detection.box;
    const bool doubtful = std::ranges::any_of(tracks_, [&](const Track& track) {
      const Box known = track.motion.box_after(0);
      return track.confirmed() && time - track.seen <= options_.max_lost &&
             (track.latest.label == sighting.detection.label ? share_inside(box, known) > kCrowded
                                                             : iou(box, known) > kPerhapsOneObject);
    });
    sighting.detection.track = doubtful ? kNoIdYet : ++*last_id_;
    tracks_.push_back(
        {sighting.detection, Motion(box), sighting.vote, {box, time}, time, time, time, sighting.look});
  }
  for (Track& track : tracks_) {
    if (track.latest.track == kNoIdYet && track.confirmed()) track.latest.track = ++*last_id_;
  }
}

// Two labels' boxes of one object may lie apart for a moment, and begin a second track. Tracks are in order
// of age.
void Tracker::join_twins(double time) {
  constexpr double kYoungSeconds = 1;
  for (size_t i = tracks_.size(); i-- > 0;) {
    const Track& young = tracks_[i];
    if (time - young.begun >= kYoungSeconds) break;
    const auto end = tracks_.begin() + static_cast<ptrdiff_t>(i);
    const auto older = std::find_if(tracks_.begin(), end, [&](const Track& other) {
      return other.misses <= 1 && other.latest.label != young.latest.label &&
             iou(other.motion.box_after(0), young.motion.box_after(0)) > kOneObject;
    });
    if (older == end) continue;
    older->vote.add(young.vote);
    tracks_.erase(end);
  }
}

void Tracker::take(const Detections& detections, const FrameView* frame, double time) {
  // A track is given up only after an analysis has missed it, however far apart analyses are.
  std::erase_if(tracks_, [&](const Track& track) {
    return track.misses > 0 && (time - track.seen > track.stillness.patience(options_.max_lost) ||
                                (!track.confirmed() && track.misses >= kMissesOfUnconfirmed));
  });
  for (Track& track : tracks_) {
    track.patch.reset();
    if (track.misses++ == 0) track.missed = time;
  }
  advance(time);
  join_twins(time);
  unreported_ = true;
  // One that has been missed for longer than `max_lost` is parked, and can come back only at its place.
  const auto if_recent = [&](auto gain) {
    return [this, gain, time](const Track& track, const Sighting& sighting) {
      return track.misses == 1 || time - track.seen <= options_.max_lost ? std::invoke(gain, track, sighting)
                                                                         : 0;
    };
  };
  std::vector<Sighting> accepted = sightings_of(detections, false, frame);
  match(accepted, time, if_recent(&Track::gain));
  match(accepted, time, &Track::gain_by_place);
  std::vector<Sighting> weak = sightings_of(detections, true, frame);
  // Weak evidence alone must not keep a track alive for ever, on a lamp post that someone walked past.
  match(weak, time, [&](const Track& track, const Sighting& sighting) {
    return track.confirmed() && time - track.seen_accepted <= options_.max_lost ? track.gain(sighting) : 0;
  });
  match(accepted, time, if_recent(&Track::gain_by_looks));
  match(accepted, time, &Track::gain_by_leap);
  for (Track& track : tracks_) {
    if (track.misses > 0 && track.stillness.is_parked()) track.motion.halt(track.stillness.place());
  }
  start_tracks(accepted, time);
}

std::vector<Detection> Tracker::objects_at(double time, int width, int height) {
  const bool fresh = std::exchange(unreported_, false);
  constexpr float kLeastVisible = 0.7F;
  std::vector<Detection> objects;
  for (const Track& track : tracks_) {
    const bool missed = track.misses > 0;
    if ((missed && !track.confirmed()) || track.latest.track == kNoIdYet) continue;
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
