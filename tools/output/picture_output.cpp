#include "output/picture_output.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "output/software_tag.h"
#include "picture/image_file.h"
#include "video/media_kind.h"
#include "video/streams.h"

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
  const VideoFrame around = frame_around(pixels);
  gst::MappedFrame frame(around.buffer.get(), around.info, GST_MAP_READWRITE);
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

bool PagedPicture::is_named_by(const Path& path) {
  return extension_of(path) == ".tif" || extension_of(path) == ".tiff";
}

void PagedPicture::add(const cv::Mat& pixels) try {
  train::append_page(file_.descriptor().number(), pixels);
} catch (const Error&) {
  throw write_error(path_);
}

void PagedPicture::publish() {
  std::string tag;  // TIFF has it at its end.
  add_software_tag(tag);
  lseek(file_.descriptor().number(), 0, SEEK_END);
  file_.write(tag);
  file_.publish();
}

}  // namespace subcat::tool
