#pragma once

#include <any>
#include <array>
#include <optional>

#include "base/worker.h"
#include "meta/results.h"

namespace subcat::gst {

enum class Mode { kAuto, kSync, kAsync };

inline constexpr std::array<GEnumValue, 4> kModes = {
    choice(Mode::kAuto, "auto", "Like sync, but like async while a live source is too fast for the analysis"),
    choice(Mode::kSync, "sync", "Every frame waits for its own result"),
    choice(Mode::kAsync, "async", "No frame waits; results ride on later frames"), GEnumValue{}};
inline constexpr EnumProperty<Mode> kMode{"mode", "Whether frames wait for their results", Mode::kAuto,
                                          "GstSubcatMode", kModes.data()};
inline constexpr IntProperty kInferenceInterval{"inference-interval", "Analyse one frame in this many", 1, 1};

/// An element that analyses pixels. It decides which frames are analysed and on which thread: it skips the
/// analysis, never the frame.
class Analyzer : public Element {
 public:
  using Element::Element;
  void discontinue() override;

 protected:
  /// It may run on another thread and outlive the element's own members, so it must own what it uses.
  using Job = std::function<std::any(const FrameView&)>;
  struct Outcome {
    Timing timing;
    std::any result;  ///< Empty if the timing has no result.
  };

  /// Runs `job` on this frame if it is due, and returns the result that is ready, if any.
  Outcome analyze(const Frame& frame, const Job& job);

 private:
  struct Finished {
    std::any result;
    double seconds = 0;
  };

  Outcome analyze_here(const Frame& frame, const Job& job);
  void submit(const Frame& frame, const Job& job);
  Outcome collect(double patience);
  bool is_live();
  bool is_falling_behind(const Frame& frame);

  Worker worker_;
  std::future<Finished> running_;
  std::optional<Timing> running_for_;  // Empty if that result is no longer wanted.
  double running_since_ = 0;           // That frame's time.
  std::optional<bool> live_;
  std::optional<double> least_lateness_;
  double usual_seconds_ = 0;
  double sync_latency_ = 0;
  int frames_to_skip_ = 0;
};

}  // namespace subcat::gst
