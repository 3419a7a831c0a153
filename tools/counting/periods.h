#pragma once

#include <map>

#include "job/task.h"

namespace subcat::tool {

/// "90s", "15m", "1h" or "1d", in seconds. Throws Error for anything else.
double parse_period(const std::string& text);

/// The period that holds a moment: from its first second to the first of the next, since 1970. Periods divide
/// the local day, so one may be longer or shorter when the clocks change.
std::pair<int64_t, int64_t> local_period(int64_t clock, int64_t seconds);

/// Counts by period, as CSV. The rows of the unfinished period are rewritten every few seconds. A camera's
/// periods follow the local clock, and a file's begin with the file.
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
  void finish(double end);
  void keep_up();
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
  std::string written_;    // The period's rows, as they are in the file.
  double written_at_ = 0;  // By the clock.
};

}  // namespace subcat::tool
