// What the elements tell each other about a frame. It rides in a private, untagged meta, so it survives even
// where the boxes do not, and their loss can be noticed.
#pragma once

#include <optional>
#include <vector>

#include "base/element.h"
#include "subcat/model.h"
#include "subcat/record.h"

namespace subcat::gst {

/// Which frame a result describes.
struct Timing {
  enum class Result { kNone, kOwn, kLate };
  Result result = Result::kNone;
  double age = 0;                          ///< Seconds from the analysed frame to this one.
  GstClockTime pts = GST_CLOCK_TIME_NONE;  ///< Of the analysed frame.
  int64_t serial = 0;                      ///< The analysed frame's number, as the analyser counts.
  int64_t frame_serial = 0;                ///< This frame's.
  bool awaited = false;  ///< This frame is being analysed; a later one will carry its result.
  bool pending = false;  ///< This frame or an earlier one is.

  bool has_result() const { return result != Result::kNone; }
};

/// A detection that was made public.
struct Published {
  Detection detection;
  int roi_id = -1;
  std::optional<unsigned> analytics_id;
};

/// One detector's contribution. Its boxes are in the pixels that it analysed.
struct Analysis {
  uint64_t source = 0;
  std::shared_ptr<const Model> model;
  std::vector<std::string> labels;  ///< Those that it looks for.
  Timing timing;
  bool raw = true;  ///< `candidates` wait for subcatcalibrate.
  bool tracked = false;
  std::vector<Candidate> candidates;
  Detections detections;
  std::vector<Published> objects;  ///< The accepted detections, or the tracker's view of them.
};

struct Results {
  std::vector<Analysis> analyses;
  std::optional<Scene> scene;
  Timing scene_timing;
  std::optional<Counts> counts;
};

/// Adds empty results if the buffer has none.
Results& results_of(GstBuffer* buffer);
const Results* find_results(GstBuffer* buffer);

inline constexpr const char* kLostBoxes =
    "the boxes were lost on the way here: flip, rotate or crop the video before subcatdetect, not after it";

struct Summary {
  Record record;
  bool boxes_lost = false;  ///< The record then says that the frame was not analysed.
};

/// The results in the frame's present pixels. An object whose ROI meta an app has removed is left out.
Summary summarize(const Frame& frame);

}  // namespace subcat::gst
