#include "counting/snapshots.h"

#include <fmt/core.h>

#include "console/clock.h"
#include "console/console.h"
#include "job/inputs.h"
#include "output/picture_output.h"
#include "output/software_tag.h"
#include "picture/color_management.h"
#include "picture/image_file.h"

namespace subcat::tool {
namespace {

constexpr std::string_view kSnapshotEnding = ".track.jpg";

// What a file takes of a disk.
uintmax_t disk_bytes(const Path& file) { return (fs::file_size(file) + 4095) / 4096 * 4096; }

}  // namespace

SnapshotFolder::SnapshotFolder(Path folder, uintmax_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error || access(folder_.c_str(), W_OK) != 0) throw write_error(folder_, error ? error.value() : errno);
  std::multimap<fs::file_time_type, Path> earlier;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (entry.path().native().ends_with(kSnapshotEnding) && software_of(entry.path()) == kSoftware)
      earlier.emplace(entry.last_write_time(), entry.path());
  }
  for (const auto& [time, file] : earlier)
    bytes_ += files_.emplace_back(file.filename(), disk_bytes(file)).second;
}

void SnapshotFolder::save(const std::string& name, const cv::Mat& pixels) {
  const std::lock_guard lock(mutex_);
  try {
    Path file = folder_ / (name + std::string(kSnapshotEnding));
    for (int i = 2; fs::exists(file); ++i) file = folder_ / fmt::format("{}-{}{}", name, i, kSnapshotEnding);
    publish_picture(file, pixels);
    bytes_ += files_.emplace_back(file.filename(), disk_bytes(file)).second;
    failing_ = false;
  } catch (const std::runtime_error& error) {
    if (!std::exchange(failing_, true)) report_error(error.what());
  }
  for (std::error_code ignored; bytes_ > most_bytes_; files_.pop_front()) {
    fs::remove(folder_ / files_.front().first, ignored);
    bytes_ -= files_.front().second;
  }
}

void Snapshots::save(const Best& best) {
  // A glimpse is most often a false alarm.
  if (best.sightings >= 3) folder_->save(best.name, best.pixels);
}

void Snapshots::update(const JobFrame& frame, std::span<const Detection> objects) {
  constexpr float kWithSurroundings = 1.5F;
  constexpr double kGoneSeconds = 3.5;
  const Record& record = frame.record;
  for (const Detection& object : objects) {
    if (object.predicted) continue;
    Best& best = tracks_[object.track];
    best.seen = frame.time;
    best.sightings += frame.is_picture ? 3 : 1;
    const Box& box = object.box;
    Box area = Box::around(box.center_x(), box.center_y(), kWithSurroundings * box.width,
                           kWithSurroundings * box.height);
    // Sure, large, and not at the frame's edge.
    const float merit =
        object.confidence * std::sqrt(box.height) *
        share_inside(area, {0, 0, static_cast<float>(record.width), static_cast<float>(record.height)});
    if (merit <= 1.02F * best.merit) continue;
    best.merit = merit;
    const FrameView view = cropped(frame.view, area);
    best.pixels = train::to_srgb(train::bgr_of(view, {view.pixels.width, view.pixels.height}), frame.color);
    best.name = fmt::format(
        "{}_{}_{}_{}", safe_name(record.camera.value_or(frame.name.stem())),
        frame.clock ? local_time(*frame.clock, "%F_%H-%M-%S") : fmt::format("{:06}", record.frame),
        safe_name(object.label), object.track);
  }
  for (auto track = tracks_.begin(); track != tracks_.end();) {
    const bool gone = frame.time - track->second.seen > kGoneSeconds;
    if (gone) save(track->second);
    track = gone ? tracks_.erase(track) : std::next(track);
  }
}

void Snapshots::save_all() {
  for (const auto& entry : std::exchange(tracks_, {})) save(entry.second);
}

}  // namespace subcat::tool
