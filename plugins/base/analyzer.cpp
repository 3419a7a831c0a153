#include "base/analyzer.h"

namespace subcat::gst {
namespace {

// All in frame durations.
constexpr double kPatience = 1.5;     // The longest that a live frame waits.
constexpr double kAffordable = 0.85;  // An analysis that usually takes longer is not waited for.
constexpr double kBehind = 2;

template <typename Work>
std::pair<std::any, double> timed(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  std::any result = work();
  return {std::move(result), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

Timing own_timing(const Frame& frame) {
  return {Timing::Result::kOwn, 0, GST_BUFFER_PTS(frame.buffer), frame.index, frame.index};
}

}  // namespace

void Analyzer::discontinue() {
  running_for_.reset();
  live_.reset();
  least_lateness_.reset();
  frames_to_skip_ = 0;
}

bool Analyzer::is_live() {
  if (!live_) {
    g_autoptr(GstQuery) query = gst_query_new_latency();
    gboolean live = FALSE;
    // A source that is still starting may not answer yet; it is asked again.
    if (!gst_pad_peer_query(transform()->sinkpad, query)) return false;
    gst_query_parse_latency(query, &live, nullptr, nullptr);
    live_ = live;
    GST_INFO_OBJECT(transform(), "the source is %s", live ? "live" : "not live");
  }
  return *live_;
}

// Other elements on this thread take time too, so waiting can pile up delay although the analysis alone fits.
bool Analyzer::is_falling_behind(const Frame& frame) {
  constexpr double kForgetting = 0.01;  // Lets a lasting change in the source's own delay become the norm.
  const GstSegment& segment = transform()->segment;
  if (segment.format != GST_FORMAT_TIME) return false;
  const GstClockTime now = gst_element_get_current_running_time(GST_ELEMENT_CAST(transform()));
  const GstClockTime due =
      gst_segment_to_running_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(frame.buffer));
  if (!GST_CLOCK_TIME_IS_VALID(now) || !GST_CLOCK_TIME_IS_VALID(due)) return false;
  const double lateness = to_seconds(now) - to_seconds(due);
  const bool behind = lateness - least_lateness_.value_or(lateness) > kBehind * frame.duration;
  const bool waiting = usual_seconds_ < kAffordable * frame.duration && !behind;
  least_lateness_ =
      std::min(lateness, least_lateness_.value_or(lateness) + (waiting ? 0 : kForgetting * frame.duration));
  return behind;
}

Analyzer::Outcome Analyzer::analyze_here(const Frame& frame, const Job& job) {
  if (running_.valid()) running_.get();  // The mode has changed, and jobs must not overlap.
  const MappedFrame mapped(frame.buffer, frame.info, GST_MAP_READ);
  auto [result, seconds] = timed([&] { return job(mapped.view()); });
  GST_LOG_OBJECT(transform(), "analysed in %.1f ms", 1000 * seconds);
  if (is_live()) {
    if (seconds > sync_latency_) sync_latency_ = 1.25 * seconds;
    report_latency(sync_latency_);
  }
  return {own_timing(frame), std::move(result)};
}

// The worker gets its own luma: holding the buffer would starve a camera's small pool.
void Analyzer::submit(const Frame& frame, const Job& job) {
  const MappedFrame mapped(frame.buffer, frame.info, GST_MAP_READ);
  Image pixels;
  if (const ImageView view = luma(mapped.view(), pixels); view.data != pixels.view().data)
    pixels = Image(view);
  running_for_ = own_timing(frame);
  running_since_ = frame.time;
  running_ = worker_.start([job, own = std::move(pixels)] {
    auto [result, seconds] = timed([&] { return job({own.view()}); });
    return Finished{std::move(result), seconds};
  });
}

Analyzer::Outcome Analyzer::collect(double patience) {
  if (!running_.valid() ||
      running_.wait_for(std::chrono::duration<double>(patience)) != std::future_status::ready) {
    return {};
  }
  Finished finished = running_.get();
  GST_LOG_OBJECT(transform(), "analysed in %.1f ms by the worker", 1000 * finished.seconds);
  usual_seconds_ += (usual_seconds_ == 0 ? 1 : 0.25) * (finished.seconds - usual_seconds_);
  if (!running_for_) return {};
  return {*running_for_, std::move(finished.result)};
}

Analyzer::Outcome Analyzer::analyze(const Frame& frame, const Job& job) {
  const Mode mode = get(kMode);
  const int interval = get(kInferenceInterval);
  frames_to_skip_ = std::min(frames_to_skip_, interval - 1);
  const bool due = frames_to_skip_ == 0;
  if (!due) --frames_to_skip_;
  if (mode == Mode::kSync || (mode == Mode::kAuto && !is_live())) {
    if (!due) return {};
    frames_to_skip_ = interval - 1;
    return analyze_here(frame, job);
  }

  report_latency(mode == Mode::kAuto ? kPatience * frame.duration : 0);
  Outcome outcome = collect(0);
  outcome.timing.frame_serial = frame.index;
  if (outcome.timing.has_result()) {
    outcome.timing.result = Timing::Result::kLate;
    outcome.timing.age = frame.time - running_since_;
  }
  const bool behind = is_falling_behind(frame);
  outcome.timing.pending = running_.valid();
  if (!due || running_.valid()) return outcome;
  frames_to_skip_ = interval - 1;
  submit(frame, job);
  if (mode == Mode::kAuto && usual_seconds_ < kAffordable * frame.duration && !behind) {
    if (Outcome own = collect(kPatience * frame.duration); own.timing.has_result()) return own;
  }
  outcome.timing.awaited = outcome.timing.pending = true;
  return outcome;
}

}  // namespace subcat::gst
