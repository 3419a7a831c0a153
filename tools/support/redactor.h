#pragma once

#include <deque>

#include "report/review_page.h"
#include "subcat/hindsight.h"
#include "subcat/redaction.h"
#include "subcat/tracker.h"
#include "support/task.h"

namespace subcat::tool {

/// Decides what to hide in the frames of a job, with the help of the frames before and after each.
class Redactor {
 public:
  /// Without models, takes the bundled ones that have the labels; without either, faces. Throws Error for a
  /// label that no model has.
  Redactor(std::vector<std::string> models, const std::vector<std::string>& labels);

  bool needs_color() const;
  /// Before each input, and after a camera's gap.
  void begin();
  void analyze(const JobFrame& frame);
  /// For each analysed frame in turn, once Hindsight::kSeconds more are analysed or the input has ended.
  std::pair<std::vector<Box>, Review::Doubt> decide(const Record& record, double time);
  /// How many objects were hidden, and how many areas that may be none.
  std::string summary() const;

 private:
  struct Pending {
    Cover cover;
    Review::Doubt doubt;
    std::vector<Detection> tracked;
  };

  void count_doubtful(std::span<const Box> areas, std::span<const Detection> tracked, const Record& record);

  std::vector<Detector> detectors_;
  std::map<std::string, float> thresholds_;
  bool catches_heads_ = false;  // People are found only to hide the heads of those whose faces are not.
  Tracker tracker_;
  Hindsight hindsight_;
  std::deque<Pending> pending_;
  std::map<int64_t, double>
      counted_;  // The tracks that have had a sure sighting, and when they were last held.
  std::map<std::string, int64_t> counts_;
  int64_t doubtful_areas_ = 0;
  int64_t doubtful_frames_ = 0;
};

}  // namespace subcat::tool
