// A plugin with a decoder of H.264 that outranks the rest, takes every frame, and gives none to the CPU.
#include <gst/gst.h>
#include <initializer_list>

#define PACKAGE "gpu"

using GpuDecoder = GstElement;
using GpuDecoderClass = GstElementClass;
G_DEFINE_TYPE(GpuDecoder, gpu_decoder, GST_TYPE_ELEMENT)

static void gpu_decoder_class_init(GpuDecoderClass* klass) {
  const auto add = [&](const char* name, GstPadDirection direction, const char* caps) {
    gst_element_class_add_pad_template(
        klass, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, gst_caps_from_string(caps)));
  };
  add("sink", GST_PAD_SINK, "video/x-h264");
  add("src", GST_PAD_SRC, "video/x-raw(memory:GPU)");
  gst_element_class_set_static_metadata(klass, "GPU decoder", "Codec/Decoder/Video", "For a test", "subcat");
}

static void gpu_decoder_init(GpuDecoder* self) {
  for (const char* name : {"sink", "src"})
    gst_element_add_pad(self, gst_pad_new_from_template(gst_element_get_pad_template(self, name), name));
  const auto discard = +[](GstPad*, GstObject*, GstBuffer* buffer) {
    gst_buffer_unref(buffer);
    return GST_FLOW_OK;
  };
  gst_pad_set_chain_function(GST_PAD(self->sinkpads->data), discard);
}

static gboolean register_decoder(GstPlugin* plugin) {
  return gst_element_register(plugin, "gpudec", 2 * GST_RANK_PRIMARY, gpu_decoder_get_type());
}

GST_PLUGIN_DEFINE(1, 20, gpu, "For a test", register_decoder, "1", "LGPL", PACKAGE, "subcat")
