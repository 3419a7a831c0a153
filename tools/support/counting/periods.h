#pragma once

#include <map>

#include "support/task.h"

namespace subcat::tool {

/// "90s", "15m", "1h" or "1d", in seconds. Throws Error for anything else.
double parse_period(const std::string& text);

/// Counts by period, as CSV. A camera's periods follow the local clock, and a file's begin with the file.
class Periods {
 public:
  static const char* heading();

  Periods(std::shared_ptr<Log> file, double seconds) : file_(std::move(file)), seconds_(seconds) {}

  void update(const JobFrame& frame, const Counts& counts);
  /// While a camera is away.
  void pass_time(double clock);
  /// Writes the unfinished period.
  void flush();

 private:
  struct Tally {
    int64_t forward = 0, backward = 0, entered = 0, left = 0;
    double dwell = 0;
    int most = 0;
  };
  struct Key {
    bool zone;
    std::string name, label;
    auto operator<=>(const Key&) const = default;
  };
  void move_to(double time);
  void write(double end);
  std::string describe(double time) const;

  std::shared_ptr<Log> file_;
  double seconds_;
  bool live_ = false;
  std::string source_;
  std::optional<double> start_;
  double end_ = 0;      // Of the period.
  double last_ = 0;     // The time of the last frame.
  double watched_ = 0;  // The seconds of the period for which there was video.
  std::map<Key, Tally> tallies_;
};

}  // namespace subcat::tool
