// Boxes that other detectors attached, as ROI metas or GstAnalytics.
#pragma once

#include "meta/results.h"

namespace subcat::gst {

class ForeignBoxes {
 public:
  /// Adds them to the frame's results as one more analysis, unless an element upstream has. Once there have
  /// been any, or if `expected`, a frame without them counts as empty.
  void adopt(const Frame& frame, bool expected = false);

 private:
  bool seen_ = false;
  std::set<std::string> labels_;
};

}  // namespace subcat::gst
