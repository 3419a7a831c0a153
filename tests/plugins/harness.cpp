#include "harness.h"

#include <fmt/core.h>

#include <utility>

namespace subcat::test {
namespace {

// Every format gets the very same brightness.
void paint_grey(const cv::Mat& grey, GstVideoFrame* frame) {
  for (int c = 0; c < (GST_VIDEO_INFO_IS_RGB(&frame->info) ? 3 : 1); ++c) {
    for (ptrdiff_t y = 0; y < grey.rows; ++y) {
      guint8* row = GST_VIDEO_FRAME_COMP_DATA(frame, c) + y * frame->info.stride[0];
      const uint8_t* source = grey.ptr(static_cast<int>(y));
      for (ptrdiff_t x = 0; x < grey.cols; ++x) row[x * GST_VIDEO_FRAME_COMP_PSTRIDE(frame, c)] = source[x];
    }
  }
}

std::string text_of(GstMessage* message) {
  g_autoptr(GError) error = nullptr;
  if (message->type == GST_MESSAGE_ERROR) gst_message_parse_error(message, &error, nullptr);
  if (message->type == GST_MESSAGE_WARNING) gst_message_parse_warning(message, &error, nullptr);
  const GstStructure* fields = gst_message_get_structure(message);
  g_autofree char* text = fields ? gst_structure_to_string(fields) : g_strdup(GST_MESSAGE_TYPE_NAME(message));
  return error ? error->message : text;
}

void paint_color(const cv::Mat& bgr, GstVideoFrame* frame) {
  GstVideoFrame source{};
  gst_video_info_set_format(&source.info, GST_VIDEO_FORMAT_BGR, bgr.cols, bgr.rows);
  source.info.fps_n = frame->info.fps_n;
  source.info.fps_d = frame->info.fps_d;
  source.info.stride[0] = static_cast<int>(bgr.step);
  source.data[0] = bgr.data;
  GstVideoConverter* converter = gst_video_converter_new(&source.info, &frame->info, nullptr);
  gst_video_converter_frame(converter, &source, frame);
  gst_video_converter_free(converter);
}

}  // namespace

double likeness(const cv::Mat& before, const cv::Mat& after, const Box& box) {
  const cv::Rect inside =
      cv::Rect2f(box.x + box.width / 6, box.y + box.height / 6, box.width * 2 / 3, box.height * 2 / 3);
  cv::Mat a;
  cv::Mat b;
  before(inside).convertTo(a, CV_32F, 1, -cv::mean(before(inside))[0]);
  after(inside).convertTo(b, CV_32F);
  return a.dot(b) / a.dot(a);
}

cv::Mat crowd(int columns, int rows) {
  cv::Mat one(56, 56, CV_8U, 140);
  draw_object(one, "wheel", {8, 8, 40, 40});
  return cv::repeat(one, rows, columns);
}

Box box_of(const Json& object) {
  return {object.at("x"), object.at("y"), object.at("width"), object.at("height")};
}

GstStructure* meta_of(const gst::BufferPtr& buffer) {
  GstCustomMeta* meta = buffer ? gst_buffer_get_custom_meta(buffer.get(), "SubcatMeta") : nullptr;
  if (!meta) throw std::runtime_error("there is no buffer with a SubcatMeta");
  return gst_custom_meta_get_structure(meta);
}

Json record_of(const gst::BufferPtr& buffer) {
  return Json::parse(gst_structure_get_string(meta_of(buffer), "json"));
}

std::string problems_of(const std::string& launch) {
  gst_init(nullptr, nullptr);
  g_autoptr(GstElement) pipeline =
      gst_parse_launch_full(launch.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr);
  if (!pipeline) throw std::runtime_error("cannot build " + launch);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  std::string problems;
  for (GstMessageType type = GST_MESSAGE_WARNING; type == GST_MESSAGE_WARNING;) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
        static_cast<GstMessageType>(GST_MESSAGE_WARNING | GST_MESSAGE_ERROR | GST_MESSAGE_EOS));
    type = message->type;
    if (type != GST_MESSAGE_EOS)
      problems += fmt::format("{}: {}\n", GST_MESSAGE_TYPE_NAME(message), text_of(message));
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return problems;
}

Harness::Harness(const std::string& launch, bool live) {
  gst_init(nullptr, nullptr);
  bus_ = gst_bus_new();
  harness_ = gst_harness_new_parse(launch.c_str());
  gst_element_set_bus(harness_->element, bus_);
  gst_harness_set_live(harness_, live);
}

Harness::~Harness() {
  gst_bus_set_flushing(bus_, TRUE);
  gst_harness_teardown(harness_);
  gst_object_unref(bus_);
}

gst::BufferPtr Harness::frame(const cv::Mat& picture, GstVideoFormat format, int padding) {
  g_autoptr(GstCaps) caps = gst_caps_from_string(fmt::format("video/x-raw,format={},width={},height={},{}",
                                                             gst_video_format_to_string(format), picture.cols,
                                                             picture.rows, caps_fields)
                                                     .c_str());
  g_autoptr(GstCaps) before = gst_pad_get_current_caps(harness_->srcpad);
  if (!before || !gst_caps_is_equal(before, caps)) gst_harness_set_src_caps(harness_, gst_caps_ref(caps));

  GstVideoInfo info;
  gst_video_info_from_caps(&info, caps);
  GstVideoAlignment alignment{.padding_right = static_cast<guint>(padding)};
  gst_video_info_align(&info, &alignment);
  gst::BufferPtr buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  gst_buffer_memset(buffer.get(), 0, 128, info.size);
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, format, picture.cols, picture.rows,
                                 info.finfo->n_planes, info.offset, info.stride);
  (picture.channels() == 1 ? paint_grey : paint_color)(
      picture, gst::MappedFrame(buffer.get(), info, GST_MAP_WRITE).get());
  buffer->duration = GST_SECOND / 10;
  buffer->pts = std::exchange(time_, time_ + buffer->duration);
  return buffer;
}

gst::BufferPtr Harness::push(gst::BufferPtr buffer) {
  gst_harness_push(harness_, buffer.release());
  return gst::BufferPtr(gst_harness_try_pull(harness_));
}

cv::Mat Harness::pixels(const gst::BufferPtr& buffer) const {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(harness_->sinkpad);
  GstVideoInfo info;
  if (!buffer || !gst_video_info_from_caps(&info, caps)) throw std::runtime_error("no frame came out");
  Image scratch;
  Image grey(luma(gst::MappedFrame(buffer.get(), info, GST_MAP_READ).view(), scratch));
  return cv::Mat(grey.height(), grey.width(), CV_8U, grey.row(0)).clone();
}

void Harness::drain() {
  g_autoptr(GstQuery) query = gst_query_new_drain();
  gst_pad_peer_query(harness_->srcpad, query);
}

void Harness::tag_orientation(const std::string& orientation) {
  if (!gst_pad_has_current_caps(harness_->srcpad)) frame(wheel_at());
  gst_harness_push_event(
      harness_, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientation.c_str(), nullptr)));
}

void Harness::seek(GstClockTime start, GstClockTime position) {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = start;
  segment.time = position;
  for (GstEvent* event :
       {gst_event_new_flush_start(), gst_event_new_flush_stop(TRUE), gst_event_new_segment(&segment)}) {
    gst_harness_push_event(harness_, event);
  }
  // The harness would hoard them.
  while (GstEvent* event = gst_harness_try_pull_event(harness_)) gst_event_unref(event);
  while (GstEvent* event = gst_harness_try_pull_upstream_event(harness_)) gst_event_unref(event);
  time_ = start;
}

void Harness::restart() {
  gst_element_set_state(harness_->element, GST_STATE_NULL);
  gst_pad_set_active(harness_->srcpad, FALSE);
  gst_pad_set_active(harness_->srcpad, TRUE);
  gst_harness_play(harness_);
  gst_harness_push_event(harness_, gst_event_new_stream_start("again"));
  time_ = 0;
}

void Harness::set(const char* element, const char* property, const std::string& value) {
  g_autoptr(GstElement) found = gst_bin_get_by_name(GST_BIN(harness_->element), element);
  gst_util_set_object_arg(G_OBJECT(found), property, value.c_str());
}

std::vector<std::string> Harness::messages(GstMessageType type) {
  std::vector<std::string> texts;
  while (GstMessage* message = gst_bus_pop_filtered(bus_, type)) {
    texts.push_back(text_of(message));
    gst_message_unref(message);
  }
  return texts;
}

}  // namespace subcat::test
