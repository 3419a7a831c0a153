#include "harness.h"

#include "train/data/image_file.h"

namespace subcat::test {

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

gst::BufferPtr Harness::frame(const cv::Mat& grey, GstVideoFormat format, int padding) {
  GstVideoInfo info;
  gst_video_info_set_format(&info, format, grey.cols, grey.rows);
  info.fps_n = 10;
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
  g_autoptr(GstCaps) before = gst_pad_get_current_caps(harness_->srcpad);
  if (!before || !gst_caps_is_equal(before, caps)) gst_harness_set_src_caps(harness_, gst_caps_ref(caps));

  GstVideoAlignment alignment{.padding_right = static_cast<guint>(padding)};
  gst_video_info_align(&info, &alignment);
  gst::BufferPtr buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  gst_buffer_memset(buffer.get(), 0, 128, info.size);
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, format, grey.cols, grey.rows,
                                 info.finfo->n_planes, info.offset, info.stride);
  gst::MappedFrame mapped(buffer.get(), info, GST_MAP_WRITE);
  for (int c = 0; c < (GST_VIDEO_INFO_IS_RGB(&info) ? 3 : 1); ++c) {
    for (ptrdiff_t y = 0; y < grey.rows; ++y) {
      guint8* row = GST_VIDEO_FRAME_COMP_DATA(mapped.get(), c) + y * info.stride[0];
      const uint8_t* source = grey.ptr(static_cast<int>(y));
      for (ptrdiff_t x = 0; x < grey.cols; ++x) row[x * GST_VIDEO_INFO_COMP_PSTRIDE(&info, c)] = source[x];
    }
  }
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
  return train::as_mat(luma(gst::MappedFrame(buffer.get(), info, GST_MAP_READ).view(), scratch)).clone();
}

void Harness::seek() {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  for (GstEvent* event :
       {gst_event_new_flush_start(), gst_event_new_flush_stop(TRUE), gst_event_new_segment(&segment)}) {
    gst_harness_push_event(harness_, event);
  }
  // The harness would hoard them.
  while (GstEvent* event = gst_harness_try_pull_event(harness_)) gst_event_unref(event);
  while (GstEvent* event = gst_harness_try_pull_upstream_event(harness_)) gst_event_unref(event);
  time_ = 0;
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
    g_autoptr(GError) error = nullptr;
    if (type == GST_MESSAGE_ERROR) gst_message_parse_error(message, &error, nullptr);
    if (type == GST_MESSAGE_WARNING) gst_message_parse_warning(message, &error, nullptr);
    g_autofree char* text =
        error ? g_strdup(error->message) : gst_structure_to_string(gst_message_get_structure(message));
    texts.emplace_back(text);
    gst_message_unref(message);
  }
  return texts;
}

}  // namespace subcat::test
