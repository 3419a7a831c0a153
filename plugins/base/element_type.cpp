// Makes a GstBaseTransform subclass of an ElementClass. GstVideoFilter is no use as the base: it maps frames
// for writing, which copies each one after a tee.
#include <deque>

#include "base/element.h"

namespace subcat::gst {
namespace {

struct Instance {
  GstBaseTransform parent;
  Element::Host* host;
};

struct Class {
  GstBaseTransformClass parent;
  const ElementClass* description;
};

Element::Host& host_of(gpointer instance) { return *static_cast<Instance*>(instance)->host; }

GstBaseTransformClass* base_class() {
  return static_cast<GstBaseTransformClass*>(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
}

gboolean sink_event(GstBaseTransform* self, GstEvent* event) {
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP || GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) {
    host_of(self).discontinue();
  }
  return base_class()->sink_event(self, event);
}

gboolean answer_query(GstBaseTransform* self, GstPadDirection direction, GstQuery* query) {
  if (!base_class()->query(self, direction, query)) return FALSE;
  if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY) {
    gboolean live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &live, &least, &most);
    const GstClockTime own = host_of(self).latency();
    gst_query_set_latency(query, live, least + own, GST_CLOCK_TIME_IS_VALID(most) ? most + own : most);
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

void init_object_class(GObjectClass* object, const ElementClass& description) {
  object->set_property = [](GObject* self, guint, const GValue* value, GParamSpec* spec) {
    host_of(self).set_property(value, spec);
  };
  object->get_property = [](GObject* self, guint, GValue* value, GParamSpec* spec) {
    host_of(self).get_property(value, spec);
  };
  object->finalize = [](GObject* self) {
    delete &host_of(self);
    G_OBJECT_CLASS(base_class())->finalize(self);
  };
  guint id = 0;
  for (GParamSpec* spec : description.properties()) g_object_class_install_property(object, ++id, spec);
}

void init_class(gpointer type_class, gpointer data) {
  const auto& description = *static_cast<const ElementClass*>(data);
  static_cast<Class*>(type_class)->description = &description;
  init_object_class(G_OBJECT_CLASS(type_class), description);

  GstElementClass* element = GST_ELEMENT_CLASS(type_class);
  gst_element_class_set_static_metadata(element, description.long_name, description.classification,
                                        description.description, "The subcat authors");
  g_autoptr(GstCaps) caps = gst_caps_from_string(kVideoCaps);
  gst_caps_set_simple(caps, "width", GST_TYPE_INT_RANGE, 1, kMaxFrameSide, "height", GST_TYPE_INT_RANGE, 1,
                      kMaxFrameSide, nullptr);
  GST_MINI_OBJECT_FLAG_SET(caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template(element,
                                     gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));

  GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(type_class);
  transform->start = [](GstBaseTransform* self) -> gboolean { return host_of(self).start(); };
  transform->stop = [](GstBaseTransform* self) -> gboolean {
    host_of(self).stop();
    return TRUE;
  };
  transform->set_caps = [](GstBaseTransform* self, GstCaps* in, GstCaps*) -> gboolean {
    return host_of(self).set_caps(in);
  };
  transform->transform_ip = [](GstBaseTransform* self, GstBuffer* buffer) {
    return host_of(self).process(buffer);
  };
  transform->sink_event = sink_event;
  transform->query = answer_query;
  transform->propose_allocation = propose_allocation;
}

void init_instance(GTypeInstance* instance, gpointer type_class) {
  auto* self = reinterpret_cast<Instance*>(instance);
  self->host = new Element::Host(&self->parent, *static_cast<Class*>(type_class)->description);
}

}  // namespace

bool register_element(GstPlugin* plugin, ElementClass description) {
  static std::deque<ElementClass> descriptions;  // Types are never unregistered.
  const ElementClass& kept = descriptions.emplace_back(std::move(description));
  const GTypeInfo info{.class_size = sizeof(Class),
                       .class_init = init_class,
                       .class_data = &kept,
                       .instance_size = sizeof(Instance),
                       .instance_init = init_instance};
  const GType type = g_type_register_static(GST_TYPE_BASE_TRANSFORM, kept.type_name, &info, GTypeFlags{});
  return gst_element_register(plugin, kept.name, GST_RANK_NONE, type);
}

}  // namespace subcat::gst
