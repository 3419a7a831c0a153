// gst-launch-1.0 -q filesrc location=in.avi ! decodebin ! subcatdetect ! subcatjson ! fakesink
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/element.h"
#include "meta/foreign.h"
#include "subcat/outputs.h"

namespace subcat::gst {
namespace {

struct JsonSettings {
  std::string location;
  bool append = false;
};

// Each line goes out in one unbuffered write, so a killed process leaves whole lines.
class JsonWriter {
 public:
  explicit JsonWriter(const JsonSettings& settings)
      : location_(settings.location),
        append_(!location_.empty() && (settings.append || holds_camera_history(location_))) {
    if (location_.empty()) return;
    try {
      require_replaceable(location_, OutputKind::kRecords);
    } catch (const Error& error) {
      throw ResourceError(GST_RESOURCE_ERROR_OPEN_WRITE, error.what());
    }
    file_ = open(location_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (append_ ? O_APPEND : 0), 0666);
    if (file_ < 0) throw failure(GST_RESOURCE_ERROR_OPEN_WRITE, errno);
  }

  ~JsonWriter() {
    if (!location_.empty()) close(file_);
  }

  bool process(const Frame& frame, const JsonSettings& /*settings*/) {
    foreign_.adopt(frame);
    if (const std::string loss = explain_loss(frame); !loss.empty()) frame.warn(loss);
    const std::string line = to_json(summarize(frame).record) + '\n';
    // What the file held stays until there is something to put in its place.
    if (append_) whole_lines_ = std::max<off_t>(lseek(file_, 0, SEEK_END), 0);
    if (!append_ && whole_lines_ == 0 && !cut_to_whole_lines())
      throw failure(GST_RESOURCE_ERROR_WRITE, errno);
    for (std::string_view rest = line; !rest.empty();) {
      const ssize_t written = write(file_, rest.data(), rest.size());
      if (written < 0 && errno == EINTR) continue;
      if (written < 0) {
        const int cause = errno;
        cut_to_whole_lines();
        throw failure(cause == ENOSPC ? GST_RESOURCE_ERROR_NO_SPACE_LEFT : GST_RESOURCE_ERROR_WRITE, cause);
      }
      rest.remove_prefix(written);
    }
    whole_lines_ += std::ssize(line);
    return true;
  }

 private:
  // Pipes and devices have no length to cut.
  bool cut_to_whole_lines() {
    return location_.empty() || ftruncate(file_, whole_lines_) == 0 || errno == EINVAL;
  }

  ResourceError failure(GstResourceError code, int cause) const {
    return {code, fmt::format("{}: cannot be written: {}", location_.empty() ? "standard output" : location_,
                              g_strerror(cause))};
  }

  std::string location_;
  bool append_;
  ForeignBoxes foreign_;
  int file_ = STDOUT_FILENO;
  off_t whole_lines_ = 0;  // In bytes.
};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatJson, gst_subcat_json, GST, SUBCAT_JSON, GstSubcatFilter)
struct _GstSubcatJson {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::JsonSettings, subcat::gst::JsonWriter> element;
};
G_DEFINE_TYPE(GstSubcatJson, gst_subcat_json, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcatjson, "subcatjson", GST_RANK_NONE, gst_subcat_json_get_type())

static void gst_subcat_json_init(GstSubcatJson* self) { std::construct_at(&self->element); }

static void gst_subcat_json_class_init(GstSubcatJsonClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatJson> type(
      klass, "JSON Lines writer", "Filter/Analyzer/Video",
      "Passes video through and writes each frame's objects, scene and counts as one line of JSON");
  type.add("location", &JsonSettings::location,
           "The file to write (empty = standard output; use gst-launch-1.0 -q)", /*while_playing=*/false);
  type.add("append", &JsonSettings::append, "Add to the file, in place of replacing it",
           /*while_playing=*/false);
}
