#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>

#include "gst/video_frame.h"
#include "output/pending_file.h"

namespace subcat::tool {

bool names_a_picture_format(const Path& path);
/// Throws Error unless it does.
void require_picture_name(const Path& path);

/// Lets `paint` change BGR pixels as a video frame.
void paint_on(cv::Mat& pixels, const std::function<void(gst::MappedFrame&)>& paint);

/// Writes BGR pixels, with no metadata but the software tag, in the format that the name gives. Throws Error.
void publish_picture(const Path& path, const cv::Mat& pixels);

/// The same for a TIFF of several pages.
class PagedPicture {
 public:
  static bool is_named_by(const Path& path);

  explicit PagedPicture(const Path& path) : path_(path), file_(path) {}
  void add(const cv::Mat& pixels);
  void publish();

 private:
  Path path_;
  PendingFile file_;
};

}  // namespace subcat::tool
