#include "video/camera_pipeline.h"

#include <fmt/core.h>

#include "video/streams.h"
#include "video/webcam.h"

namespace subcat::tool {
namespace {

// decodebin's answers to "autoplug-select", which no header declares.
enum class Autoplug { kTry, kExpose, kSkip };

gboolean is_worth_decoding(GstElement* /*decoder*/, GstPad* /*pad*/, GstCaps* caps, void* /*data*/) {
  if (!gst_caps_is_fixed(caps)) return TRUE;
  const std::string type = media_type_of(caps);
  if (type != "application/x-rtp") return !type.starts_with("audio/");
  return g_strcmp0(gst_structure_get_string(gst_caps_get_structure(caps, 0), "media"), "video") == 0;
}

// Some hardware decoders outrank the rest, but keep their frames where the CPU cannot read them.
Autoplug select_decoder(GstElement* /*decoder*/, GstPad* /*pad*/, GstCaps* /*caps*/,
                        GstElementFactory* factory, void* /*data*/) {
  g_autoptr(GstCaps) in_system_memory = gst_caps_new_empty_simple("video/x-raw");
  const bool unreadable = gst_element_factory_list_is_type(factory, GST_ELEMENT_FACTORY_TYPE_DECODER) &&
                          !gst_element_factory_can_src_any_caps(factory, in_system_memory);
  return unreadable ? Autoplug::kSkip : Autoplug::kTry;
}

void set_if_present(GstElement* element, const char* name, const char* value) {
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(element), name))
    gst_util_set_object_arg(G_OBJECT(element), name, value);
}

// decodebin would hold back the frames of MJPEG over HTTP while it waits for further streams.
void expect_one_stream(GstBin* /*pipeline*/, GstBin* /*parent*/, GstElement* element, void* /*data*/) {
  set_if_present(element, "single-stream", "true");
}

// Sound needs a sink too: if it came before the first frame and had none, the source would stop.
void link_live_video(GstElement* decoder, GstPad* pad, GstElement* video) {
  if (gst_pad_link(pad, GST_PAD(video->sinkpads->data)) == GST_PAD_LINK_OK) return;
  GstElement* sink = gst_element_factory_make_full("fakesink", "async", FALSE, nullptr);
  gst_bin_add(GST_BIN(GST_ELEMENT_PARENT(decoder)), sink);
  gst_element_sync_state_with_parent(sink);
  gst_pad_link(pad, GST_PAD(sink->sinkpads->data));
}

bool is_webcam(const Input& input) { return !input.address || input.address->scheme == "v4l2"; }

bool has_code(GstMessage* message, GstResourceError code) {
  g_autoptr(GError) error = nullptr;
  gst_message_parse_error(message, &error, nullptr);
  return g_error_matches(error, GST_RESOURCE_ERROR, code) != FALSE;
}

}  // namespace

CameraPipeline::CameraPipeline(const Input& input, bool over_udp)
    : input_(input),
      over_udp_(over_udp),
      pipeline_(fmt::format("{} name=decoder  {} ! appsink name=frames sync=false async=false max-buffers=2",
                            is_webcam(input) ? "v4l2src name=webcam ! capsfilter name=mode ! decodebin"
                                             : "uridecodebin",
                            upright_frames()),
                input.path) {
  GstElement* decoder = pipeline_.element("decoder");
  if (is_webcam(input)) {
    set_up_webcam();
  } else {
    g_object_set(decoder, "uri", input.address->uri().c_str(), nullptr);
    const auto on_source =
        +[](GstElement*, GstElement* source, CameraPipeline* self) { self->set_up_source(source); };
    g_signal_connect(decoder, "source-setup", G_CALLBACK(on_source), this);
  }
  g_signal_connect(decoder, "autoplug-continue", G_CALLBACK(is_worth_decoding), nullptr);
  g_signal_connect(decoder, "autoplug-select", G_CALLBACK(select_decoder), nullptr);
  g_signal_connect(decoder, "deep-element-added", G_CALLBACK(expect_one_stream), nullptr);
  g_signal_connect(decoder, "pad-added", G_CALLBACK(link_live_video), pipeline_.element("video"));
  gst_element_set_state(GST_ELEMENT(pipeline_.bin()), GST_STATE_PLAYING);
}

void CameraPipeline::set_up_webcam() {
  GstElement* webcam = pipeline_.element("webcam");
  g_object_set(webcam, "device", input_.address ? input_.address->path().c_str() : input_.path.c_str(),
               nullptr);
  if (gst_element_set_state(webcam, GST_STATE_READY) == GST_STATE_CHANGE_FAILURE) return;
  const CapsPtr offered(gst_pad_query_caps(GST_BASE_SRC_PAD(webcam), nullptr));
  if (const CapsPtr mode = choose_mode(offered.get(), input_.mode))
    g_object_set(pipeline_.element("mode"), "caps", mode.get(), nullptr);
}

void CameraPipeline::set_up_source(GstElement* source) {
  const std::string& scheme = input_.address->scheme;
  if (g_signal_lookup("accept-certificate", G_OBJECT_TYPE(source)) != 0 && scheme.starts_with("rtsp")) {
    const auto on_certificate = +[](GstElement*, GTlsConnection* connection, GTlsCertificate* certificate,
                                    GTlsCertificateFlags, CameraPipeline* self) -> gboolean {
      self->distrusted_ = !self->trusts(connection, certificate);
      return !self->distrusted_;
    };
    g_signal_connect(source, "accept-certificate", G_CALLBACK(on_certificate), this);
  } else if (!input_.ca_file.empty() &&
             g_object_class_find_property(G_OBJECT_GET_CLASS(source), "tls-database")) {
    g_autoptr(GTlsDatabase) own = g_tls_file_database_new(fs::absolute(input_.ca_file).c_str(), nullptr);
    g_object_set(source, "tls-database", own, nullptr);
  }
  if (!scheme.starts_with("rtsp")) return set_if_present(source, "retries", "0");
  set_if_present(source, "latency", "100");
  set_if_present(source, "tcp-timeout", "4000000");
  // UDP loses packets, stays silent when the camera goes, and is outside the encryption of rtsps.
  if (scheme == "rtsp" || scheme == "rtsps") set_if_present(source, "protocols", over_udp_ ? "udp" : "tcp");
}

// For a certificate that the system does not trust. A camera's own seldom names its address, so one that is
// in the file itself needs no more.
bool CameraPipeline::trusts(GTlsConnection* connection, GTlsCertificate* certificate) const {
  if (input_.ca_file.empty()) return false;
  GList* known = g_tls_certificate_list_new_from_file(input_.ca_file.c_str(), nullptr);
  GSocketConnectable* identity =
      g_tls_client_connection_get_server_identity(G_TLS_CLIENT_CONNECTION(connection));
  bool trusted = false;
  for (const GList* entry = known; entry; entry = entry->next) {
    GTlsCertificate* own = G_TLS_CERTIFICATE(entry->data);
    trusted |= g_tls_certificate_is_same(certificate, own) ||
               g_tls_certificate_verify(certificate, identity, own) == 0;
  }
  g_list_free_full(known, g_object_unref);
  return trusted;
}

std::string CameraPipeline::cause_of(GstMessage* error) const {
  if (distrusted_) {
    return input_.ca_file.empty()
               ? "its certificate is not trusted; give the camera's own with --ca FILE"
               : "its certificate is neither in the file of --ca, nor issued by one there for this host";
  }
  if (has_code(error, GST_RESOURCE_ERROR_NOT_AUTHORIZED)) return "the user or the password was refused";
  if (has_code(error, GST_RESOURCE_ERROR_OPEN_READ_WRITE))
    return "it cannot be opened, so check its address and that it is on";
  std::string text = text_of(error);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

bool CameraPipeline::may_need_udp(GstMessage* error) const {
  return !over_udp_ && input_.address && input_.address->scheme == "rtsp" &&
         !has_code(error, GST_RESOURCE_ERROR_OPEN_READ_WRITE) &&
         !has_code(error, GST_RESOURCE_ERROR_NOT_AUTHORIZED) &&
         !has_code(error, GST_RESOURCE_ERROR_NOT_FOUND);
}

void require_certificates(const Path& ca_file) {
  g_autoptr(GError) error = nullptr;
  GList* certificates = g_tls_certificate_list_new_from_file(ca_file.c_str(), &error);
  if (!certificates) throw Error(ca_file, error ? error->message : "holds no certificate in the PEM format");
  g_list_free_full(certificates, g_object_unref);
}

}  // namespace subcat::tool
