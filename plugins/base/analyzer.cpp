#include "base/analyzer.h"

#include <array>
#include <chrono>

#include "base/element.h"
#include "gst/upright.h"

namespace subcat::gst {
namespace {

// All in frame durations.
constexpr double kPatience = 1.5;     // The longest that a live frame waits.
constexpr double kAffordable = 0.85;  // An analysis that usually takes longer is not waited for.
constexpr double kBehind = 2;

Origin own_origin(const Frame& frame) { return {{Timing::Result::kOwn, 0, frame.index, frame.index}, frame}; }

OwnedFrame copy_for(const Analyzer::Job& job, const Frame& frame) {
  if (job.pixels == Analyzer::Pixels::kNone) return {};
  return upright_copy(frame.map(GST_MAP_READ).view(), frame.picture, job.pixels == Analyzer::Pixels::kColor);
}

}  // namespace

GType mode_type() {
  static constexpr std::array kModes = {
      choice(Mode::kAuto, "auto",
             "Like sync, but like async while a live source is too fast for the analysis"),
      choice(Mode::kSync, "sync", "Every frame waits for its own result"),
      choice(Mode::kAsync, "async", "No frame waits; results ride on later frames"), GEnumValue{}};
  static const GType type = g_enum_register_static("GstSubcatMode", kModes.data());
  return type;
}

bool Analyzer::is_live(const Frame& frame) {
  if (!live_) {
    g_autoptr(GstQuery) query = gst_query_new_latency();
    gboolean live = FALSE;
    // A source that is still starting may not answer yet; it is asked again.
    if (!gst_pad_peer_query(frame.element->sinkpad, query)) return false;
    gst_query_parse_latency(query, &live, nullptr, nullptr);
    live_ = live;
    GST_INFO_OBJECT(frame.element, "the source is %s", live ? "live" : "not live");
  }
  return *live_;
}

// Other elements on this thread take time too, so waiting can pile up delay although the analysis alone fits.
bool Analyzer::is_falling_behind(const Frame& frame) {
  constexpr double kForgetting = 0.01;  // Lets a lasting change in the source's own delay become the norm.
  const GstClockTime now = gst_element_get_current_running_time(GST_ELEMENT(frame.element));
  if (!GST_CLOCK_TIME_IS_VALID(now) || !GST_CLOCK_TIME_IS_VALID(frame.running_time)) return false;
  const double lateness = to_seconds(now) - to_seconds(frame.running_time);
  const bool behind = lateness - least_lateness_.value_or(lateness) > kBehind * frame.duration;
  const bool waiting = usual_seconds_ < kAffordable * frame.duration && !behind;
  least_lateness_ =
      std::min(lateness, least_lateness_.value_or(lateness) + (waiting ? 0 : kForgetting * frame.duration));
  return behind;
}

Analyzer::Finished Analyzer::run(const Job& job, const FrameView& pixels) {
  const auto start = std::chrono::steady_clock::now();
  std::any result = job.run(pixels);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  GST_LOG("analysed in %.1f ms", 1000 * seconds);
  return {std::move(result), seconds};
}

Analyzer::Outcome Analyzer::analyze_here(const Frame& frame, const Job& job) {
  if (running_.valid()) running_.get();  // The mode has changed, and jobs must not overlap.
  auto [result, seconds] = frame.picture.is_identity() ? run(job, frame.map(GST_MAP_READ).view())
                                                       : run(job, copy_for(job, frame).view());
  if (is_live(frame)) {
    if (seconds > sync_latency_) sync_latency_ = 1.25 * seconds;
    frame.report_latency(sync_latency_);
  }
  return {own_origin(frame), std::move(result)};
}

// The job gets pixels of its own: holding the buffer would starve a camera's small pool.
void Analyzer::submit(const Frame& frame, const Job& job) {
  running_for_ = own_origin(frame);
  running_ =
      std::async(std::launch::async, [job, own = copy_for(job, frame)] { return run(job, own.view()); });
}

Analyzer::Outcome Analyzer::collect(double patience) {
  if (!running_.valid() ||
      running_.wait_for(std::chrono::duration<double>(patience)) != std::future_status::ready) {
    return {};
  }
  Finished finished = running_.get();
  usual_seconds_ += (usual_seconds_ == 0 ? 1 : 0.25) * (finished.seconds - usual_seconds_);
  if (!running_for_) return {};
  return {*running_for_, std::move(finished.result)};
}

void Analyzer::drain() const {
  if (running_.valid()) running_.wait();
}

Analyzer::Outcome Analyzer::analyze(const Frame& frame, const Pace& pace, const Job& job) {
  if (frame.discontinuous) {
    running_for_.reset();
    live_.reset();
    least_lateness_.reset();
    frames_to_skip_ = 0;
  }
  frames_to_skip_ = std::min(frames_to_skip_, pace.inference_interval - 1);
  const bool due = frames_to_skip_ == 0;
  if (!due) --frames_to_skip_;
  if (pace.mode == Mode::kSync || (pace.mode == Mode::kAuto && !is_live(frame))) {
    if (!due) return {};
    frames_to_skip_ = pace.inference_interval - 1;
    return analyze_here(frame, job);
  }

  frame.report_latency(pace.mode == Mode::kAuto ? kPatience * frame.duration : 0);
  Outcome outcome = collect(0);
  Origin& origin = outcome.origin;
  origin.frame_serial = frame.index;
  if (origin.has_result()) {
    origin.result = Timing::Result::kLate;
    origin.age = frame.time - origin.moment.time;
  }
  const bool behind = is_falling_behind(frame);
  origin.pending = running_.valid();
  if (!due || running_.valid()) return outcome;
  frames_to_skip_ = pace.inference_interval - 1;
  submit(frame, job);
  if (pace.mode == Mode::kAuto && usual_seconds_ < kAffordable * frame.duration && !behind) {
    if (Outcome own = collect(kPatience * frame.duration); own.origin.has_result()) return own;
  }
  origin.awaited = origin.pending = true;
  return outcome;
}

}  // namespace subcat::gst
