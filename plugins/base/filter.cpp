// GstVideoFilter is no use as the base: it maps frames for writing, which copies each one after a tee.
#include "base/filter.h"

#include <atomic>
#include <set>
#include <utility>

#include "base/neighbours.h"
#include "gst/orientation.h"

namespace subcat::gst {
namespace {

// Only the streaming thread uses this.
struct Stream {
  GstVideoInfo info{};
  GstVideoOrientationMethod orientation = GST_VIDEO_ORIENTATION_IDENTITY;
  Mapping picture;
  Timeline timeline;
  int64_t frames = 0;
  bool interrupted = false;
  std::set<std::string> warned;
};

}  // namespace
}  // namespace subcat::gst

struct GstSubcatFilterPrivate {
  subcat::gst::Stream stream;
  std::atomic<GstClockTime> latency = 0;
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GstSubcatFilter, gst_subcat_filter, GST_TYPE_BASE_TRANSFORM)

namespace subcat::gst {
namespace {

GstSubcatFilterPrivate& private_of(gpointer self) {
  return *static_cast<GstSubcatFilterPrivate*>(
      gst_subcat_filter_get_instance_private(GST_SUBCAT_FILTER(self)));
}

GstBaseTransformClass* base_class() { return GST_BASE_TRANSFORM_CLASS(gst_subcat_filter_parent_class); }

gboolean start(GstBaseTransform* self) try {
  private_of(self).stream = {};
  private_of(self).latency = 0;
  GST_SUBCAT_FILTER_GET_CLASS(self)->start(GST_SUBCAT_FILTER(self));
  return TRUE;
} catch (const std::exception& error) {
  post_problem(self, GST_MESSAGE_ERROR, error, false);
  return FALSE;
}

GstFlowReturn transform_ip(GstBaseTransform* self, GstBuffer* buffer) try {
  Stream& stream = private_of(self).stream;
  const GstVideoInfo& info = stream.info;
  const bool turned = stream.orientation != GST_VIDEO_ORIENTATION_IDENTITY && is_turned_upstream(self);
  const Mapping picture = Mapping::of(info.width, info.height, static_cast<double>(info.par_n) / info.par_d,
                                      turned ? GST_VIDEO_ORIENTATION_IDENTITY : stream.orientation);
  const Moment moment = stream.timeline.advance(buffer, self->segment, info);
  const bool reshaped = std::exchange(stream.picture, picture) != picture;
  const bool discontinuous = std::exchange(stream.interrupted, false) || reshaped || moment.jumped;
  const Frame frame{moment, self, buffer, info, picture, stream.frames++, discontinuous};
  const bool passes = GST_SUBCAT_FILTER_GET_CLASS(self)->process(GST_SUBCAT_FILTER(self), frame);
  return passes ? GST_FLOW_OK : GST_BASE_TRANSFORM_FLOW_DROPPED;
} catch (const std::exception& error) {
  post_problem(self, GST_MESSAGE_ERROR, error, true);
  return GST_FLOW_ERROR;
}

gboolean sink_event(GstBaseTransform* self, GstEvent* event) {
  Stream& stream = private_of(self).stream;
  if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
    stream.orientation = GST_VIDEO_ORIENTATION_IDENTITY;
  } else if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP) {
    stream.interrupted = true;
  } else if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) {
    const GstSegment* segment = nullptr;
    gst_event_parse_segment(event, &segment);
    // The base class keeps the position up to date, so that differs even if the segment is only sent again.
    GstSegment present = self->segment;
    present.position = segment->position;
    stream.interrupted |= !gst_segment_is_equal(segment, &present);
  } else if (const auto orientation = orientation_in(event)) {
    stream.orientation = *orientation;
  }
  return base_class()->sink_event(self, event);
}

gboolean answer_query(GstBaseTransform* self, GstPadDirection direction, GstQuery* query) {
  const GstSubcatFilterClass* own = GST_SUBCAT_FILTER_GET_CLASS(self);
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE(query) == GST_QUERY_DRAIN)
    own->drain(GST_SUBCAT_FILTER(self));
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM &&
      own->answer(GST_SUBCAT_FILTER(self), gst_query_get_structure(query))) {
    return say_yes(query);
  }
  if (!base_class()->query(self, direction, query)) return FALSE;
  if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY) {
    gboolean live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &live, &least, &most);
    const GstClockTime added = private_of(self).latency;
    gst_query_set_latency(query, live, least + added, GST_CLOCK_TIME_IS_VALID(most) ? most + added : most);
  }
  return TRUE;
}

// Boxes refer to the pixels that are seen, so upstream has to crop them for real.
gboolean propose_allocation(GstBaseTransform* self, GstQuery* decided, GstQuery* query) {
  if (!base_class()->propose_allocation(self, decided, query)) return FALSE;
  for (guint index = 0; gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, &index);) {
    gst_query_remove_nth_allocation_meta(query, index);
  }
  return TRUE;
}

}  // namespace

void post_problem(gpointer element, GstMessageType type, const std::exception& problem, bool streaming) {
  const auto* resource = dynamic_cast<const ResourceError*>(&problem);
  const int code = resource ? resource->code : GST_RESOURCE_ERROR_SETTINGS;
  const bool of_stream = streaming && !resource;
  gst_element_message_full(GST_ELEMENT(element), type, of_stream ? GST_STREAM_ERROR : GST_RESOURCE_ERROR,
                           of_stream ? GST_STREAM_ERROR_FAILED : code, g_utf8_make_valid(problem.what(), -1),
                           nullptr, __FILE__, GST_FUNCTION, __LINE__);
}

void Frame::warn(const std::string& text) const {
  if (private_of(element).stream.warned.insert(text).second)
    post_problem(element, GST_MESSAGE_WARNING, Error(text), true);
}

void Frame::report_latency(double seconds) const {
  const auto latency = static_cast<GstClockTime>(seconds * GST_SECOND);
  if (private_of(element).latency.exchange(latency) != latency)
    gst_element_post_message(GST_ELEMENT(element), gst_message_new_latency(GST_OBJECT(element)));
}

}  // namespace subcat::gst

static void gst_subcat_filter_init(GstSubcatFilter* self) {
  std::construct_at(&subcat::gst::private_of(self));
}

static void gst_subcat_filter_class_init(GstSubcatFilterClass* klass) {
  using namespace subcat::gst;
  G_OBJECT_CLASS(klass)->finalize = [](GObject* self) {
    std::destroy_at(&private_of(self));
    G_OBJECT_CLASS(base_class())->finalize(self);
  };

  g_autoptr(GstCaps) caps = gst_caps_from_string(kVideoCaps);
  gst_caps_set_simple(caps, "width", GST_TYPE_INT_RANGE, 1, subcat::kMaxFrameSide, "height",
                      GST_TYPE_INT_RANGE, 1, subcat::kMaxFrameSide, nullptr);
  GST_MINI_OBJECT_FLAG_SET(caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  for (const auto& [name, direction] : {std::pair("sink", GST_PAD_SINK), {"src", GST_PAD_SRC}}) {
    gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                       gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
  }

  GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(klass);
  transform->start = start;
  transform->set_caps = [](GstBaseTransform* self, GstCaps* in, GstCaps* /*out*/) {
    return gst_video_info_from_caps(&private_of(self).stream.info, in);
  };
  transform->transform_ip = transform_ip;
  transform->sink_event = sink_event;
  transform->query = answer_query;
  transform->propose_allocation = propose_allocation;
}
