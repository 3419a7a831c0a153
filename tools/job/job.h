// The one way in which a command goes through pictures, folders, videos and cameras.
#pragma once

#include "job/task.h"
#include "video/input.h"

namespace subcat::tool {

struct JobOptions {
  Paths arguments;
  std::vector<std::string> names;  ///< Of cameras, in order.
  Path output;  ///< A copy of each input, which the task paints on. A folder, unless there is one input file.
  Path log;
  bool overwrite = false;
  bool no_audio = false;
  bool progress = false;  ///< On a terminal, show how far each video has come.
  bool log_gaps = true;

  OutputKind log_kind = OutputKind::kRecords;
  Path ca_file;
  CameraMode camera_mode;

  std::vector<Input> inputs;  ///< What the arguments stand for.

  /// Fills `inputs`, and names the cameras. Throws Error if only some are cameras.
  void find_inputs();
  bool is_live() const { return inputs.at(0).live; }
};

/// An input that fails is reported, and the rest go on. Cameras run side by side, until the user interrupts.
/// Returns the exit status. Throws Error, before any work, if an output is refused.
int run_job(const JobOptions& options, const TaskMaker& make_task);

}  // namespace subcat::tool
