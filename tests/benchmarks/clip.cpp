#include "clip.h"

#include <fmt/core.h>

#include <chrono>
#include <opencv2/imgproc.hpp>

#include "data.h"
#include "picture/image_file.h"
#include "video/reader.h"

namespace subcat::bench {

Clip Clip::every(size_t step) const {
  Clip result;
  for (size_t i = 0; i < frames.size(); i += step) {
    result.frames.push_back(frames[i]);
    if (!truth.empty()) result.truth.push_back(truth[i]);
  }
  return result;
}

Clip Clip::resized(cv::Size size) const {
  Clip result;
  for (const Still& frame : frames) {
    Still& copy = result.frames.emplace_back();
    cv::resize(frame.grey, copy.grey, size);
    if (!frame.color.empty()) cv::resize(frame.color, copy.color, size);
  }
  return result;
}

const Clip& vtest() {
  static const Clip clip = [] {
    Clip result;
    tool::VideoReader reader({test::kVtest});
    while (const auto next = reader.next_frame()) {
      const tool::VideoFrame& frame = *next;
      const gst::MappedFrame mapped(frame.buffer.get(), frame.info, GST_MAP_READ);
      Still& still = result.frames.emplace_back(Still{train::as_mat(mapped.view().pixels).clone()});
      if (result.frames.size() % 10 != 1) continue;
      cv::Mat planes(frame.info.height * 3 / 2, frame.info.width, CV_8U);
      // The decoder's own buffers are padded.
      GstVideoInfo packed;
      gst_video_info_set_format(&packed, GST_VIDEO_FORMAT_I420, frame.info.width, frame.info.height);
      const gst::BufferPtr buffer(
          gst_buffer_new_wrapped_full({}, planes.data, packed.size, 0, packed.size, nullptr, nullptr));
      gst_video_frame_copy(gst::MappedFrame(buffer.get(), packed, GST_MAP_WRITE).get(),
                           gst::MappedFrame(frame.buffer.get(), frame.info, GST_MAP_READ).get());
      cv::cvtColor(planes, still.color, cv::COLOR_YUV2BGR_I420);
    }
    if (exists(test::data_path(test::kVtestTruth)))
      result.truth = test::read_mot(test::data_path(test::kVtestTruth));
    return result;
  }();
  return clip;
}

Clip clip_of(const train::Dataset& dataset) {
  Clip clip;
  for (const train::Picture& picture : dataset.pictures)
    clip.frames.push_back({train::as_mat(train::load_image(picture.path).view()).clone()});
  return clip;
}

test::Sequence truth_of(const train::Dataset& dataset, const std::string& label, int min_height) {
  test::Sequence truth;
  for (const train::Picture& picture : dataset.pictures) {
    truth.emplace_back();
    for (const train::Object& object : picture.objects) {
      const bool wanted = object.counts() && object.box.height >= static_cast<float>(min_height);
      if (object.label == label) truth.back().push_back({.score = wanted ? 0.F : -1.F, .box = object.box});
    }
  }
  return truth;
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Measurement measure(const Clip& clip, const Contender& contender) {
  contender(clip.frames.back());
  test::Sequence found;
  const double seconds = seconds_of([&] {
    for (const Still& frame : clip.frames) found.push_back(contender(frame));
  });
  Measurement result{1000 * seconds / static_cast<double>(found.size())};
  if (!clip.truth.empty())
    result.average_precision = train::average_precision(test::detection_curve(found, clip.truth));
  return result;
}

Table::Table(const std::string& title) { fmt::print("\n| {} | ms | ratio |\n|---|--:|--:|\n", title); }

void Table::add(const std::string& name, const Measurement& measurement) {
  if (first_ == 0) first_ = measurement.milliseconds;
  fmt::print("| {}{} | {:.{}f} | {:.2f} |\n", name,
             measurement.average_precision ? fmt::format(" (AP {:.1f})", *measurement.average_precision) : "",
             measurement.milliseconds, measurement.milliseconds < 10 ? 2 : 1,
             measurement.milliseconds / first_);
  std::fflush(stdout);
}

}  // namespace subcat::bench
