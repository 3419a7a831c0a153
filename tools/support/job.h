// The one way in which a command goes through pictures, folders and videos.
#pragma once

#include <gst/video/video.h>

#include <string>
#include <vector>

#include "subcat/image.h"
#include "subcat/record.h"
#include "support/log.h"

namespace subcat::tool {

struct JobOptions {
  Paths inputs;
  Path output;  ///< A copy of each input, which the task paints on. A folder, unless there is one input file.
  Path log;
  bool overwrite = false;
  bool no_audio = false;
  bool progress = false;  ///< On a terminal, show how far each video has come.
};

/// A frame as a player shows it.
struct JobFrame {
  FrameView view;
  double time = 0;  ///< In seconds. Unlike `record.pts`, it is always known and always advances.
  Record record;    ///< All but the results is filled in.
};

/// What a command does with the frames.
class Task {
 public:
  virtual ~Task() = default;

  /// The names of the models that it has read.
  virtual std::vector<std::string> models() const = 0;
  /// If not, pictures are decoded to grey.
  virtual bool needs_color() const = 0;
  /// Before each input.
  virtual void begin() = 0;
  virtual void analyze(JobFrame& frame, Log& log) = 0;
  /// If there is an output: changes a copy of the frame just analysed.
  virtual void paint(GstVideoFrame* /*copy*/, const Record& /*record*/) {}
  /// After the last input, also if the user has interrupted, unless there was no frame at all.
  virtual void end(Log& /*log*/) {}
};

/// An input that fails is reported, and the rest go on. Returns the exit status. Throws Error, before any
/// work, if an output is refused.
int run_job(const JobOptions& options, Task& task);

}  // namespace subcat::tool
