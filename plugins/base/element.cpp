#include "base/element.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

namespace subcat::gst {

GstBaseTransform* Element::transform() const { return host_.transform_; }

void Element::warn(const std::string& text) {
  if (warned_.insert(text).second)
    host_.post(GST_MESSAGE_WARNING, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, text);
}

void Element::report_latency(double seconds) {
  const auto latency = static_cast<GstClockTime>(seconds * GST_SECOND);
  if (host_.latency_.exchange(latency) == latency) return;
  gst_element_post_message(GST_ELEMENT_CAST(transform()),
                           gst_message_new_latency(GST_OBJECT_CAST(transform())));
}

Element::Host::Host(GstBaseTransform* transform, const ElementClass& description)
    : transform_(transform), description_(description) {
  guint count = 0;
  g_autofree GParamSpec** all = g_object_class_list_properties(G_OBJECT_GET_CLASS(transform), &count);
  for (guint i = 0; i < count; ++i) {
    if (all[i]->owner_type != G_OBJECT_TYPE(transform)) continue;
    g_param_value_set_default(all[i], g_value_init(&values_[all[i]->name], all[i]->value_type));
  }
}

Element::Host::~Host() {
  for (auto& entry : values_) g_value_unset(&entry.second);
}

void Element::Host::post(GstMessageType type, GQuark domain, int code, const std::string& text) {
  gst_element_message_full(GST_ELEMENT_CAST(transform_), type, domain, code,
                           g_utf8_make_valid(text.c_str(), -1), nullptr, __FILE__, GST_FUNCTION, __LINE__);
}

void Element::Host::post(GstMessageType type, const std::exception& problem, bool streaming) {
  if (const auto* resource = dynamic_cast<const ResourceError*>(&problem)) {
    post(type, GST_RESOURCE_ERROR, resource->code, problem.what());
  } else if (streaming) {
    post(type, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, problem.what());
  } else {
    post(type, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, problem.what());
  }
}

void Element::Host::set_property(const GValue* value, GParamSpec* spec) {
  g_auto(GValue) other = G_VALUE_INIT;
  g_value_copy(value, g_value_init(&other, spec->value_type));
  const auto swap = [&] {
    const std::lock_guard lock(values_mutex_);
    std::swap(other, values_.at(spec->name));
  };
  // Messages are posted without the lock, as their handlers may set properties too.
  try {
    const std::lock_guard lock(configuring_);
    if (element_ && !(spec->flags & GST_PARAM_MUTABLE_PLAYING)) throw Error("it cannot change while running");
    swap();
    try {
      if (element_) element_->configure(spec->name);
    } catch (...) {
      swap();
      throw;
    }
  } catch (const std::exception& error) {
    post(GST_MESSAGE_WARNING, Error(fmt::format("\"{}\" keeps its value: {}", spec->name, error.what())),
         false);
  }
}

void Element::Host::get_property(GValue* value, const GParamSpec* spec) const {
  const std::lock_guard lock(values_mutex_);
  g_value_copy(&values_.at(spec->name), value);
}

bool Element::Host::start() {
  try {
    const std::lock_guard lock(configuring_);
    std::unique_ptr<Element> element = description_.create(*this);
    element->configure({});
    element_ = std::move(element);
    frames_ = 0;
    time_ = 0;
    latency_ = 0;
    return true;
  } catch (const std::exception& error) {
    post(GST_MESSAGE_ERROR, error, false);
    return false;
  }
}

void Element::Host::stop() {
  const std::lock_guard lock(configuring_);
  element_.reset();
}

bool Element::Host::set_caps(const GstCaps* caps) {
  const std::pair before(info_.width, info_.height);
  if (!gst_video_info_from_caps(&info_, caps)) return false;
  if (before != std::pair(info_.width, info_.height)) discontinue();
  return true;
}

Frame Element::Host::describe(GstBuffer* buffer) {
  double duration = 1.0 / 30;
  if (info_.fps_n > 0) {
    duration = static_cast<double>(info_.fps_d) / info_.fps_n;
  } else if (GST_BUFFER_DURATION_IS_VALID(buffer) && GST_BUFFER_DURATION(buffer) > 0) {
    duration = to_seconds(GST_BUFFER_DURATION(buffer));
  }
  const double before = time_;
  const double direction = transform_->segment.rate < 0 ? -1 : 1;
  time_ = GST_BUFFER_PTS_IS_VALID(buffer) ? direction * to_seconds(GST_BUFFER_PTS(buffer)) : time_ + duration;
  if (time_ < before) discontinue();
  return {buffer, info_, frames_++, time_, duration};
}

GstFlowReturn Element::Host::process(GstBuffer* buffer) {
  try {
    const Frame frame = describe(buffer);
    if (std::exchange(discontinuous_, false)) element_->discontinue();
    return element_->process(frame) ? GST_FLOW_OK : GST_BASE_TRANSFORM_FLOW_DROPPED;
  } catch (const std::exception& error) {
    post(GST_MESSAGE_ERROR, error, true);
    return GST_FLOW_ERROR;
  }
}

}  // namespace subcat::gst
