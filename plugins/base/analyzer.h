#pragma once

#include <any>
#include <functional>
#include <future>
#include <optional>

#include "meta/results.h"

namespace subcat::gst {

enum class Mode { kAuto, kSync, kAsync };
GType mode_type();

struct Pace {
  Mode mode = Mode::kAuto;
  int inference_interval = 1;
};

void add_pace_properties(auto& type) {
  type.add_choice("mode", &Pace::mode, "Whether frames wait for their results", mode_type());
  type.add("inference-interval", &Pace::inference_interval, "Analyse one frame in this many", 1);
}

/// Decides which frames are analysed and on which thread: it skips the analysis, never the frame.
class Analyzer {
 public:
  enum class Pixels { kNone, kGrey, kColor };
  struct Job {
    Pixels pixels;  ///< What it needs of the picture, which it gets as a player shows it.
    std::function<std::any(const FrameView&)>
        run;  ///< It may run on another thread, so it must own what it uses.
  };
  struct Outcome {
    Origin origin;
    std::any result;  ///< Empty if the origin has no result.
  };

  /// Runs `job` on this frame if it is due, and returns the result that is ready, if any.
  Outcome analyze(const Frame& frame, const Pace& pace, const Job& job);
  /// Waits for a running job. The next frame then carries its result.
  void drain() const;

 private:
  struct Finished {
    std::any result;
    double seconds = 0;
  };

  static Finished run(const Job& job, const FrameView& pixels);
  Outcome analyze_here(const Frame& frame, const Job& job);
  void submit(const Frame& frame, const Job& job);
  Outcome collect(double patience);
  bool is_live(const Frame& frame);
  bool is_falling_behind(const Frame& frame);

  std::future<Finished> running_;      // Its destructor waits.
  std::optional<Origin> running_for_;  // Empty if that result is no longer wanted.
  std::optional<bool> live_;
  std::optional<double> least_lateness_;
  double usual_seconds_ = 0;
  double sync_latency_ = 0;
  int frames_to_skip_ = 0;
};

}  // namespace subcat::gst
