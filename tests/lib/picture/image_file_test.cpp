#include "picture/image_file.h"

#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "picture/likeness.h"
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
    EXPECT_EQ(train::examine_picture("a.jpg").orientation != 1, orientation >= 2 && orientation <= 8);
  }
}

TEST_F(ImageFile, ExifIsFoundAfterOtherMetadata) {
  write("a.jpg", colored(".jpg").insert(2, std::string("\xFF\xE1\0\x0Ahttp://n", 12) + exif(6)));
  EXPECT_EQ(train::load_image("a.jpg").width(), 50);
}

TEST_F(ImageFile, PngWebpAndTiffAreTurnedAsJpegIs) {
  write("plain.png", colored(".png"));
  write("turn.py", R"(
from PIL import Image
for orientation in range(1, 9):
    exif = Image.Exif()
    exif[0x112] = orientation
    for kind in "png", "webp", "tiff":
        Image.open("plain.png").save(f"{orientation}.{kind}", exif=exif, lossless=True)
)");
  output_of("/usr/bin/python3 turn.py");
  for (int orientation = 1; orientation <= 8; ++orientation) {
    train::StoredPicture wanted{cv::imread("plain.png"), {90, 50}, orientation};
    const cv::Vec3b corner = wanted.pixels.at<cv::Vec3b>(3, 7);
    wanted.turn_upright();
    const Box pixel = train::upright_box({7, 3, 1, 1}, {90, 50}, orientation);
    EXPECT_EQ(wanted.pixels.at<cv::Vec3b>(cvRound(pixel.y), cvRound(pixel.x)), corner);
    for (const std::string kind : {".png", ".webp", ".tiff"}) {
      const cv::Mat found = train::load_color_image(std::to_string(orientation) + kind);
      ASSERT_EQ(found.size(), wanted.pixels.size()) << orientation << kind;
      EXPECT_EQ(cv::norm(found, wanted.pixels), 0) << orientation << kind;
    }
  }
}

TEST_F(ImageFile, HeicAvifAndGifAreKnownByTheirContent) {
  cv::imwrite("plain.png", lamp_picture("red", {96, 64}, {20, 10, 40, 40}));
  output_of(
      "heif-enc -q 95 plain.png -o a && heif-enc -A -q 95 plain.png -o b && /usr/bin/python3 -c \"from PIL "
      "import Image; "
      "Image.open('plain.png').save('c', 'GIF', interlace=True)\"");
  for (const std::string name : {"a", "b", "c"}) {
    write("named.jpg", contents(name));
    EXPECT_LT(
        cv::norm(train::load_color_image("named.jpg"), cv::imread("plain.png"), cv::NORM_L1) / (96 * 64 * 3),
        4)
        << name;
    write("cut.jpg", contents(name).substr(0, contents(name).size() / 2));
    EXPECT_THAT(error_of([] { train::load_image("cut.jpg"); }),
                testing::ContainsRegex("(HEIC|AVIF|GIF) picture is truncated"));
  }
  write("x.png", "\xFF\x0A and so on");
  EXPECT_THAT(error_of([] { train::load_image("x.png"); }), HasSubstr("JPEG XL"));
}

TEST_F(ImageFile, DeepPixelsAreStretchedAndTransparentOnesGetAGround) {
  cv::imwrite("float.tif", cv::Mat(cv::Mat_<float>({1, 4}, {-3, NAN, -2, -1})));
  EXPECT_THAT(std::vector<uint8_t>(train::as_mat(train::load_image("float.tif").view()).clone()),
              testing::ElementsAre(0, 0, 128, 255));
  for (const uint8_t ink : {0, 255}) {
    cv::imwrite("ink.png", cv::Mat(cv::Mat_<cv::Vec4b>(
                               {1, 2}, {cv::Vec4b(ink, ink, ink, 255), cv::Vec4b(ink, ink, ink, 0)})));
    EXPECT_THAT(std::vector<uint8_t>(train::as_mat(train::load_image("ink.png").view()).clone()),
                testing::ElementsAre(ink, 255 - ink));
  }
}

TEST_F(ImageFile, LikenessOutlastsScalingAndMirroring) {
  const cv::Mat original = clutter({320, 240}, 1);
  cv::Mat changed;
  cv::flip(train::as_mat(resized(train::as_view(original), 200, 200).view()), changed, 1);
  cv::imwrite("a.png", original);
  cv::imwrite("same.bmp", original);
  cv::imwrite("near.jpg", changed * 0.8);
  cv::imwrite("other.png", clutter({320, 240}, 2));
  const auto of = [](const char* name) { return train::examine_picture(name).likeness; };
  EXPECT_EQ(of("a.png").exact, of("same.bmp").exact);
  EXPECT_NE(of("a.png").exact, of("near.jpg").exact);
  EXPECT_TRUE(of("a.png").is_near(of("near.jpg").rough));
  EXPECT_FALSE(of("a.png").is_near(of("other.png").rough));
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
