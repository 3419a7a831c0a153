#include "support/picture_output.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/media_kind.h"
#include "support/pending_file.h"
#include "support/software_tag.h"
#include "train/data/image_file.h"

namespace subcat::tool {
namespace {

std::string encoder_for(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".jfif" ? ".jpg" : extension;
}

}  // namespace

bool names_a_picture_format(const Path& path) {
  return train::is_image_file(path) && cv::haveImageWriter(encoder_for(path));
}

void publish_picture(const Path& path, const cv::Mat& pixels) {
  const std::string encoder = encoder_for(path);
  cv::Mat grey;
  if (encoder == ".pgm" || encoder == ".pbm") cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
  std::vector<uint8_t> encoded;
  try {
    cv::imencode(encoder, grey.empty() ? pixels : grey, encoded);
  } catch (const cv::Exception&) {
    encoded.clear();
  }
  if (encoded.empty()) throw Error(path, "the picture cannot be stored in this format");
  std::string bytes(encoded.begin(), encoded.end());
  add_software_tag(bytes);
  publish_file(path, bytes);
}

}  // namespace subcat::tool
