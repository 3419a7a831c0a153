#pragma once

#include <gst/check/gstharness.h>

#include <array>
#include <opencv2/core.hpp>

#include "generated.h"
#include "gst/video_frame.h"
#include "workspace.h"

namespace subcat::test {

inline constexpr std::array kFormats = {"I420", "YV12", "NV12",  "NV21", "YUY2", "UYVY", "YVYU",
                                        "Y42B", "Y444", "GRAY8", "RGB",  "BGR",  "RGBx", "BGRx",
                                        "xRGB", "xBGR", "RGBA",  "BGRA", "ARGB", "ABGR"};

inline constexpr Box kWheel{60, 40, 64, 64};
inline cv::Mat wheel_at(float x = kWheel.x) {
  return wheel_picture({240, 160}, {x, kWheel.y, kWheel.width, kWheel.height});
}

/// A subcatdetect called "detect" that looks for the generated shapes.
inline std::string detect(const std::string& properties = "") {
  return "subcatdetect name=detect n-threads=1 model=" + shapes_model() + " " + properties;
}

inline std::string scene(const std::string& properties) {
  return "subcatscene name=scene model=" + textures_model() + " " + properties;
}

Box box_of(const Json& object);
/// The record in the buffer's SubcatMeta.
Json record_of(const gst::BufferPtr& buffer);
GstStructure* meta_of(const gst::BufferPtr& buffer);
/// How much of the pattern in `box` of `before` is left in `after`, from 0 to 1.
double likeness(const cv::Mat& before, const cv::Mat& after, const Box& box = kWheel);
/// A grid of 40-pixel wheels.
cv::Mat crowd(int columns, int rows);

/// Runs a pipeline to its end or first error, and returns its problems as lines that start "warning: " or
/// "error: ". gst-launch can miss an error that comes with the first frame, and then never ends.
std::string problems_of(const std::string& launch);

/// Feeds pictures through some elements, 10 a second.
class Harness {
 public:
  explicit Harness(const std::string& launch, bool live = false);
  ~Harness();
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  /// Fields for the caps of later frames.
  std::string caps_fields = "framerate=10/1";

  /// Announces the caps, and returns the next frame, of a grey or BGR picture, with `padding` pixels after
  /// each row.
  gst::BufferPtr frame(const cv::Mat& picture, GstVideoFormat format = GST_VIDEO_FORMAT_GRAY8,
                       int padding = 0);
  /// What comes out at once; null if nothing does.
  gst::BufferPtr push(gst::BufferPtr buffer);
  gst::BufferPtr push(const cv::Mat& grey) { return push(frame(grey)); }
  Json record(const cv::Mat& grey) { return record_of(push(grey)); }
  /// A copy of a buffer's first component.
  cv::Mat pixels(const gst::BufferPtr& buffer) const;

  /// Lets analyses in the background finish, so that the next frame carries their results.
  void drain();
  void tag_orientation(const std::string& orientation);
  void seek(GstClockTime start = 0, GstClockTime position = 0);
  void restart();
  void set(const char* element, const char* property, const std::string& value);
  /// Takes all messages off the bus, and returns the texts, structures or names of those of one type.
  std::vector<std::string> messages(GstMessageType type);
  GstBus* bus() { return bus_; }
  GstHarness* get() { return harness_; }

 private:
  GstHarness* harness_;
  GstBus* bus_;
  GstClockTime time_ = 0;
};

}  // namespace subcat::test
