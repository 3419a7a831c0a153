#include "support/video.h"

#include <gst/app/app.h>

#include <map>

#include "subcat/error.h"
#include "train/data/text.h"

namespace subcat::tool {
namespace {

constexpr GstClockTime kPoll = 20 * GST_MSECOND;

std::string writer_description(const fs::path& path) {
  static const std::map<std::string, std::string> encoders = {
      {".avi", "jpegenc ! avimux"},
      {".mkv", "jpegenc ! matroskamux"},
      {".mov", "jpegenc ! qtmux"},
      {".mp4",
       "video/x-raw,width=[2,16384,2],height=[2,16384,2] ! x264enc speed-preset=veryfast pass=qual ! mp4mux"},
      {".webm", "vp8enc deadline=1 cpu-used=8 target-bitrate=4000000 ! webmmux"}};
  const auto encoder = encoders.find(train::folded(path.extension().string()));
  if (encoder == encoders.end())
    throw Error(path, "a video's name must end in .avi, .mkv, .mov, .mp4 or .webm");
  return "appsrc name=source format=time ! videoconvert ! video/x-raw,format=I420 ! videoscale ! " +
         encoder->second + " ! filesink name=file";
}

}  // namespace

void read_video(const fs::path& path, const std::function<void(const VideoFrame&)>& visit) {
  Pipeline pipeline(std::string("filesrc name=file ! decodebin ! videoconvert ! ") + gst::kVideoCaps +
                        " ! appsink name=sink sync=false max-buffers=4",
                    path);
  g_object_set(pipeline.element("file"), "location", path.c_str(), nullptr);
  GstAppSink* sink = GST_APP_SINK(pipeline.element("sink"));
  pipeline.play();
  bool any = false;
  while (!gst_app_sink_is_eos(sink)) {
    g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(sink, kPoll);
    if (!sample) {
      pipeline.check();
      continue;
    }
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample)))
      throw Error(path, "has frames of an unknown format");
    visit({gst_sample_get_buffer(sample), info});
    any = true;
  }
  pipeline.check();
  if (!any) throw Error(path, "has no video frames");
}

VideoWriter::VideoWriter(const fs::path& path) : pipeline_(writer_description(path), path) {
  g_object_set(pipeline_.element("file"), "location", path.c_str(), nullptr);
  pipeline_.play();
}

void VideoWriter::write(gst::BufferPtr buffer, const GstVideoInfo& info) {
  constexpr guint64 kMostQueued = 4;
  GstAppSrc* source = GST_APP_SRC(pipeline_.element("source"));
  // A blocking push would hang for ever after an error downstream.
  while (gst_app_src_get_current_level_buffers(source) >= kMostQueued) pipeline_.check(GST_MSECOND);
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
  g_autoptr(GstSample) sample = gst_sample_new(buffer.get(), caps, nullptr, nullptr);
  gst_app_src_push_sample(source, sample);
  pipeline_.check();
}

void VideoWriter::finish() {
  gst_app_src_end_of_stream(GST_APP_SRC(pipeline_.element("source")));
  pipeline_.check(GST_CLOCK_TIME_NONE);
}

}  // namespace subcat::tool
