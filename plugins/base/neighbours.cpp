#include "base/neighbours.h"

#include <algorithm>
#include <set>

#include "gst/orientation.h"

namespace subcat::gst {
namespace {

using PadPtr = std::unique_ptr<GstPad, Unref>;
constexpr const char* kRedactionQuestion = "subcat-redaction";

PadPtr share(GstPad* pad) { return PadPtr(GST_PAD(gst_object_ref(pad))); }

std::vector<PadPtr> inputs_of(GstPad* out) {
  std::vector<PadPtr> pads;
  g_autoptr(GstIterator) links = gst_pad_iterate_internal_links(out);
  const auto collect = [](const GValue* pad, gpointer list) {
    static_cast<decltype(pads)*>(list)->push_back(share(GST_PAD(g_value_get_object(pad))));
  };
  while (links && gst_iterator_foreach(links, collect, &pads) == GST_ITERATOR_RESYNC)
    gst_iterator_resync(links);
  return pads;
}

bool carries_raw_video(GstPad* pad) {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  return caps && gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
}

// Farthest first. Ghost pads link to their targets as an element's pads do to each other.
std::vector<Hop> hops_to(GstPad* pad, std::set<GstPad*>& seen) {
  std::vector<Hop> best;
  const PadPtr out(gst_pad_get_peer(pad));
  if (!out || !seen.insert(out.get()).second || !carries_raw_video(out.get())) return best;
  const auto detectors = [](const std::vector<Hop>& hops) {
    return std::ranges::count_if(hops, &Hop::is_detector);
  };
  for (PadPtr& in : inputs_of(out.get())) {
    std::vector<Hop> hops = hops_to(in.get(), seen);
    if (GstElement* element = GST_IS_PROXY_PAD(out.get()) ? nullptr : gst_pad_get_parent_element(out.get()))
      hops.push_back({std::unique_ptr<GstElement, Unref>(element), std::move(in), share(out.get())});
    if (best.empty() || detectors(hops) > detectors(best)) best = std::move(hops);
  }
  return best;
}

bool obeys_tag(const Hop& hop) {
  if (!GST_IS_VIDEO_DIRECTION(hop.element.get())) return false;
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
  g_object_get(hop.element.get(), "video-direction", &direction, nullptr);
  for (guint i = 0;; ++i) {
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(hop.in.get(), GST_EVENT_TAG, i);
    if (!event) return false;
    const auto tagged = orientation_in(event);
    if (tagged && (direction == GST_VIDEO_ORIENTATION_AUTO || direction == *tagged)) return true;
  }
}

}  // namespace

std::string_view Hop::factory() const {
  GstElementFactory* maker = gst_element_get_factory(element.get());
  return maker ? GST_OBJECT_NAME(maker) : "";
}

bool Hop::has_property(const char* name) const {
  return g_object_class_find_property(G_OBJECT_GET_CLASS(element.get()), name) != nullptr;
}

std::vector<Hop> hops_upstream(GstBaseTransform* element) {
  std::set<GstPad*> seen;
  std::vector<Hop> hops = hops_to(element->sinkpad, seen);
  std::reverse(hops.begin(), hops.end());
  return hops;
}

bool Hop::is_mover() const {
  static const std::set<std::string_view> movers = {"aspectratiocrop", "compositor", "rotate",    "videobox",
                                                    "videocrop",       "videoflip",  "videomixer"};
  return movers.contains(factory());
}

bool Hop::moves_pixels() const {
  return is_mover() && !(GST_IS_BASE_TRANSFORM(element.get()) &&
                         gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(element.get())));
}

OtherDetectors other_detectors(GstBaseTransform* element, const std::vector<Hop>& hops) {
  OtherDetectors others;
  const auto consider = [&](GstElement* other, size_t place) {
    GstElementFactory* factory = other ? gst_element_get_factory(other) : nullptr;
    const std::string_view name = factory ? GST_OBJECT_NAME(factory) : "appsrc";
    const std::string_view kind =
        factory ? gst_element_factory_get_metadata(factory, GST_ELEMENT_METADATA_KLASS) : "";
    const auto plain = {"Source", "Decoder", "Converter", "Generic", "Demuxer", "Parser"};
    const bool of_app = name == "appsrc" || name == "identity";
    others.by_app |= of_app;
    if (of_app || (!name.starts_with("subcat") && std::ranges::none_of(plain, [&](const char* word) {
          return kind.find(word) != std::string_view::npos;
        })))
      others.places.push_back(place);
  };
  for (size_t i = 0; i < hops.size(); ++i) {
    if (!hops[i].is_mover()) consider(hops[i].element.get(), i);
  }
  const PadPtr first(gst_pad_get_peer(hops.empty() ? element->sinkpad : hops.back().in.get()));
  const std::unique_ptr<GstElement, Unref> source(
      first && !GST_IS_PROXY_PAD(first.get()) ? gst_pad_get_parent_element(first.get()) : nullptr);
  consider(source.get(), hops.size());
  return others;
}

bool may_have_other_detector(GstBaseTransform* element) {
  return !other_detectors(element, hops_upstream(element)).places.empty();
}

bool is_turned_upstream(GstBaseTransform* element) {
  return std::ranges::any_of(hops_upstream(element), obeys_tag);
}

bool ask_downstream(GstBaseTransform* element, GstStructure* question) {
  g_autoptr(GstQuery) query = gst_query_new_custom(GST_QUERY_CUSTOM, question);
  return gst_pad_peer_query(element->srcpad, query) &&
         gst_structure_has_field(gst_query_get_structure(query), "yes");
}

gboolean say_yes(GstQuery* query) {
  gst_structure_set(gst_query_writable_structure(query), "yes", G_TYPE_BOOLEAN, TRUE, nullptr);
  return TRUE;
}

GstStructure* redaction_question(const std::vector<std::string>& labels) {
  std::vector<const char*> texts(labels.size() + 1);
  std::ranges::transform(labels, texts.begin(), [](const std::string& label) { return label.c_str(); });
  return gst_structure_new(kRedactionQuestion, "labels", G_TYPE_STRV, texts.data(), nullptr);
}

std::vector<std::string> labels_to_redact(const GstStructure* question) {
  g_auto(GStrv) labels = nullptr;
  if (!gst_structure_has_name(question, kRedactionQuestion) ||
      !gst_structure_get(question, "labels", G_TYPE_STRV, &labels, nullptr)) {
    return {};
  }
  return {labels, labels + g_strv_length(labels)};
}

}  // namespace subcat::gst
