#include "train/data/image_file.h"

#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "workspace.h"

namespace subcat::test {
namespace {

class ImageFile : public Workspace {
 protected:
  static std::string colored(const char* extension, const std::vector<int>& settings = {}) {
    cv::Mat pixels;
    cv::merge(std::vector{clutter({90, 50}, 1), clutter({90, 50}, 2), clutter({90, 50}, 3)}, pixels);
    std::vector<uint8_t> bytes;
    cv::imencode(extension, pixels, bytes, settings);
    return {bytes.begin(), bytes.end()};
  }

  static std::string exif(int orientation) {
    std::string segment(
        "\xFF\xE1\0\x22"
        "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0\0",
        36);
    return segment.replace(segment.find('?'), 1, 1, static_cast<char>(orientation));
  }
};

TEST_F(ImageFile, EveryExifOrientationGivesWhatOpenCvDoes) {
  for (int orientation = 0; orientation <= 9; ++orientation) {
    write("a.jpg", colored(".jpg").insert(2, exif(orientation)));
    EXPECT_EQ(cv::norm(train::load_color_image("a.jpg"), cv::imread("a.jpg")), 0) << orientation;
    EXPECT_EQ(
        cv::norm(train::as_mat(train::load_image("a.jpg").view()), cv::imread("a.jpg", cv::IMREAD_GRAYSCALE)),
        0);
    EXPECT_EQ(train::load_image("a.jpg", false).width(), 90);
    EXPECT_EQ(train::examine_image("a.jpg").upright.has_value(), orientation >= 2 && orientation <= 8);
  }
}

TEST_F(ImageFile, ExifIsFoundAfterOtherMetadata) {
  write("a.jpg", colored(".jpg").insert(2, std::string("\xFF\xE1\0\x0Ahttp://n", 12) + exif(6)));
  EXPECT_EQ(train::load_image("a.jpg").width(), 50);
}

TEST_F(ImageFile, MissingPixelsAreNeverMadeUp) {
  const std::string jpeg = colored(".jpg");
  for (const std::string& whole :
       {jpeg, colored(".jpg", {cv::IMWRITE_JPEG_PROGRESSIVE, 1}), colored(".png")}) {
    for (const size_t length : {size_t{3}, size_t{100}, whole.size() / 2}) {
      write("cut", whole.substr(0, length));
      EXPECT_THAT(error_of([] { train::load_image("cut"); }), testing::ContainsRegex("cut: .*truncated"));
    }
  }
  write("closed", jpeg.substr(0, jpeg.size() / 2) + "\xFF\xD9");
  EXPECT_THAT(error_of([] { train::load_image("closed"); }), HasSubstr("truncated"));
}

TEST_F(ImageFile, TheSizeLimitHoldsForPicturesAndNotForTheProcess) {
  write("huge.pgm", "P5 16000 16000 255 ");
  std::string jpeg = colored(".jpg");
  write("huge.jpg", jpeg.replace(jpeg.find("\xFF\xC0") + 5, 2, "\x7F\x7F"));
  EXPECT_THAT(error_of([] { train::load_image("huge.pgm"); }),
              HasSubstr("huge.pgm: 16000x16000 pixels is over"));
  EXPECT_THAT(error_of([] { train::load_image("huge.jpg"); }),
              HasSubstr("huge.jpg: 90x32639 pixels is over"));
  EXPECT_EQ(cv::Mat::getDefaultAllocator(), cv::Mat::getStdAllocator());
}

}  // namespace
}  // namespace subcat::test
