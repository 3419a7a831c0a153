// Reads results from an appsink's buffers and from the bus: appsink_app VIDEO [MODEL]
//
//   c++ appsink_app.cpp $(pkg-config --cflags --libs gstreamer-app-1.0 gstreamer-video-1.0)
#include <gst/app/gstappsink.h>
#include <gst/video/video.h>

#include <string>

namespace {

GstFlowReturn on_sample(GstAppSink* sink, gpointer /*data*/) {
  g_autoptr(GstSample) sample = gst_app_sink_pull_sample(sink);
  GstBuffer* buffer = gst_sample_get_buffer(sample);
  const GstStructure* details =
      gst_custom_meta_get_structure(gst_buffer_get_custom_meta(buffer, "SubcatMeta"));
  for (int id = 0; const auto* roi = gst_buffer_get_video_region_of_interest_meta_id(buffer, id); ++id) {
    const GValue* fields = gst_structure_get_value(details, ("object-" + std::to_string(id)).c_str());
    double confidence = 0;
    gst_structure_get_double(gst_value_get_structure(fields), "confidence", &confidence);
    g_print("buffer: %s %.2f at %u,%u %ux%u\n", g_quark_to_string(roi->roi_type), confidence, roi->x, roi->y,
            roi->w, roi->h);
  }
  return GST_FLOW_OK;
}

int watch(GstBus* bus) {
  for (;;) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop(bus, GST_CLOCK_TIME_NONE);
    if (message->type == GST_MESSAGE_EOS) return 0;
    if (message->type == GST_MESSAGE_ERROR) {
      g_autoptr(GError) error = nullptr;
      gst_message_parse_error(message, &error, nullptr);
      g_printerr("%s\n", error->message);
      return 1;
    }
    if (gst_message_has_name(message, "subcat-objects")) {
      const GValue* objects = gst_structure_get_value(gst_message_get_structure(message), "objects");
      g_print("bus: a frame has %u objects\n", gst_value_array_get_size(objects));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstElement) pipeline = gst_parse_launch(
      "filesrc name=file ! decodebin ! videoconvert ! subcatdetect name=detect ! appsink name=sink "
      "sync=false",
      &error);
  if (error || argc < 2) {
    g_printerr("%s\n", error ? error->message : "usage: appsink_app VIDEO [MODEL]");
    return 2;
  }
  gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "file::location", argv[1], "detect::model",
                      argc > 2 ? argv[2] : "person", nullptr);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  GstAppSinkCallbacks callbacks{};
  callbacks.new_sample = on_sample;
  gst_app_sink_set_callbacks(GST_APP_SINK(sink), &callbacks, nullptr, nullptr);

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  const int status = watch(GST_ELEMENT_BUS(pipeline));
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return status;
}
