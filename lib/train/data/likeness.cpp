#include "train/data/likeness.h"

#include <glib.h>

#include <bit>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "io/bounded_json.h"
#include "train/data/image_file.h"

namespace subcat::train {
namespace {

constexpr int kThumbnailSide = 32;
constexpr int kExactBytes = 6;
constexpr const char* kKey = "picture_hashes";

Likeness likeness_of(const cv::Mat& grey) {
  Likeness likeness;
  g_autofree char* sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, grey.data, grey.total());
  likeness.exact = std::stoull(std::string(sum, size_t{2} * kExactBytes), nullptr, 16);
  // The signs of the 8x8 lowest frequencies.
  cv::Mat thumbnail;
  cv::resize(grey, thumbnail, {kThumbnailSide, kThumbnailSide}, 0, 0, cv::INTER_AREA);
  cv::Mat_<float> waves;
  cv::dct(cv::Mat_<float>(thumbnail), waves);
  for (int i = 1; i < 64; ++i) likeness.rough |= static_cast<uint64_t>(waves(i / 8, i % 8) > 0) << i;
  return likeness;
}

}  // namespace

bool Likeness::is_near(const Likeness& other) const {
  constexpr int kMostBits = 6;
  return std::min(std::popcount(rough ^ other.rough), std::popcount(rough ^ other.mirrored())) <= kMostBits;
}

ExaminedPicture examine_picture(const std::filesystem::path& path) {
  StoredPicture picture = load_picture(
      path, false, [](cv::Size size) { return std::min(size.width, size.height) / kThumbnailSide; });
  ExaminedPicture examined{picture.size, picture.orientation};
  picture.turn_upright();
  examined.likeness = likeness_of(picture.pixels);
  return examined;
}

std::string with_trained_pictures(const std::string& training, std::span<const Likeness> pictures) {
  std::vector<uint8_t> bytes;
  for (const Likeness& picture : pictures) {
    for (int i = 0; i < kExactBytes; ++i) bytes.push_back(picture.exact >> (8 * i));
  }
  g_autofree char* text = g_base64_encode(bytes.data(), bytes.size());
  nlohmann::json record = parse_json(training);
  record[kKey] = record.value(kKey, "") + text;  // Six bytes need no padding.
  return record.dump();
}

std::string without_trained_pictures(const std::string& training) {
  nlohmann::json record = parse_json(training);
  record.erase(kKey);
  return record.dump();
}

std::vector<Likeness> trained_pictures(const std::string& training) {
  const nlohmann::json text = parse_json(training)[kKey];
  gsize size = 0;
  g_autofree uint8_t* bytes =
      g_base64_decode(text.is_string() ? text.get_ref<const std::string&>().c_str() : "", &size);
  std::vector<Likeness> pictures(size / kExactBytes);
  for (size_t i = 0; i < pictures.size() * kExactBytes; ++i)
    pictures[i / kExactBytes].exact |= uint64_t{bytes[i]} << (i % kExactBytes * 8);
  return pictures;
}

size_t count_trained_pictures(std::span<const std::string> trainings, std::span<const Likeness> pictures) {
  std::set<uint64_t> known;
  for (const std::string& training : trainings) {
    for (const Likeness& picture : trained_pictures(training)) known.insert(picture.exact);
  }
  return std::ranges::count_if(pictures,
                               [&](const Likeness& picture) { return known.contains(picture.exact); });
}

}  // namespace subcat::train
