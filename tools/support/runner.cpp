#include "support/runner.h"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <deque>

#include "io/bounded_json.h"
#include "io/files.h"
#include "support/clock.h"
#include "support/console.h"
#include "support/interruption.h"
#include "support/pending_file.h"
#include "support/picture_output.h"
#include "support/secrets.h"
#include "support/video/live_reader.h"
#include "support/video/reader.h"
#include "support/video/writer.h"
#include "train/data/image_file.h"

namespace subcat::tool {
namespace {

std::launch beside(size_t inputs) {
  const bool alone =
      inputs == 1 || tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism) == 1;
  return alone ? std::launch::deferred : std::launch::async;
}

// Copies that wait for the task to see what follows them.
class DelayLine {
 public:
  DelayLine(Task& task, FrameSource& source, VideoWriter& writer)
      : task_(task), source_(source), writer_(writer) {}

  void add(const VideoFrame& frame, Record record) {
    constexpr size_t kMostBytes = size_t{1} << 30;
    waiting_.emplace_back(VideoWriter::bare_copy(frame), std::move(record));
    while (!waiting_.empty() &&
           (gst::to_seconds(frame.time - waiting_.front().first.time) >= task_.lookahead() ||
            waiting_.size() * frame.info.size > kMostBytes))
      release();
  }

  void flush() {
    while (!waiting_.empty()) release();
  }

 private:
  void release() {
    auto [copy, record] = std::move(waiting_.front());
    waiting_.pop_front();
    {
      gst::MappedFrame mapped(copy.buffer.get(), copy.info, GST_MAP_READWRITE);
      task_.paint(mapped, record, gst::to_seconds(copy.time));
    }
    writer_.write(source_.sound_before(copy.time + copy.duration));
    writer_.write(std::move(copy));
  }

  Task& task_;
  FrameSource& source_;
  VideoWriter& writer_;
  std::deque<std::pair<VideoFrame, Record>> waiting_;
};

}  // namespace

template <typename Action>
void Runner::attempt(const Input& input, const Action& action) try {
  action();
} catch (const Error& error) {
  const bool skipped = input.in_folder && dynamic_cast<const NoVideoError*>(&error);
  skipped ? report_skipped(error.what()) : report_error(error.what());
  failed_ |= !skipped;
}

int Runner::run(std::span<const Input> inputs) {
  const auto start_loading = [&](size_t i) {
    const bool wanted = i < inputs.size() && inputs[i].kind == MediaKind::kPicture;
    return wanted ? std::async(beside(inputs.size()), &Runner::load, this, inputs[i]) : std::future<Loaded>();
  };
  // Decoding a photo takes longer than finding what is in it, so two are under way.
  std::array loading = {start_loading(0), start_loading(1)};
  for (size_t i = 0; i < inputs.size() && !interrupted() && !task_.is_done(); ++i) {
    const Input& input = inputs[i];
    std::future<Loaded> picture = std::move(loading.at(i % 2));
    if (picture.valid()) picture.wait();
    loading.at(i % 2) = start_loading(i + 2);
    attempt(input, [&] {
      const bool live = is_live(input.path);
      std::error_code error;
      if (!live) std::ignore = fs::status(input.path, error);
      if (error) throw Error(input.path, error.message());
      if (!input.output.empty() && !into_folder_) require_writable(input.output);
      task_.begin();
      if (picture.valid()) return process_picture(input, picture.get());
      finish_picture();
      if (live) return process_camera(input);
      start_gstreamer();
      const char* stored_sound = input.output.empty() ? nullptr : container_for(input.output).stored_sound;
      VideoReader reader(
          input.path,
          CapsPtr(stored_sound && !options_.no_audio ? gst_caps_from_string(stored_sound) : nullptr));
      process_video(input, reader, false);
    });
  }
  finish_picture();
  if (any_frame_) task_.end(log_);
  return failed_ || !any_frame_ ? 1 : 0;
}

Runner::Loaded Runner::load(const Input& input) const {
  if (!input.output.empty()) require_picture_name(input.output);
  Loaded picture{train::load_picture(input.path, task_.needs_color(),
                                     [&](cv::Size size) { return task_.reduction_for(size.height); })};
  picture.analysed.turn_upright();
  const bool same = task_.needs_color() && picture.analysed.reduction == 1;
  if (!input.output.empty())
    picture.whole = same ? picture.analysed.pixels : train::load_color_image(input.path);
  return picture;
}

Record Runner::analyze(const Input& input, JobFrame frame) {
  frame.record.source = is_live(input.path) ? without_secrets(input.path) : input.path.string();
  frame.record.camera = input.camera;
  if (frame.clock) frame.record.time = iso_time(*frame.clock);
  frame.record.analyzed = true;
  try {
    task_.analyze(frame, log_);
  } catch (const Error& error) {
    throw Error(*frame.record.source, error.what());
  }
  any_frame_ = true;
  return std::move(frame.record);
}

void Runner::make_folder_for(const Path& output) const {
  std::error_code error;
  if (into_folder_) fs::create_directories(output.parent_path(), error);
  if (error) throw write_error(output, error.value());
}

void Runner::process_picture(const Input& input, Loaded picture) {
  const train::StoredPicture& seen = picture.analysed;
  const Record record = analyze(input, {train::as_frame(seen.pixels),
                                        0,
                                        {.pts = 0, .width = seen.size.width, .height = seen.size.height},
                                        seen.reduction,
                                        true});
  if (input.output.empty()) return;
  paint_on(picture.whole, [&](gst::MappedFrame& frame) { task_.paint(frame, record, 0); });
  finish_picture();
  make_folder_for(input.output);
  writing_ = std::async(beside(into_folder_ ? 2 : 1), publish_picture, input.output, picture.whole);
}

void Runner::finish_picture() {
  if (writing_.valid()) attempt({}, [&] { writing_.get(); });
}

void Runner::process_camera(const Input& input) {
  const std::string source = without_secrets(input.path);
  const auto note = [&](const char* event, const char* key, const nlohmann::json& value) {
    if (options_.log_gaps)
      log_.write(dump_json(nlohmann::ordered_json{{"event", event},
                                                  {"source", source},
                                                  {"camera", input.camera.value_or("")},
                                                  {"time", iso_time(clock_seconds())},
                                                  {key, value}}));
  };
  const auto lost = [&](const std::string& cause) {
    report_error(fmt::format("{}: {}; trying again", source, cause).c_str());
    note("lost", "cause", cause);
  };
  const auto back = [&](double seconds) {
    report_error(fmt::format("{}: back after a gap of {:.1f} s", source, seconds).c_str());
    note("gap", "seconds", std::round(1000 * seconds) / 1000);
    task_.begin();
  };
  if (!input.output.empty()) container_for(input.output);
  LiveReader reader(input.path, {lost, back, [&] { task_.wait(); }});
  process_video(input, reader, true);
}

void Runner::process_video(const Input& input, FrameSource& source, bool live) {
  const Path& output = input.output;
  std::optional<PendingFile> file;
  std::optional<VideoWriter> writer;
  std::optional<DelayLine> delay;
  const train::ProgressCallback progress =
      options_.progress && isatty(STDERR_FILENO) ? show_progress() : nullptr;
  for (int64_t index = 0; !task_.is_done(); ++index) {
    const auto frame = source.next_frame();
    if (!frame) break;
    if (!output.empty() && !writer) {
      make_folder_for(output);
      delay.emplace(
          task_, source,
          writer.emplace(output, file.emplace(output).descriptor(), *frame, source.sound_formats()));
    }
    const gst::MappedFrame mapped(frame->buffer.get(), frame->info, GST_MAP_READ);
    Record record = analyze(input, {.view = mapped.view(),
                                    .time = gst::to_seconds(frame->time),
                                    .record = {.frame = index,
                                               .pts = frame->pts,
                                               .width = frame->info.width,
                                               .height = frame->info.height},
                                    .clock = live ? std::optional(clock_seconds()) : std::nullopt});
    if (const GstClockTime whole = progress ? source.duration() : 0; whole > 0)
      progress(std::min(1.0, gst::to_seconds(frame->time) / gst::to_seconds(whole)), input.name.filename());
    if (delay) delay->add(*frame, std::move(record));
  }
  if (delay) delay->flush();
  if (writer && !interrupted()) writer->write(source.sound_before(GST_CLOCK_TIME_NONE));
  const std::optional<Error> damage = interrupted() || task_.is_done() ? std::nullopt : source.damage();
  if (writer && file) {
    writer->finish();
    // What a damaged video holds is all there is of it, but may be less than an earlier output has. So may a
    // camera's recording, which only an interruption ends.
    const bool all_there_is = damage || (live && source.duration() == 0);
    if (all_there_is ? fs::exists(output) : interrupted()) {
      report_error(fmt::format("{}: not finished; what there is of it is in {}", output.string(),
                               file->publish_as_partial().string())
                       .c_str());
    } else {
      file->publish();
    }
  }
  if (damage) throw Error(damage->what());
}

}  // namespace subcat::tool
