#pragma once

#include <deque>
#include <mutex>
#include <opencv2/core/mat.hpp>

#include "job/task.h"

namespace subcat::tool {

/// A folder of snapshots, from which the oldest go when it is full. It never removes another file.
/// Thread-safe.
class SnapshotFolder {
 public:
  SnapshotFolder(Path folder, uintmax_t most_bytes);

  /// A failure is reported, and the job goes on.
  void save(const std::string& name, const cv::Mat& pixels);

 private:
  const Path folder_;
  const uintmax_t most_bytes_;
  std::mutex mutex_;                                     // Guards the rest.
  std::deque<std::pair<std::string, uintmax_t>> files_;  // Oldest first, with their sizes.
  uintmax_t bytes_ = 0;
  bool failing_ = false;
};

/// Keeps each track's best picture, and saves it when the track is gone.
class Snapshots {
 public:
  explicit Snapshots(std::shared_ptr<SnapshotFolder> folder) : folder_(std::move(folder)) {}

  void update(const JobFrame& frame, std::span<const Detection> objects);
  void save_all();

 private:
  struct Best {
    float merit = 0;
    int sightings = 0;
    double seen = 0;
    std::string name;
    cv::Mat pixels;
  };
  void save(const Best& best);

  std::shared_ptr<SnapshotFolder> folder_;
  std::map<int64_t, Best> tracks_;
};

}  // namespace subcat::tool
