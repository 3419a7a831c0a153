#pragma once

#include <future>
#include <span>

#include "support/inputs.h"
#include "support/job.h"
#include "support/video/frame_source.h"
#include "train/data/stored_picture.h"

namespace subcat::tool {

/// Takes inputs through one task, in order. The next picture is decoded, and the last one encoded, meanwhile.
class Runner {
 public:
  Runner(const JobOptions& options, bool into_folder, Task& task, Log& log)
      : options_(options), into_folder_(into_folder), task_(task), log_(log) {}

  /// Returns the exit status.
  int run(std::span<const Input> inputs);

 private:
  struct Loaded {
    train::StoredPicture analysed;
    cv::Mat whole;  // In BGR, if there is an output.
  };

  Loaded load(const Input& input) const;
  template <typename Action>
  void attempt(const Input& input, const Action& action);
  Record analyze(const Input& input, JobFrame frame);
  void make_folder_for(const Path& output) const;
  void process_picture(const Input& input, Loaded picture);
  void finish_picture();
  void process_camera(const Input& input);
  void process_video(const Input& input, FrameSource& source, bool live);

  const JobOptions& options_;
  const bool into_folder_;
  Task& task_;
  Log& log_;
  std::future<void> writing_;
  bool any_frame_ = false;
  bool failed_ = false;
};

}  // namespace subcat::tool
