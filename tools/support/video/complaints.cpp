#include "support/video/complaints.h"

#include <array>
#include <string_view>

#include "support/video/pipeline.h"

namespace subcat::tool {
namespace {

struct Complaint {
  const char* category;
  GstDebugLevel level;
  std::string_view start;
};

// The last is the ASF demuxer's.
constexpr std::array kComplaints = {
    Complaint{"libav", GST_LEVEL_ERROR, ""}, Complaint{"videodecoder", GST_LEVEL_WARNING, "error: "},
    Complaint{"matroskademux", GST_LEVEL_WARNING, "parse error"},
    Complaint{"default", GST_LEVEL_WARNING, "Previous fragment does not match"}};

void enable_complaints() {
  start_gstreamer();
  if (!g_getenv("GST_DEBUG")) gst_debug_remove_log_function(gst_debug_log_default);
  gst_debug_set_active(TRUE);
  for (const Complaint& complaint : kComplaints) {
    if (gst_debug_get_default_threshold() < complaint.level)
      gst_debug_set_threshold_for_name(complaint.category, complaint.level);
  }
}

}  // namespace

Complaints::Complaints() {
  static std::once_flag once;
  std::call_once(once, enable_complaints);
  gst_debug_add_log_function(on_log, this, nullptr);
}

Complaints::~Complaints() { gst_debug_remove_log_function_by_data(this); }

std::string Complaints::first() const {
  const std::lock_guard lock(mutex_);
  return first_;
}

void Complaints::on_log(GstDebugCategory* category, GstDebugLevel level, const char* /*file*/,
                        const char* /*function*/, int /*line*/, GObject* /*object*/, GstDebugMessage* message,
                        void* self) {
  for (const Complaint& complaint : kComplaints) {
    if (level != complaint.level || std::string_view(category->name) != complaint.category) continue;
    const std::string_view text = gst_debug_message_get(message);
    auto& complaints = *static_cast<Complaints*>(self);
    const std::lock_guard lock(complaints.mutex_);
    if (complaints.first_.empty() && text.starts_with(complaint.start)) complaints.first_ = text;
  }
}

}  // namespace subcat::tool
