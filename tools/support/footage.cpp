#include "support/footage.h"

#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "subcat/error.h"
#include "support/video.h"
#include "train/data/image_file.h"

namespace subcat::tool {

namespace fs = std::filesystem;

Footage::~Footage() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

Path Footage::add(const Path& video) {
  constexpr int64_t kMostFrames = 400;
  if (folder_.empty()) {
    g_autoptr(GError) error = nullptr;
    g_autofree char* made = g_dir_make_tmp("subcat-frames-XXXXXX", &error);
    if (!made) throw Error(error->message);
    folder_ = made;
  }
  Path frames = folder_ / std::to_string(videos_++);
  fs::create_directory(frames);
  const auto file = [&](int64_t index) { return frames / fmt::format("{:09}.png", index); };
  // The length is not known in advance, so whenever there are too many, every second one goes.
  int64_t index = 0;
  int64_t step = 1;
  read_video(video, [&](const VideoFrame& frame) {
    if (index == kMostFrames * step) {
      for (int64_t i = step; i < index; i += 2 * step) fs::remove(file(i));
      step *= 2;
    }
    if (index % step == 0) {
      Image scratch;
      const gst::MappedFrame mapped(frame.buffer, frame.info, GST_MAP_READ);
      if (!cv::imwrite(file(index), train::as_mat(luma(mapped.view(), scratch))))
        throw Error(file(index), "cannot be written");
    }
    ++index;
  });
  return frames;
}

}  // namespace subcat::tool
