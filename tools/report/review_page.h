#pragma once

#include <opencv2/core/mat.hpp>

#include "gst/video_frame.h"
#include "subcat/record.h"

namespace subcat::tool {

/// The moments that redaction was least sure of. It is shown only frames that are redacted already.
class Review {
 public:
  struct Doubt {
    double amount = 0;
    Box box;
    std::string reason;
  };

  void offer(const FrameView& redacted, const Record& record, double time, const Doubt& doubt);
  std::string page(const std::string& summary) const;

 private:
  struct Moment {
    double doubt;
    std::string source;
    double time;
    std::string caption;
    cv::Mat pixels;
  };
  std::vector<Moment> moments_;  // Most doubtful first.
};

}  // namespace subcat::tool
