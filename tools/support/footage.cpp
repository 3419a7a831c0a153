#include "support/footage.h"

#include <fcntl.h>
#include <sys/resource.h>

#include <opencv2/imgcodecs.hpp>

#include "support/pending_file.h"
#include "support/video/reader.h"

namespace subcat::tool {
namespace {

cv::Mat bgr_of(const VideoFrame& frame) {
  GstVideoInfo info = frame.info;
  gst_video_info_set_interlaced_format(&info, GST_VIDEO_FORMAT_BGR, info.interlace_mode, info.width,
                                       info.height);
  info.fps_n = frame.info.fps_n;
  info.fps_d = frame.info.fps_d;
  const gst::BufferPtr buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  gst::MappedFrame bgr(buffer.get(), info, GST_MAP_WRITE);
  GstVideoConverter* converter = gst_video_converter_new(&frame.info, &info, nullptr);
  gst_video_converter_frame(converter, gst::MappedFrame(frame.buffer.get(), frame.info, GST_MAP_READ).get(),
                            bgr.get());
  gst_video_converter_free(converter);
  return cv::Mat(info.height, info.width, CV_8UC3, bgr.get()->data[0], info.stride[0]).clone();
}

Descriptor store(const VideoFrame& frame) {
  // Above the numbers that GStreamer uses, a frame gets the same one in each run, by which checkpoints know
  // it.
  constexpr int kFirstNumber = 256;
  std::vector<uint8_t> bytes;
  cv::imencode(".png", bgr_of(frame), bytes);
  const Path folder = g_get_tmp_dir();
  const Descriptor file = nameless_file(folder);
  if (!file || !file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()}))
    throw write_error(folder);
  Descriptor kept(fcntl(file.number(), F_DUPFD_CLOEXEC, kFirstNumber));
  if (!kept) throw write_error(folder);
  return kept;
}

void allow_many_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

train::Dataset Footage::add(const Path& video) {
  constexpr size_t kMostFrames = 400;
  allow_many_open_files();
  std::vector<std::pair<train::Picture, Descriptor>> frames;
  VideoReader reader(video);
  // The length is not known in advance, so whenever there are too many, every second one goes.
  int64_t step = 1;
  for (int64_t index = 0; const auto frame = reader.next_frame(); ++index) {
    if (index % step != 0) continue;
    if (frames.size() == kMostFrames) {
      for (size_t i = 1; i < kMostFrames / 2; ++i) frames[i] = std::move(frames[2 * i]);
      frames.resize(kMostFrames / 2);
      step *= 2;
    }
    Descriptor file = store(*frame);
    train::Picture picture{.path = file.path(),
                           .width = frame->info.width,
                           .height = frame->info.height,
                           .use = train::Use::kBackground};
    frames.emplace_back(std::move(picture), std::move(file));
  }
  if (const auto damage = reader.damage()) throw Error(damage->what());
  train::Dataset dataset{.format = "unlabelled"};
  for (auto& [picture, file] : frames) {
    dataset.pictures.push_back(std::move(picture));
    files_.push_back(std::move(file));
  }
  return dataset;
}

}  // namespace subcat::tool
