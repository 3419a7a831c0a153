// What a command does with the frames of a job.
#pragma once

#include <functional>
#include <memory>

#include "gst/video_frame.h"
#include "output/log.h"
#include "output/output_guard.h"
#include "picture/color_management.h"
#include "picture/image_file.h"
#include "subcat/record.h"
#include "video/input.h"

namespace subcat::tool {

/// A frame as a player shows it.
struct JobFrame {
  FrameView view;
  double time = 0;    ///< In seconds. Unlike `record.pts`, it is always known and always advances.
  Record record;      ///< All but the results is filled in.
  int reduction = 1;  ///< By which `view` is smaller than the record says.
  bool is_picture = false;
  std::optional<double> clock;  ///< From a camera: seconds since 1970.
  Path name;                    ///< The input's file name, without folders or a query.
  Path file;                    ///< Of a picture that is all that its file holds.
  train::ColorSpace color;

  /// Whether it does not follow the frame before.
  bool is_first() const { return record.frame == 0 || is_picture; }
  /// In BGR and sRGB, at the record's size.
  cv::Mat picture() const {
    return train::to_srgb(train::bgr_of(view, {record.width, record.height}), color);
  }
};

class Task {
 public:
  virtual ~Task() = default;

  /// Names the models that it has read, before the job's inputs; and after those, its own outputs.
  virtual void name_inputs(OutputGuard& guard) const = 0;
  virtual void name_outputs(OutputGuard& /*guard*/) const {}
  /// If not, pictures are decoded to grey.
  virtual bool needs_color() const = 0;
  /// By what factor a picture of this height may be reduced for it. Called on any thread.
  virtual int reduction_for(int /*height*/) const { return 1; }
  /// Seconds of video that are analysed before a frame is painted.
  virtual double lookahead() const { return 0; }

  /// Before each input.
  virtual void begin() = 0;
  virtual void analyze(JobFrame& frame, Log& log) = 0;
  /// If there is an output: changes a copy of each frame, in order.
  virtual void paint(gst::MappedFrame& /*copy*/, const Record& /*record*/, double /*time*/) {}
  /// Whether it wants no more frames.
  virtual bool is_done() const { return false; }
  /// Again and again while a camera is away.
  virtual void wait() {}
  /// After the last input, also if the user has interrupted, unless there was no frame at all.
  virtual void end(Log& /*log*/) {}
};

/// All files go through one task. Each camera has its own. It is made for the first of its inputs.
using TaskMaker = std::function<std::unique_ptr<Task>(const Input& first)>;

}  // namespace subcat::tool
