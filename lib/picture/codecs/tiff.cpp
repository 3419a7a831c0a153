#include <tiffio.h>
#include <unistd.h>

#include <memory>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "picture/codecs/codecs.h"
#include "picture/codecs/picture_limits.h"

namespace subcat::train {
namespace {

using Tiff = std::unique_ptr<TIFF, void (*)(TIFF*)>;

void silence_libtiff() {
  [[maybe_unused]] static const bool done =
      (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr), true);
}

template <typename T>
T field_of(const Tiff& file, ttag_t tag) {
  T value = 0;
  TIFFGetFieldDefaulted(file.get(), tag, &value);
  return value;
}

// Thumbnails, overviews and masks are no pages.
std::vector<int> page_directories(const Tiff& file) {
  std::vector<int> pages = {0};
  for (int directory = 1; TIFFReadDirectory(file.get()) != 0; ++directory) {
    if ((field_of<uint32_t>(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
      pages.push_back(directory);
  }
  return pages;
}

}  // namespace

DecodedPage decode_tiff(const EncodedPicture& picture, int page) {
  silence_libtiff();
  const Tiff file(TIFFOpen(picture.path.c_str(), "r"), TIFFClose);
  if (!file) throw Error("its header cannot be read");
  const std::vector<int> directories = page_directories(file);
  if (page >= std::ssize(directories) || TIFFSetDirectory(file.get(), directories[page]) == 0)
    throw Error("a page cannot be read");
  DecodedPage decoded{.pages = static_cast<int>(directories.size())};
  uint32_t size = 0;
  char* profile = nullptr;
  if (TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &size, &profile) != 0)
    decoded.color.icc_profile.assign(profile, size);

  const auto side = [&](ttag_t tag) { return cv::saturate_cast<int>(field_of<uint32_t>(file, tag)); };
  require_within_limits({side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)});
  // OpenCV drops the alpha of a grey picture.
  if (field_of<uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL) == 2) {
    cv::Mat rgba(side(TIFFTAG_IMAGELENGTH), side(TIFFTAG_IMAGEWIDTH), CV_8UC4);
    if (TIFFReadRGBAImageOriented(file.get(), rgba.cols, rgba.rows, rgba.ptr<uint32_t>(), ORIENTATION_TOPLEFT,
                                  1) == 0)
      throw Error("the decoder gave up");
    decoded.pixels = rgba;
  } else if (page == 0) {
    decoded.pixels = decode_with_opencv(picture.bytes);
  } else {
    std::vector<cv::Mat> pages;
    if (!cv::imreadmulti(picture.path, pages, directories[page], 1, cv::IMREAD_UNCHANGED))
      throw Error(fmt::format("page {} cannot be read", page + 1));
    decoded.pixels = pages[0];
  }
  return decoded;
}

void append_tiff_page(int descriptor, const cv::Mat& bgr) {
  silence_libtiff();
  lseek(descriptor, 0, SEEK_SET);
  const Tiff file(TIFFFdOpen(descriptor, "", "a"), TIFFCleanup);
  if (!file) throw Error("cannot be written");
  const std::initializer_list<std::pair<ttag_t, int>> fields = {
      {TIFFTAG_IMAGEWIDTH, bgr.cols},         {TIFFTAG_IMAGELENGTH, bgr.rows},
      {TIFFTAG_SAMPLESPERPIXEL, 3},           {TIFFTAG_BITSPERSAMPLE, 8},
      {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}, {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
      {TIFFTAG_COMPRESSION, COMPRESSION_LZW}, {TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL},
      {TIFFTAG_SUBFILETYPE, FILETYPE_PAGE},   {TIFFTAG_ROWSPERSTRIP, bgr.rows}};
  for (const auto& [tag, value] : fields) TIFFSetField(file.get(), tag, value);
  cv::Mat rgb;
  cv::cvtColor(bgr, rgb, cv::COLOR_BGR2RGB);
  if (TIFFWriteEncodedStrip(file.get(), 0, rgb.data, static_cast<tmsize_t>(3 * rgb.total())) < 0 ||
      TIFFWriteDirectory(file.get()) == 0)
    throw Error("cannot be written");
}

}  // namespace subcat::train
