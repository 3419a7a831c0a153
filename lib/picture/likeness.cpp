#include "picture/likeness.h"

#include <glib.h>

#include <bit>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "io/bounded_json.h"
#include "picture/image_file.h"

namespace subcat::train {
namespace {

constexpr int kThumbnailSide = Likeness::kThumbnailSide;
constexpr int kExactBytes = 6;
constexpr int kQuarter = 16;  // Bits of a rough hash.

struct HashList {
  const char* key;
  uint64_t Likeness::*hash;
  size_t bytes;
};
constexpr std::array kHashLists = {HashList{"picture_hashes", &Likeness::exact, kExactBytes},
                                   HashList{"picture_rough_hashes", &Likeness::rough, sizeof(uint64_t)}};

int bucket_of(uint64_t hash, int quarter) {
  return (quarter << kQuarter) + static_cast<uint16_t>(hash >> (quarter * kQuarter));
}

Likeness likeness_of(const cv::Mat& grey) {
  Likeness likeness;
  g_autofree char* sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, grey.data, grey.total());
  likeness.exact = std::stoull(std::string(sum, size_t{2} * kExactBytes), nullptr, 16);
  // The signs of the 8x8 lowest frequencies.
  cv::Mat small;
  cv::resize(grey, small, {kThumbnailSide, kThumbnailSide}, 0, 0, cv::INTER_AREA);
  likeness.thumbnail.assign(small.datastart, small.dataend);
  cv::Mat_<float> waves;
  cv::dct(cv::Mat_<float>(small), waves);
  for (int i = 1; i < 64; ++i) likeness.rough |= static_cast<uint64_t>(waves(i / 8, i % 8) > 0) << i;
  return likeness;
}

}  // namespace

bool Likeness::is_near(uint64_t other_rough) const {
  constexpr int kMostBits = 6;
  return std::min(std::popcount(rough ^ other_rough), std::popcount(mirrored() ^ other_rough)) <= kMostBits;
}

void NearIndex::add(const Likeness& likeness, size_t id) {
  for (int quarter = 0; quarter < 4; ++quarter)
    buckets_[bucket_of(likeness.rough, quarter)].emplace_back(likeness.rough, id);
}

// Near hashes differ in at most six bits, so in at most one in one of their four quarters.
std::vector<size_t> NearIndex::near(const Likeness& likeness) const {
  std::vector<size_t> found;
  for (const uint64_t hash : {likeness.rough, likeness.mirrored()}) {
    for (int i = 0; i < 4 * (kQuarter + 1); ++i) {
      const auto bucket = buckets_.find(bucket_of(hash, i % 4) ^ (1 << (i / 4) >> 1));
      if (bucket == buckets_.end()) continue;
      for (const auto& [rough, id] : bucket->second) {
        if (likeness.is_near(rough)) found.push_back(id);
      }
    }
  }
  return found;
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
  std::vector<Likeness> all = trained_pictures(training);
  all.insert(all.end(), pictures.begin(), pictures.end());
  nlohmann::json record = parse_json(training);
  for (const HashList& list : kHashLists) {
    std::vector<uint8_t> bytes;
    std::set<uint64_t> known = {0};
    for (const Likeness& picture : all) {
      if (!known.insert(picture.*list.hash).second) continue;
      for (size_t i = 0; i < list.bytes; ++i) bytes.push_back(picture.*list.hash >> (8 * i));
    }
    g_autofree char* text = g_base64_encode(bytes.data(), bytes.size());
    record[list.key] = text;
  }
  return record.dump();
}

std::string without_trained_pictures(const std::string& training) {
  nlohmann::json record = parse_json(training);
  for (const HashList& list : kHashLists) record.erase(list.key);
  return record.dump();
}

std::vector<Likeness> trained_pictures(const std::string& training) {
  nlohmann::json record = parse_json(training);
  std::vector<Likeness> pictures;
  for (const HashList& list : kHashLists) {
    const nlohmann::json& text = record[list.key];
    gsize size = 0;
    g_autofree uint8_t* bytes =
        g_base64_decode(text.is_string() ? text.get_ref<const std::string&>().c_str() : "", &size);
    for (size_t i = 0; i < size / list.bytes * list.bytes; ++i)
      (i % list.bytes == 0 ? pictures.emplace_back() : pictures.back()).*list.hash |= uint64_t{bytes[i]}
                                                                                      << (i % list.bytes * 8);
  }
  return pictures;
}

std::vector<bool> find_trained_pictures(std::span<const std::string> trainings,
                                        std::span<const Likeness> pictures) {
  std::set<uint64_t> exact, rough;
  NearIndex index;
  for (const std::string& training : trainings) {
    for (const Likeness& picture : trained_pictures(training)) {
      if (picture.exact != 0) exact.insert(picture.exact);
      if (picture.rough != 0 && rough.insert(picture.rough).second) index.add(picture, 0);
    }
  }
  std::vector<bool> found;
  for (const Likeness& picture : pictures)
    found.push_back(exact.contains(picture.exact) || !index.near(picture).empty());
  return found;
}

}  // namespace subcat::train
