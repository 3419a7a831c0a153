// gst-launch-1.0 -q filesrc location=in.avi ! decodebin ! subcatdetect ! subcatjson ! fakesink
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "elements.h"
#include "meta/results.h"

namespace subcat::gst {
namespace {

constexpr StringProperty kLocation{
    "location", "The file to write (empty = standard output; use gst-launch-1.0 -q)", nullptr, kMutableReady};

// Each line goes out in one unbuffered write, so a killed process leaves whole lines.
class Json : public Element {
 public:
  explicit Json(Host& host) : Element(host), location_(get(kLocation)) {
    if (location_.empty()) return;
    file_ = open(location_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file_ < 0) throw failure(GST_RESOURCE_ERROR_OPEN_WRITE, errno);
  }

  ~Json() override {
    if (!location_.empty()) close(file_);
  }

  bool process(const Frame& frame) override {
    const Summary summary = summarize(frame);
    if (summary.boxes_lost) warn(kLostBoxes);
    const std::string line = to_json(summary.record) + '\n';
    for (std::string_view rest = line; !rest.empty();) {
      const ssize_t written = write(file_, rest.data(), rest.size());
      if (written < 0 && errno == EINTR) continue;
      if (written < 0) {
        const int cause = errno;
        if (!location_.empty()) std::ignore = ftruncate(file_, whole_lines_);
        throw failure(cause == ENOSPC ? GST_RESOURCE_ERROR_NO_SPACE_LEFT : GST_RESOURCE_ERROR_WRITE, cause);
      }
      rest.remove_prefix(written);
    }
    whole_lines_ += std::ssize(line);
    return true;
  }

 private:
  ResourceError failure(GstResourceError code, int cause) const {
    return {code, fmt::format("{}: cannot be written: {}", location_.empty() ? "standard output" : location_,
                              g_strerror(cause))};
  }

  std::string location_;
  int file_ = STDOUT_FILENO;
  off_t whole_lines_ = 0;  // In bytes.
};

}  // namespace

ElementClass json_class() {
  return {"subcatjson",
          "GstSubcatJson",
          "JSON Lines writer",
          "Filter/Analyzer/Video",
          "Passes video through and writes each frame's objects, scene and counts as one line of JSON",
          specs(kLocation),
          create<Json>};
}

}  // namespace subcat::gst
