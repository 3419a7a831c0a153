#pragma once

#include <deque>
#include <map>

#include "subcat/hindsight.h"
#include "subcat/redaction.h"
#include "subcat/tracker.h"

namespace subcat {

/// The policy of `subcat redact`: decides what to hide in each frame, with the help of the frames before and
/// after it.
class SUBCAT_API Redactor {
 public:
  /// What it was least sure of in a frame.
  struct Doubt {
    double amount = 0;  ///< From 0 to 1.
    Box box;
    std::string reason;
  };
  struct Decision {
    std::vector<Box> areas;  ///< For redact(), with their margins, in the order in which to hide them.
    Doubt doubt;
  };
  /// Seconds of video to analyse beyond a frame before it is decided.
  static constexpr double kLookahead = Hindsight::kSeconds;

  /// Without models, takes the bundled ones that have the labels; without either, faces. Throws Error for a
  /// label that no model has.
  explicit Redactor(std::vector<std::string> models = {}, const std::vector<std::string>& labels = {});

  bool needs_color() const;
  /// Before each picture or video, once all frames of the one before are decided.
  void begin();
  /// After a jump in time within one video.
  void break_tracks() { tracker_.reset(); }
  /// `time` is in seconds. A `still` picture has no motion to follow.
  void analyze(const FrameView& frame, double time, bool still = false);
  /// For the oldest analysed frame that is not yet decided. Throws Error if there is none.
  Decision decide();
  /// How many objects were hidden, and how many areas that may be none.
  std::string summary() const;

 private:
  struct Pending {
    double time = 0;
    int width = 0, height = 0;
    Cover cover;
    Doubt doubt{1e-6, {}, "nothing here was in doubt"};
    std::vector<Detection> tracked;
  };

  void count_doubtful(std::span<const Box> areas, const Pending& frame);

  std::vector<Detector> detectors_;
  std::map<std::string, float> thresholds_;
  bool catches_heads_ = false;  // People are found only to hide the heads of those whose faces are not.
  Tracker tracker_;
  Hindsight hindsight_;
  std::deque<Pending> pending_;
  // The tracks that have had a sure sighting, and when they were last held.
  std::map<int64_t, double> counted_;
  std::map<std::string, int64_t> counts_;
  int64_t doubtful_areas_ = 0;
  int64_t doubtful_frames_ = 0;
};

}  // namespace subcat
