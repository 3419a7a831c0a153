#include "support/inputs.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "gst/annotation.h"
#include "io/files.h"
#include "subcat/error.h"
#include "support/console.h"
#include "support/video.h"
#include "train/data/image_file.h"
#include "train/data/text.h"

namespace subcat::tool {
namespace {

Record analyze_and_print(const Path& path, const FrameView& frame, Record record, const Analyze& analyze) {
  record.source = path.string();
  record.width = frame.pixels.width;
  record.height = frame.pixels.height;
  record.analyzed = true;
  analyze(frame, record);
  print_line(to_json(record));
  return record;
}

void draw(gst::Canvas& canvas, const Record& record, GstBuffer* buffer, const GstVideoInfo& info) {
  gst::annotate(canvas, record);
  canvas.blend_into(gst::MappedFrame(buffer, info, GST_MAP_READWRITE).get());
}

void process_picture(const Path& path, const Path& output, const Analyze& analyze) {
  if (!output.empty() && !cv::haveImageWriter(output))
    throw Error(output, "a picture's name must end in .jpg, .png or the like");
  const Record record = analyze_and_print(path, {train::load_image(path).view()}, {.pts = 0}, analyze);
  if (output.empty()) return;
  cv::Mat pixels;
  cv::cvtColor(train::load_color_image(path), pixels, cv::COLOR_BGR2BGRA);
  start_gstreamer();
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_BGRx, pixels.cols, pixels.rows);
  const gst::BufferPtr buffer(
      gst_buffer_new_wrapped_full({}, pixels.data, info.size, 0, info.size, nullptr, nullptr));
  gst::Canvas canvas;
  draw(canvas, record, buffer.get(), info);
  cv::cvtColor(pixels, pixels, output.extension() == ".pgm" ? cv::COLOR_BGRA2GRAY : cv::COLOR_BGRA2BGR);
  std::vector<uint8_t> bytes;
  cv::imencode(output.extension(), pixels, bytes);
  write_file_atomically(output, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void process_video(const Path& path, const Path& output, const Analyze& analyze) {
  std::optional<VideoWriter> writer;  // Made late, so that a bad input leaves an existing output alone.
  gst::Canvas canvas;
  int64_t index = 0;
  read_video(path, [&](const VideoFrame& frame) {
    if (!output.empty() && !writer) writer.emplace(output);
    Record record{.frame = index++};
    if (GST_BUFFER_PTS_IS_VALID(frame.buffer)) record.pts = gst::to_seconds(GST_BUFFER_PTS(frame.buffer));
    record = analyze_and_print(path, gst::MappedFrame(frame.buffer, frame.info, GST_MAP_READ).view(), record,
                               analyze);
    if (!writer) return;
    gst::BufferPtr copy(gst_buffer_copy_deep(frame.buffer));
    draw(canvas, record, copy.get(), frame.info);
    writer->write(std::move(copy), frame.info);
  });
  if (writer) writer->finish();
}

}  // namespace

bool is_video_file(const Path& path) {
  static const std::set<std::string> extensions = {".avi", ".flv", ".m4v", ".mkv", ".mov",  ".mp4", ".mpeg",
                                                   ".mpg", ".mts", ".ogv", ".ts",  ".webm", ".wmv", ".y4m"};
  return extensions.contains(train::folded(path.extension().string()));
}

std::vector<Input> list_inputs(const Paths& paths) {
  std::vector<Input> inputs;
  for (const Path& path : paths) {
    if (!fs::is_directory(path)) {
      inputs.push_back({path, path.filename()});
      continue;
    }
    const size_t before = inputs.size();
    for (const Path& file : train::files_below(path)) {
      if (train::is_image_file(file) || is_video_file(file))
        inputs.push_back({file, file.lexically_relative(path)});
    }
    if (inputs.size() == before) throw Error(path, "holds no pictures or videos");
  }
  return inputs;
}

void process_input(const Path& path, const Path& output, const Analyze& analyze) {
  std::error_code error;
  if (std::ignore = fs::status(path, error); error) throw Error(path, error.message());
  if (!output.empty()) require_writable(output);
  train::is_image_file(path) ? process_picture(path, output, analyze) : process_video(path, output, analyze);
}

int for_each_input(const std::vector<Input>& inputs, const std::function<void(const Input&)>& work) {
  int status = 0;
  for (const Input& input : inputs) {
    try {
      work(input);
    } catch (const Error& error) {
      flush_output();  // If the output is what failed, there is no use in going on.
      report_error(error.what());
      status = 1;
    }
  }
  return status;
}

}  // namespace subcat::tool
