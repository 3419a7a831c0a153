#include "train/common/corpus.h"

#include "dataset/groups.h"
#include "eval/label_boxes.h"
#include "picture/image_file.h"
#include "subcat/detector.h"
#include "train/common/random.h"
#include "train/common/statistics.h"

namespace subcat::train {

float min_height_factor(const Dataset& dataset, const std::string& label) {
  std::vector<float> shares;
  for (const Picture& picture : dataset.pictures) {
    const LabelBoxes truth(picture, label);
    for (const int i : truth.wanted()) {
      shares.push_back(picture.objects[i].box.height / default_min_height(picture.height));
    }
  }
  // New objects can be a little smaller than the smallest seen.
  return shares.empty() ? 1 : std::clamp(0.9F * quantile(shares, 0.05), 0.01F, 1.F);
}

Image reduce(const ImageView& image, double scale) {
  if (scale >= 1) return Image(image);
  // The fraction first, then whole octaves.
  const int octaves = static_cast<int>(std::ceil(-std::log2(scale))) - 1;
  Image result;
  resample(image, std::ldexp(scale, octaves), result);
  for (int i = 0; i < octaves; ++i) {
    Image half;
    resample(result.view(), 0.5, half);
    result = std::move(half);
  }
  return result;
}

Box scaled(const Box& box, float factor) {
  return {box.x * factor, box.y * factor, box.width * factor, box.height * factor};
}

Corpus::Corpus(const Dataset& dataset, float min_height_factor, int seed, size_t cache_bytes, bool color)
    : color_(color), cache_(dataset.pictures.size()), cache_room_(cache_bytes) {
  constexpr float kEnoughPixels = 64;  // For the height of the smallest object.
  const Groups groups = group_alike(dataset.pictures);
  folds_flatter_ = groups.flattering;
  for (const Picture& picture : dataset.pictures) {
    Entry& entry = entries_.emplace_back(
        Entry{picture, 0, 0, default_min_height(picture.height), groups.of[entries_.size()]});
    while (entry.min_height * min_height_factor >= 2 * kEnoughPixels) {
      ++entry.halvings;
      entry.min_height /= 2;
      entry.picture.width = (entry.picture.width + 1) / 2;
      entry.picture.height = (entry.picture.height + 1) / 2;
      for (Object& object : entry.picture.objects) object.box = scaled(object.box, 0.5F);
    }
  }
  Random random{seed};
  std::shuffle(entries_.begin(), entries_.end(), random);
  // Pictures with objects are dealt out apart from the rest, so that a few of them still reach every fold.
  // A group stays together.
  const auto has_objects = [](const Picture& picture) {
    return !picture.objects.empty() && picture.use != Use::kBackground;
  };
  std::map<size_t, int> folds;  // By group.
  for (const bool with_objects : {true, false}) {
    int dealt = 0;
    for (Entry& entry : entries_) {
      if (has_objects(entry.picture) != with_objects) continue;
      if (!folds.contains(entry.group)) folds[entry.group] = dealt++ % kFolds;
      entry.fold = folds[entry.group];
    }
  }
  for (int i = 0; i < size(); ++i) {
    if (entries_[i].picture.use != Use::kBoxes) backgrounds_.push_back(i);
  }
}

std::shared_ptr<const OwnedFrame> Corpus::frame(int index) const {
  if (const std::lock_guard lock(mutex_); cache_[index]) return cache_[index];
  const Entry& entry = entries_[index];
  StoredPicture stored =
      load_picture(entry.picture.path, color_, [&](cv::Size) { return 1 << entry.halvings; });
  if (entry.picture.upright) stored.turn_upright();
  auto decoded = std::make_shared<OwnedFrame>();
  decoded->assign(as_frame(stored.pixels), color_);
  const double scale = std::ldexp(stored.reduction, -entry.halvings);
  size_t bytes = 0;
  for (Image& plane : decoded->planes) {
    if (scale < 1 && plane.width() > 0) plane = reduce(plane.view(), scale);
    bytes += static_cast<size_t>(plane.width()) * plane.height();
  }
  if (const std::lock_guard lock(mutex_); bytes <= cache_room_ && !cache_[index]) {
    cache_room_ -= bytes;
    cache_[index] = decoded;
  }
  return decoded;
}

std::shared_ptr<const Image> Corpus::image(int index) const {
  const auto whole = frame(index);
  if (!color_) return {whole, whole->planes.data()};
  Image scratch;
  return std::make_shared<const Image>(luma(whole->view(), scratch));
}

}  // namespace subcat::train
