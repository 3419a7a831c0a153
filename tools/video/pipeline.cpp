#include "video/pipeline.h"

#include "subcat/error.h"

namespace subcat::tool {

void start_gstreamer() {
  g_autoptr(GError) error = nullptr;
  if (!gst_init_check(nullptr, nullptr, &error)) throw Error(error->message);
}

std::string uri_of(const Path& path) {
  // Resolved here, as GStreamer would shorten "link/.." without following the link.
  g_autofree char* uri = g_filename_to_uri(fs::canonical(path).c_str(), nullptr, nullptr);
  return uri;
}

std::string media_type_of(const GstCaps* caps) {
  return gst_caps_get_size(caps) > 0 ? gst_structure_get_name(gst_caps_get_structure(caps, 0)) : "";
}

std::string text_of(GstMessage* message) {
  g_autoptr(GError) error = nullptr;
  const auto parse =
      GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning;
  g_autofree char* details = nullptr;
  parse(message, &error, &details);
  // Only the details, at their end, give the system's cause.
  const char* cause = details && g_error_matches(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE)
                          ? g_strrstr(details, ": ")
                          : nullptr;
  return cause ? std::string("cannot be written") + cause : error->message;
}

Pipeline::Pipeline(const std::string& description, Path file) : file_(std::move(file)) {
  start_gstreamer();
  g_autoptr(GError) error = nullptr;
  pipeline_ = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!pipeline_) throw Error(file_, error->message);
}

Pipeline::~Pipeline() {
  gst_element_set_state(pipeline_, GST_STATE_NULL);
  gst_object_unref(pipeline_);
}

GstElement* Pipeline::element(const char* name) const {
  g_autoptr(GstElement) found = gst_bin_get_by_name(bin(), name);
  return found;
}

void Pipeline::play() {
  if (gst_element_set_state(pipeline_, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE) return;
  check();
  throw Error(file_, "cannot be opened");
}

MessagePtr Pipeline::next_message(GstClockTime timeout) {
  constexpr auto kWanted =
      static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_EOS);
  return MessagePtr(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline_), timeout, kWanted));
}

bool Pipeline::check(GstClockTime timeout) {
  while (const MessagePtr message = next_message(timeout)) {
    if (message->type == GST_MESSAGE_EOS) return true;
    if (message->type == GST_MESSAGE_ERROR) throw Error(file_, text_of(message.get()));
  }
  return false;
}

}  // namespace subcat::tool
