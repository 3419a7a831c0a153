#include "job/runner.h"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <deque>

#include "console/clock.h"
#include "console/console.h"
#include "console/interruption.h"
#include "io/bounded_json.h"
#include "io/files.h"
#include "output/picture_output.h"
#include "output/software_tag.h"
#include "picture/color_management.h"
#include "picture/image_file.h"
#include "video/live_reader.h"
#include "video/reader.h"
#include "video/writer.h"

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
    waiting_.emplace_back(writer_.copy_of(frame), std::move(record));
    while (!waiting_.empty() &&
           (gst::to_seconds(frame.time - waiting_.front().first.time) >= task_.lookahead() ||
            waiting_.size() * waiting_.front().first.info.size > kMostBytes))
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
  skipped ? report_skipped(input.path, error.cause()) : report(error);
  failed_ |= !skipped;
}

int Runner::run(std::span<const Input> inputs) {
  const auto start_loading = [&](size_t i) {
    const bool wanted = i < inputs.size() && inputs[i].kind == MediaKind::kPicture;
    return wanted ? std::async(beside(inputs.size()), &Runner::load, this, inputs[i], 0)
                  : std::future<Loaded>();
  };
  // Decoding a photo takes longer than finding what is in it, so two are under way.
  std::array loading = {start_loading(0), start_loading(1)};
  for (size_t i = 0; i < inputs.size() && !interrupted() && !task_.is_done(); ++i) {
    const Input& input = inputs[i];
    std::future<Loaded> picture = std::move(loading.at(i % 2));
    if (picture.valid()) picture.wait();
    loading.at(i % 2) = start_loading(i + 2);
    attempt(input, [&] {
      std::error_code error;
      if (!input.live && !input.address) std::ignore = fs::status(input.file(), error);
      if (error) throw Error(input.path, error.message());
      if (!input.output.empty() && !into_folder_) require_writable(input.output);
      task_.begin();
      if (picture.valid()) return process_picture(input, picture.get());
      finish_picture();
      input.live ? process_camera(input) : process_file(input);
    });
  }
  finish_picture();
  if (any_frame_) task_.end(log_);
  return failed_ || !any_frame_ ? 1 : 0;
}

Runner::Loaded Runner::load(const Input& input, int page) const {
  if (!input.output.empty()) require_picture_name(input.output);
  try {
    if (!input.output.empty() && train::is_animation(FileBytes(input.file()).view()))
      throw Error("is an animation, of which only the first frame can be read; save it as a GIF or a video");
    const auto reduction = [&](cv::Size size) { return task_.reduction_for(size.height); };
    Loaded picture{train::load_picture(input.file(), task_.needs_color(), reduction, page)};
    picture.analysed.turn_upright();
    if (input.output.empty()) return picture;
    const bool same = task_.needs_color() && picture.analysed.reduction == 1;
    train::StoredPicture whole = same ? picture.analysed : train::load_picture(input.file(), true, {}, page);
    whole.turn_upright();
    picture.whole = train::to_srgb(whole.pixels, whole.color);
    return picture;
  } catch (const Error& error) {
    throw Error(input.path, error.cause());
  }
}

Record Runner::analyze(const Input& input, JobFrame frame, Log& log) {
  frame.record.source = input.path;
  frame.name = input.name.filename();
  frame.record.camera = input.camera;
  if (frame.clock) frame.record.time = iso_time(*frame.clock);
  frame.record.analyzed = true;
  try {
    task_.analyze(frame, log);
  } catch (const Error& error) {
    throw Error(input.path, error.what());
  }
  any_frame_ = true;
  return std::move(frame.record);
}

void Runner::make_folder_for(const Path& output) const {
  std::error_code error;
  if (into_folder_) fs::create_directories(output.parent_path(), error);
  if (error) throw write_error(output, error.value());
}

void Runner::process_page(const Input& input, Loaded& picture, int page) {
  const train::StoredPicture& seen = picture.analysed;
  const Record record =
      analyze(input,
              {.view = train::as_frame(seen.pixels),
               .record = {.frame = page, .pts = 0, .width = seen.size.width, .height = seen.size.height},
               .reduction = seen.reduction,
               .is_picture = true,
               .file = seen.pages == 1 ? input.file() : Path(),
               .color = seen.color},
              log_);
  if (input.output.empty()) return;
  paint_on(picture.whole, [&](gst::MappedFrame& frame) { task_.paint(frame, record, 0); });
  finish_picture();
  make_folder_for(input.output);
}

void Runner::process_picture(const Input& input, Loaded picture) {
  const int pages = picture.analysed.pages;
  const bool copied = !input.output.empty();
  if (pages > 1 && copied && !PagedPicture::is_named_by(input.output))
    throw Error(input.path, fmt::format("has {} pages, which only an output named .tif holds", pages));
  process_page(input, picture, 0);
  if (pages == 1) {
    if (copied)
      writing_ = std::async(beside(into_folder_ ? 2 : 1), publish_picture, input.output, picture.whole);
    return;
  }
  std::optional<PagedPicture> copy;
  if (copied) copy.emplace(input.output).add(picture.whole);
  for (int page = 1; page < pages; ++page) {
    if (interrupted() || task_.is_done()) return;
    task_.begin();
    picture = load(input, page);
    process_page(input, picture, page);
    if (copy) copy->add(picture.whole);
  }
  if (copy) copy->publish();
}

void Runner::finish_picture() {
  if (writing_.valid()) attempt({}, [&] { writing_.get(); });
}

void Runner::process_camera(const Input& input) {
  const auto note = [&](const char* event, const char* key, const nlohmann::json& value) {
    if (options_.log_gaps)
      log_.write(dump_json(nlohmann::ordered_json{{"event", event},
                                                  {"source", input.path.string()},
                                                  {"camera", input.camera.value_or("")},
                                                  {"time", iso_time(clock_seconds())},
                                                  {key, value}}));
  };
  const auto lost = [&](const std::string& cause) {
    report(Error(input.path, cause + "; trying again"));
    note("lost", "cause", cause);
  };
  const auto back = [&](double seconds) {
    report(Error(input.path, fmt::format("back after a gap of {:.1f} s", seconds)));
    note("gap", "seconds", std::round(1000 * seconds) / 1000);
    task_.begin();
  };
  if (!input.output.empty()) container_for(input.output);
  LiveReader reader(input, {lost, back, [&] { task_.wait(); }});
  publish(input, pass_frames(input, reader, log_, {}), reader.duration() == 0);
}

// A task follows one track at a time, so the further ones are encoded first, and join the copy as it is
// written.
void Runner::process_file(const Input& input) {
  start_gstreamer();
  const bool copied = !input.output.empty();
  if (copied && !names_a_container(input.output))
    throw Error(
        input.path,
        "is a video or an animation, so the name of its copy must end in .mp4, .webm, .mkv, .mov or .avi");
  const CapsPtr stored_sound(copied && !options_.no_audio
                                 ? gst_caps_from_string(container_for(input.output).stored_sound)
                                 : nullptr);
  VideoReader reader(input, 0, stored_sound.get());
  const int tracks = reader.video_tracks();
  if (tracks > 1 && copied &&
      (fs::is_fifo(input.file()) || !container_for(input.output).holds_several_videos))
    throw Error(
        input.path,
        fmt::format("has {} video tracks, which cannot be read from a pipe, or written as AVI", tracks));
  if (tracks > 1)
    report(Error(input.path, fmt::format("has {} video tracks; {}any records and counts are of the first",
                                         tracks, copied ? "the copy holds them all, but " : "")));
  std::vector<Pass> further;
  Paths further_files;
  for (int track = 1; copied && track < tracks && !interrupted(); ++track) {
    VideoReader other(input, track);
    Log unlogged("/dev/null", true);
    const Pass& pass = further.emplace_back(pass_frames(input, other, unlogged, {}));
    if (pass.copy) further_files.push_back(pass.copy->descriptor().path());
    task_.begin();
  }
  Pass pass = pass_frames(input, reader, log_, further_files);
  for (const Pass& other : further) {
    if (!pass.damage) pass.damage = other.damage;
  }
  publish(input, std::move(pass), false);
}

Runner::Pass Runner::pass_frames(const Input& input, FrameSource& source, Log& log,
                                 const Paths& further_tracks) {
  Pass pass;
  std::optional<VideoWriter> writer;
  std::optional<DelayLine> delay;
  const train::ProgressCallback progress =
      options_.progress && isatty(STDERR_FILENO) ? show_progress() : nullptr;
  for (int64_t index = 0; !task_.is_done(); ++index) {
    const auto frame = source.next_frame();
    if (!frame) break;
    if (!input.output.empty() && !writer) {
      make_folder_for(input.output);
      writer.emplace(input.output, pass.copy.emplace(input.output).descriptor().number(), *frame,
                     VideoWriter::Extras{source.sound_formats(), further_tracks,
                                         input.live ? kRecordingSoftware : kSoftware});
      delay.emplace(task_, source, *writer);
    }
    const gst::MappedFrame mapped(frame->buffer.get(), frame->info, GST_MAP_READ);
    Record record = analyze(input,
                            {.view = mapped.view(),
                             .time = gst::to_seconds(frame->time),
                             .record = {.frame = index,
                                        .pts = frame->pts,
                                        .width = frame->info.width,
                                        .height = frame->info.height},
                             .clock = input.live ? std::optional(clock_seconds()) : std::nullopt,
                             .color = color_space_of(frame->info)},
                            log);
    if (const GstClockTime whole = progress ? source.duration() : 0; whole > 0)
      progress(std::min(1.0, gst::to_seconds(frame->time) / gst::to_seconds(whole)), input.name.filename());
    if (delay) delay->add(*frame, std::move(record));
  }
  if (delay) delay->flush();
  if (writer && !interrupted()) writer->write(source.sound_before(GST_CLOCK_TIME_NONE));
  if (!interrupted() && !task_.is_done()) pass.damage = source.damage();
  if (writer) writer->finish();
  return pass;
}

// What a damaged video holds is all there is of it, but may be less than an earlier output has. So may a
// camera's recording, which only an interruption ends.
void Runner::publish(const Input& input, Pass pass, bool endless) {
  if (pass.copy && (pass.damage || endless ? fs::exists(input.output) : interrupted())) {
    report(Error(pass.copy->publish_as_partial(), "holds what there is of a video that was not finished"));
  } else if (pass.copy) {
    pass.copy->publish();
  }
  if (pass.damage) throw Error(input.path, pass.damage->cause());
}

}  // namespace subcat::tool
