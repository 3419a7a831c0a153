#include "support/job.h"

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "io/files.h"
#include "support/console.h"
#include "support/inputs.h"
#include "support/interruption.h"
#include "support/output_guard.h"
#include "support/pending_file.h"
#include "support/picture_output.h"
#include "support/video/reader.h"
#include "support/video/writer.h"
#include "train/data/image_file.h"

namespace subcat::tool {
namespace {

class Job {
 public:
  Job(const JobOptions& options, Task& task) : options_(options), task_(task), log_(options.log) {
    std::error_code ignored;
    into_folder_ = options.inputs.size() > 1 || fs::is_directory(options.inputs[0], ignored) ||
                   fs::is_directory(options.output, ignored) || !options.output.has_filename();
  }

  int run() {
    const std::vector<Input> inputs = list_inputs(options_.inputs);
    guard_outputs(inputs);
    const InterruptionScope scope;
    int status = 0;
    for (const Input& input : inputs) {
      if (!interrupted() && !process(input)) status = 1;
    }
    if (any_frame_) task_.end(log_);
    return any_frame_ ? status : 1;
  }

 private:
  // In a folder a file keeps its name, with an extension added if that is not of a format that can be
  // written.
  Path output_for(const Input& input) const {
    if (options_.output.empty() || !into_folder_) return options_.output;
    Path output = options_.output / input.name;
    if (input.kind == MediaKind::kPicture) return names_a_picture_format(output) ? output : output += ".png";
    return names_a_container(output) ? output : output += ".webm";
  }

  void guard_outputs(const std::vector<Input>& inputs) const {
    OutputGuard guard(options_.overwrite ? OutputGuard::Overwrite::kYes : OutputGuard::Overwrite::kNo);
    for (const std::string& model : task_.models()) guard.reads_model(model);
    for (const Input& input : inputs) guard.reads(input.path);
    guard.writes_standard_output();
    // A log may also go to a pipe or a device.
    if (!fs::is_other(options_.log)) guard.writes_document(options_.log);
    if (options_.output.empty()) return;
    if (into_folder_ && fs::exists(options_.output) && !fs::is_directory(options_.output))
      throw Error(options_.output, "is a file, but a folder or several inputs need a folder as their output");
    for (const Input& input : inputs) {
      if (std::error_code ignored; fs::exists(input.path, ignored)) guard.writes_media(output_for(input));
    }
  }

  bool process(const Input& input) try {
    if (std::error_code error; std::ignore = fs::status(input.path, error), error)
      throw Error(input.path, error.message());
    const Path output = output_for(input);
    if (!output.empty() && !into_folder_) require_writable(output);
    task_.begin();
    input.kind == MediaKind::kPicture ? process_picture(input.path, output)
                                      : process_video(input.path, output);
    return true;
  } catch (const Error& error) {
    const bool skipped = input.in_folder && dynamic_cast<const NoVideoError*>(&error);
    skipped ? report_skipped(error.what()) : report_error(error.what());
    return skipped;
  }

  Record analyze(const Path& source, JobFrame frame) {
    frame.record.source = source.string();
    frame.record.width = frame.view.pixels.width;
    frame.record.height = frame.view.pixels.height;
    frame.record.analyzed = true;
    task_.analyze(frame, log_);
    any_frame_ = true;
    return std::move(frame.record);
  }

  void make_folder_for(const Path& output) const {
    std::error_code error;
    if (into_folder_) fs::create_directories(output.parent_path(), error);
    if (error) throw write_error(output, error.value());
  }

  void process_picture(const Path& path, const Path& output) {
    if (!output.empty() && !names_a_picture_format(output))
      throw Error(output, "a picture's name must end in .jpg, .png or the like");
    const Record record = analyze(path, {train::load_frame(path, task_.needs_color()).view(), 0, {.pts = 0}});
    if (output.empty()) return;
    cv::Mat pixels;
    cv::cvtColor(train::load_color_image(path), pixels, cv::COLOR_BGR2BGRA);
    start_gstreamer();
    GstVideoInfo info;
    gst_video_info_set_format(&info, GST_VIDEO_FORMAT_BGRx, pixels.cols, pixels.rows);
    const gst::BufferPtr buffer(
        gst_buffer_new_wrapped_full({}, pixels.data, info.size, 0, info.size, nullptr, nullptr));
    task_.paint(gst::MappedFrame(buffer.get(), info, GST_MAP_READWRITE).get(), record);
    cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2BGR);
    make_folder_for(output);
    publish_picture(output, pixels);
  }

  void process_video(const Path& path, const Path& output) {
    start_gstreamer();
    const char* stored_sound = output.empty() ? nullptr : container_for(output).stored_sound;
    VideoReader reader(
        path, CapsPtr(stored_sound && !options_.no_audio ? gst_caps_from_string(stored_sound) : nullptr));
    std::optional<PendingFile> file;
    std::optional<VideoWriter> writer;
    const train::ProgressCallback progress =
        options_.progress && isatty(STDERR_FILENO) ? show_progress() : nullptr;
    for (int64_t index = 0; const auto frame = reader.next_frame(); ++index) {
      if (!output.empty() && !writer) {
        make_folder_for(output);
        writer.emplace(output, file.emplace(output).descriptor(), *frame, reader.sound_formats());
      }
      const gst::MappedFrame mapped(frame->buffer.get(), frame->info, GST_MAP_READ);
      const Record record =
          analyze(path, {mapped.view(), gst::to_seconds(frame->time), {.frame = index, .pts = frame->pts}});
      if (const GstClockTime whole = progress ? reader.duration() : 0; whole > 0)
        progress(std::min(1.0, gst::to_seconds(frame->time) / gst::to_seconds(whole)), path.filename());
      if (!writer) continue;
      VideoFrame copy = VideoWriter::bare_copy(*frame);
      task_.paint(gst::MappedFrame(copy.buffer.get(), copy.info, GST_MAP_READWRITE).get(), record);
      writer->write(reader.sound_before(frame->time + frame->duration));
      writer->write(std::move(copy));
    }
    if (writer && !interrupted()) writer->write(reader.sound_before(GST_CLOCK_TIME_NONE));
    const std::optional<Error> damage = interrupted() ? std::nullopt : reader.damage();
    if (writer && file) {
      writer->finish();
      // What a damaged video holds is all there is of it, but may be less than an earlier output has.
      if (interrupted() || (damage && fs::exists(output))) {
        report_error(fmt::format("{}: not finished; what there is of it is in {}", output.string(),
                                 file->publish_as_partial().string())
                         .c_str());
      } else {
        file->publish();
      }
    }
    if (damage) throw Error(damage->what());
  }

  const JobOptions& options_;
  Task& task_;
  Log log_;
  bool into_folder_ = false;
  bool any_frame_ = false;
};

}  // namespace

int run_job(const JobOptions& options, Task& task) { return Job(options, task).run(); }

}  // namespace subcat::tool
