#include "train/net/picture_store.h"

#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "picture/image_file.h"
#include "picture/jpeg_file.h"

namespace subcat::train {
namespace {

constexpr size_t kDecodedBytes = 4;     // A pixel, with its share of the halved copies.
constexpr size_t kCompressedBytes = 1;  // The same; few pictures take half of it.
constexpr int kSmallestOctave = 64;

}  // namespace

cv::Mat halved(const cv::Mat& pixels) {
  cv::Mat half;
  cv::resize(pixels, half, {(pixels.cols + 1) / 2, (pixels.rows + 1) / 2}, 0, 0, cv::INTER_LINEAR);
  return half;
}

cv::Mat PictureStore::read(const Entry& entry) {
  cv::Mat pixels = load_color_image(entry.picture->path, entry.picture->upright,
                                    [&](cv::Size) { return entry.picture->width / entry.size.width; });
  while (pixels.cols >= 2 * entry.size.width && pixels.cols > 1) pixels = halved(pixels);
  cv::resize(pixels, pixels, entry.size, 0, 0, cv::INTER_LINEAR);
  cv::cvtColor(pixels, pixels, cv::COLOR_BGR2RGB);
  return pixels;
}

PictureStore::PictureStore(const std::vector<Picture>& pictures, const std::vector<float>& scales,
                           size_t bytes) {
  size_t all_pixels = 0;
  for (size_t i = 0; i < pictures.size(); ++i) {
    const auto side = [&](int length) {
      return static_cast<int>(std::ceil(static_cast<float>(length) * std::min(scales[i], 1.F)));
    };
    all_pixels +=
        entries_.emplace_back(Entry{&pictures[i], {side(pictures[i].width), side(pictures[i].height)}})
            .size.area();
  }
  // Which picture is kept how is settled in order, as compression changes pixels.
  const size_t compressed_room = std::min(bytes / kCompressedBytes, all_pixels);
  const size_t decoded_room =
      (bytes - compressed_room * kCompressedBytes) / (kDecodedBytes - kCompressedBytes);
  std::vector<size_t> ends;
  ends.reserve(entries_.size());
  for (const Entry& entry : entries_) ends.push_back((ends.empty() ? 0 : ends.back()) + entry.size.area());
  tbb::parallel_for(size_t{0}, entries_.size(), [&](size_t i) {
    Entry& entry = entries_[i];
    if (ends[i] <= decoded_room) {
      entry.octaves = {read(entry)};
      while (std::max(entry.octaves.back().cols, entry.octaves.back().rows) > kSmallestOctave)
        entry.octaves.push_back(halved(entry.octaves.back()));
    } else if (ends[i] <= compressed_room) {
      entry.jpeg = encode_jpeg(read(entry), 92);
    }
  });
}

cv::Mat PictureStore::at_least(int index, float scale) const {
  const Entry& entry = entries_[index];
  cv::Mat pixels = !entry.octaves.empty() ? entry.octaves[0]
                   : !entry.jpeg.empty()  ? decode_jpeg(entry.jpeg, true).pixels
                                          : read(entry);
  const float wanted = scale * static_cast<float>(entry.picture->width);
  for (size_t octave = 1; static_cast<float>(pixels.cols) >= 2 * wanted && pixels.cols > 1; ++octave)
    pixels = octave < entry.octaves.size() ? entry.octaves[octave] : halved(pixels);
  return pixels;
}

}  // namespace subcat::train
