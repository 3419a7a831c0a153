#pragma once

#include <opencv2/core/mat.hpp>

#include "gst/video_frame.h"
#include "subcat/record.h"
#include "subcat/redactor.h"

namespace subcat::tool {

/// The moments that redaction was least sure of. It is shown only frames that are redacted already.
class Review {
 public:
  using Doubt = Redactor::Doubt;

  void offer(gst::MappedFrame& redacted, const Record& record, double time, const Doubt& doubt);
  /// It calls the inputs by their numbers, as their names may tell who is in them.
  std::string page(const std::string& summary) const;
  /// The inputs that the page shows, by number.
  std::map<int, std::string> shown_inputs() const;

 private:
  struct Moment {
    double doubt;
    int input;
    std::string source;
    double time;
    std::string caption;
    cv::Mat pixels;
  };
  std::vector<Moment> moments_;  // Most doubtful first.
  int inputs_ = 0;
  std::string last_source_;
};

}  // namespace subcat::tool
