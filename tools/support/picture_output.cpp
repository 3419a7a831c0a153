#include "support/picture_output.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "support/media_kind.h"
#include "support/pending_file.h"
#include "support/software_tag.h"
#include "support/video/pipeline.h"
#include "train/data/image_file.h"

namespace subcat::tool {

bool names_a_picture_format(const Path& path) {
  static const std::set<std::string> writable = {".bmp", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg",  ".pbm",
                                                 ".pgm", ".png",  ".pnm", ".ppm", ".tif",  ".tiff", ".webp"};
  return writable.contains(extension_of(path));
}

void require_picture_name(const Path& path) {
  if (!names_a_picture_format(path)) throw Error(path, "a picture's name must end in .jpg, .png or the like");
}

void paint_on(cv::Mat& pixels, const std::function<void(gst::MappedFrame&)>& paint) {
  start_gstreamer();
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_BGR, pixels.cols, pixels.rows);
  info.stride[0] = static_cast<int>(pixels.step);
  info.size = pixels.step * pixels.rows;
  const gst::BufferPtr buffer(
      gst_buffer_new_wrapped_full({}, pixels.data, info.size, 0, info.size, nullptr, nullptr));
  gst::MappedFrame frame(buffer.get(), info, GST_MAP_READWRITE);
  paint(frame);
}

void publish_picture(const Path& path, const cv::Mat& pixels) {
  const std::string extension = extension_of(path);
  cv::Mat grey;
  if (extension == ".pgm" || extension == ".pbm") cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
  std::string bytes;
  try {
    bytes = train::encode_picture(grey.empty() ? pixels : grey, extension);
  } catch (const Error& error) {
    throw Error(path, error.what());
  }
  add_software_tag(bytes);
  publish_file(path, bytes);
}

}  // namespace subcat::tool
