// What the elements tell each other about a frame. It rides in a private, untagged meta, so it survives even
// where the boxes do not, and their loss can be noticed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/filter.h"
#include "subcat/censor.h"
#include "subcat/record.h"

namespace subcat::gst {

/// Which frame a result describes, and when that was.
struct Origin : Timing {
  Moment moment;
};

/// A detection that was made public.
struct Published {
  Detection detection;
  int roi_id = -1;
  std::optional<unsigned> analytics_id;
};

/// In running time, as GStreamer's own tracker gives it.
struct TrackLife {
  GstClockTime first_seen = GST_CLOCK_TIME_NONE;
  GstClockTime last_seen = GST_CLOCK_TIME_NONE;
  bool lost = false;
};

/// What is not certain of other detectors' boxes.
struct ForeignDoubts {
  bool said_empty = false;           ///< An empty GstAnalytics meta says that the frame was analysed.
  std::set<std::string> labels;      ///< All that they have given so far.
  std::vector<Detection> elsewhere;  ///< Where the objects are if a scaler has misplaced their boxes.
  std::string lost_in;               ///< An element that has moved the pixels from under the boxes.
};

/// One detector's contribution. Its boxes are in the pixels of the picture that it analysed.
struct Analysis {
  uint64_t source = 0;  ///< 0 for the boxes of detectors that are not ours, which have no model.
  std::shared_ptr<const Search> search;
  std::shared_ptr<const Model> model;
  Origin origin;
  bool thorough = false;  ///< It was scanned as redaction needs.
  bool raw = true;        ///< `candidates` wait for subcatcalibrate.
  bool tracked = false;
  std::vector<Candidate> candidates;
  Detections detections;               ///< All of them, whatever `max-detections` says.
  std::vector<Published> objects;      ///< The first accepted detections, or the tracker's view of them all.
  std::map<int64_t, TrackLife> lives;  ///< By track.
  ForeignDoubts doubts;

  bool is_foreign() const { return source == 0; }
};

/// What we have put into the frame's GstAnalytics meta, from which nothing can be withdrawn.
struct WrittenAnalytics {
  std::set<unsigned> ids;
  std::set<uint64_t> tracks_of;  ///< Sources.
  bool scene = false;
};

struct Results {
  std::vector<Analysis> analyses;
  std::optional<Scene> scene;
  Origin scene_origin;
  std::optional<Counts> counts;
  WrittenAnalytics analytics;
};

/// Adds empty results if the buffer has none.
Results& results_of(GstBuffer* buffer);

std::vector<GstVideoRegionOfInterestMeta*> rois_of(GstBuffer* buffer);
std::set<int> roi_ids(GstBuffer* buffer);

struct Summary {
  Record record;
  std::vector<Detection> unreported;  ///< Those beyond `max-detections`.
  bool boxes_lost = false;            ///< The record then says that the frame was not analysed.
};

/// The results in the frame's present pixels. An object whose ROI meta an app has removed is left out.
Summary summarize(const Frame& frame);

/// Says where results were dropped, if a detector upstream has none on the frame. Otherwise it is empty.
std::string explain_missing_results(const Frame& frame);
/// The same, also if results came but their boxes cannot be placed.
std::string explain_loss(const Frame& frame);

}  // namespace subcat::gst
