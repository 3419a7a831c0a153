#include "job/footage.h"

#include <sys/resource.h>

#include "output/pending_file.h"
#include "picture/image_file.h"
#include "picture/likeness.h"
#include "video/reader.h"

namespace subcat::tool {
namespace {

void allow_many_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

train::ClipReader Footage::clip_reader() {
  return [this](const Path& file) {
    constexpr size_t kFramesEach = 40;
    Paths frames;
    if (kind_of(file) != MediaKind::kVideo) return frames;
    std::ranges::transform(add(file, kFramesEach).pictures, std::back_inserter(frames),
                           &train::Picture::path);
    return frames;
  };
}

Path Footage::keep(std::string_view bytes) {
  allow_many_open_files();
  return files_.emplace_back(temporary_file(bytes)).path();
}

train::Dataset Footage::add(const Path& video, size_t most_frames) {
  allow_many_open_files();
  std::vector<std::pair<train::Picture, Descriptor>> frames;
  VideoReader reader({.path = video});
  // The length is not known in advance, so whenever there are too many, every second one goes.
  int64_t step = 1;
  for (int64_t index = 0; const auto frame = reader.next_frame(); ++index) {
    if (index % step != 0) continue;
    if (frames.size() == most_frames) {
      for (size_t i = 1; i < most_frames / 2; ++i) frames[i] = std::move(frames[2 * i]);
      frames.resize(most_frames / 2);
      step *= 2;
    }
    const gst::MappedFrame mapped(frame->buffer.get(), frame->info, GST_MAP_READ);
    Descriptor file = temporary_file(
        train::encode_picture(train::bgr_of(mapped.view(), {frame->info.width, frame->info.height}), ".jpg"));
    train::Picture picture{.path = file.path(),
                           .width = frame->info.width,
                           .height = frame->info.height,
                           .use = train::Use::kBackground};
    frames.emplace_back(std::move(picture), std::move(file));
  }
  if (const auto damage = reader.damage()) throw Error(video, damage->cause());
  train::Dataset dataset{.format = "unlabelled"};
  for (auto& [picture, file] : frames) {
    picture.clip = video;
    picture.likeness = train::examine_picture(picture.path).likeness;
    dataset.pictures.push_back(std::move(picture));
    files_.push_back(std::move(file));
  }
  return dataset;
}

}  // namespace subcat::tool
