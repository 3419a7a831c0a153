#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "subcat/detection.h"
#include "subcat/image.h"

namespace subcat {

class CameraMotion;

struct TrackerOptions {
  double max_coast = 0.5;  ///< Seconds for which a missed object is still reported, at its predicted place.
  double max_lost = 3;     ///< Seconds for which it can get its id back; longer if it stood still.
};

/// Gives each object one id, and the label that it was given most. Times are in seconds, and must not go back
/// between resets.
class SUBCAT_API Tracker {
 public:
  /// Ids are drawn from `last_id`, which trackers of one stream can share.
  explicit Tracker(const TrackerOptions& options = {},
                   std::shared_ptr<int64_t> last_id = std::make_shared<int64_t>(0));
  ~Tracker();
  Tracker(Tracker&& other) noexcept;
  Tracker& operator=(Tracker&& other) noexcept;

  void set_options(const TrackerOptions& options) { options_ = options; }

  /// Takes the result of the frame at `time`. Weak detections continue tracks, but never start one.
  void update(const Detections& detections, double time);
  /// The same, with the frame that they were found in. Objects are then told apart by their looks too, and
  /// the camera's motion is allowed for, and tracks end at a cut. It includes follow().
  void update(const Detections& detections, const FrameView& frame, double time);

  /// Optional, after any update for the same frame. Objects that were detected in the last analysed frame are
  /// then followed by their pixels through the frames after it, which beats prediction alone when they turn.
  void follow(const FrameView& frame, double time);

  /// The tracked objects at `time`, which may be later than the last update, clipped to the frame.
  /// All are marked as predicted, except those just matched, in the first call after an update.
  std::vector<Detection> objects_at(double time, int width, int height);

  /// Whether the last frame that it was given began another shot.
  bool is_after_cut() const;

  /// Whether the track can still be continued, even if it is not reported now.
  bool holds(int64_t track) const;

  /// Forgets all tracks. Their ids are not used again.
  void reset();

 private:
  struct Track;
  struct Sighting;
  void advance(double time);
  void allow_for_camera(const FrameView& frame);
  void take(const Detections& detections, const FrameView* frame, double time);
  std::vector<Sighting> sightings_of(const Detections& detections, bool weak, const FrameView* frame) const;
  void start_tracks(std::vector<Sighting>& sightings, double time);
  void join_twins(double time);
  template <typename Gain>
  void match(std::vector<Sighting>& sightings, double time, const Gain& gain);

  std::unique_ptr<CameraMotion> camera_;
  TrackerOptions options_;
  std::shared_ptr<int64_t> last_id_;
  std::vector<Track> tracks_;
  double updated_ = 0;
  bool unreported_ = false;
};

}  // namespace subcat
