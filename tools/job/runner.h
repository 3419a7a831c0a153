#pragma once

#include <future>
#include <span>

#include "job/inputs.h"
#include "job/job.h"
#include "output/pending_file.h"
#include "picture/stored_picture.h"
#include "video/frame_source.h"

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

  /// What came of going through a video's frames.
  struct Pass {
    std::optional<PendingFile> copy;
    std::optional<Error> damage;
  };

  template <typename Action>
  void attempt(const Input& input, const Action& action);
  Record analyze(const Input& input, JobFrame frame, Log& log);
  void make_folder_for(const Path& output) const;

  Loaded load(const Input& input, int page) const;
  void process_picture(const Input& input, Loaded picture);
  void process_page(const Input& input, Loaded& picture, int page);
  void finish_picture();

  void process_camera(const Input& input);
  void process_file(const Input& input);
  Pass pass_frames(const Input& input, FrameSource& source, Log& log, const Paths& further_tracks);
  static void publish(const Input& input, Pass pass, bool endless);

  const JobOptions& options_;
  const bool into_folder_;
  Task& task_;
  Log& log_;
  std::future<void> writing_;
  bool any_frame_ = false;
  bool failed_ = false;
};

}  // namespace subcat::tool
