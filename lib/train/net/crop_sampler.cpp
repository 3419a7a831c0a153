#include "train/net/crop_sampler.h"

#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "detect/net/layer_shape.h"

namespace subcat::train {
namespace {

// A background has no positives to draw attention to it.
constexpr float kBackgroundWeight = 5;

size_t pick(const std::vector<double>& odds, Random& random) {
  const double point = std::uniform_real_distribution<double>(0, odds.back())(random);
  return std::upper_bound(odds.begin(), odds.end() - 1, point) - odds.begin();
}

}  // namespace

CropSampler::CropSampler(const Material& material, const std::vector<float>& weights) : material_(material) {
  // Rare labels are drawn more often than their share, but not as often as common ones, which have more to
  // learn.
  for_each_wanted(material.dataset, material.labels, [&](int picture, const Object& object, int label) {
    objects_.push_back({picture, object.box});
    object_odds_.push_back(weights[picture] / std::pow(material.plan.boxes[label], material.label_balance));
  });
  for (size_t i = 0; i < weights.size(); ++i)
    picture_odds_.push_back(material.dataset.pictures[i].use == Use::kBoxes ? 0 : weights[i]);
  for (auto* odds : {&object_odds_, &picture_odds_})
    std::partial_sum(odds->begin(), odds->end(), odds->begin());
  if (material.augmentation.copy_paste > 0)
    copy_paste_.emplace(material.dataset, material.store,
                        [&](size_t picture) { return weights[picture] > 0; });
}

float CropSampler::scale_for(const Subject& subject, float room, Random& random) const {
  constexpr float kJitter = 0.55F;  // In octaves.
  const Picture& picture = material_.dataset.pictures[subject.picture];
  const SizeBand band = material_.plan.band;
  const float finest = material_.plan.finest_scale(picture);
  if (!subject.box) {
    // Any level that is scanned, the finer ones more often.
    const float coarsest =
        std::min(band.most / 2 / size_of(whole_of({picture.width, picture.height})), finest);
    return std::pow(random.uniform(std::sqrt(coarsest), std::sqrt(TrainingPlan::kOversampling * finest)),
                    2.F);
  }
  const float size = size_of(*subject.box);
  const float scale = std::min(finest, std::min(band.most, room) / std::exp2(kJitter) / size) *
                      std::exp2(random.uniform(-kJitter, kJitter));
  // Large objects stand in for the small ones, which are few.
  const float least = std::min(1.5F * band.least / size, scale);
  return random.happens(material_.augmentation.shrink) ? least * std::pow(scale / least, random.uniform(0, 1))
                                                       : scale;
}

// `room` is the largest size that the object may be given.
LabelledCrop CropSampler::from_picture(cv::Size kept, float room, Random& random) const {
  const bool on_object = random.happens(material_.augmentation.on_object) || picture_odds_.back() == 0;
  const Subject subject = on_object ? objects_[pick(object_odds_, random)]
                                    : Subject{static_cast<int>(pick(picture_odds_, random))};
  const Picture& picture = material_.dataset.pictures[subject.picture];
  const cv::Size size(picture.width, picture.height);
  const float scale = scale_for(subject, room, random);
  CropView view = random_view(size, subject.box.value_or(whole_of(size)), scale, kept, random);
  LabelledCrop crop{cut(material_.store.at_least(subject.picture, scale), size, view),
                    {view.side / net::kCellSize, {}, picture.use != Use::kBoxes}};
  crop.pieces = {Piece(subject.picture, size, view)};
  vary_light(crop.pixels, random);
  for (const Object& object : picture.objects) {
    const auto label = std::ranges::find(material_.labels, object.label);
    if (label == material_.labels.end()) continue;
    const auto cluster = material_.clusters.find(&object);
    add_target(crop.truth,
               picture.use == Use::kBackground ? Object{.box = object.box, .crowd = true} : object,
               static_cast<int>(label - material_.labels.begin()),
               cluster == material_.clusters.end() ? 0 : cluster->second, view, material_.plan.band);
  }
  return crop;
}

// A mosaic that fills the crop: one picture, perhaps cut short, then others beside it and below.
LabelledCrop CropSampler::tiled(Random& random) const {
  constexpr int kLeastTile = 56;
  const int side = material_.side;
  LabelledCrop crop{cv::Mat(side, side, CV_8UC3, cv::Scalar::all(128)), {side / net::kCellSize}};
  const auto first_side = [&] {
    return random.happens(0.5F) ? side : random.between(side * 2 / 5, side * 3 / 4);
  };
  for (std::vector<cv::Rect> free = {{0, 0, side, side}}; !free.empty();) {
    const cv::Rect area = free.back();
    free.pop_back();
    if (std::min(area.width, area.height) < kLeastTile) continue;
    const cv::Size kept = crop.pieces.empty() ? cv::Size{first_side(), first_side()} : area.size();
    LabelledCrop tile = from_picture(
        kept, 1.2F * std::sqrt(static_cast<float>(kept.width * std::min(kept.height, 2 * kept.width))),
        random);
    trim(tile, {{}, kept});
    lay(tile, area.tl(), crop);
    const cv::Size used(std::max(tile.pixels.cols, kLeastTile), std::max(tile.pixels.rows, kLeastTile));
    free.emplace_back(area.x + used.width, area.y, area.width - used.width, used.height);
    free.emplace_back(area.x, area.y + used.height, area.width, area.height - used.height);
  }
  return crop;
}

LabelledCrop CropSampler::from_pictures(Random& random) const {
  const bool tiles = material_.augmentation.tile > 0 && random.happens(material_.augmentation.tile);
  LabelledCrop crop =
      tiles ? tiled(random) : from_picture({material_.side, material_.side}, INFINITY, random);
  if (random.happens(material_.augmentation.rotate))
    tilt(crop, random.uniform(-material_.augmentation.degrees, material_.augmentation.degrees));
  if (random.happens(material_.augmentation.mosaic)) {
    const LabelledCrop patch = from_picture(cv::Size(1, 1) * random.between(100, 160), INFINITY, random);
    if (patch.truth.has_background || !crop.truth.has_background) paste(patch, crop, random);
  }
  // Objects seen through a background's texture stop that texture from meaning "nothing here".
  if (random.happens(material_.augmentation.mixup)) {
    const float share = random.uniform(0, 0.4F);
    cv::Mat veil;
    cv::resize(from_backgrounds(random), veil, crop.pixels.size());
    cv::addWeighted(crop.pixels, 1 - share, veil, share, 0, crop.pixels);
  }
  return crop;
}

cv::Mat CropSampler::from_backgrounds(Random& random) const {
  const cv::Mat& tile =
      material_.backgrounds[random.between(0, static_cast<int>(material_.backgrounds.size()) - 1)];
  CropView view = random_view(tile.size(), whole_of(tile.size()), std::exp2(random.uniform(-0.4F, 0.6F)),
                              material_.side, random);
  cv::Mat pixels = cut(tile, tile.size(), view);
  vary_light(pixels, random);
  return pixels;
}

LabelledCrop CropSampler::draw(Random& random) const {
  const bool background = random.happens(material_.augmentation.background);
  LabelledCrop crop =
      background
          ? LabelledCrop{from_backgrounds(random),
                         {.cells = material_.side / net::kCellSize, .background_weight = kBackgroundWeight}}
          : from_pictures(random);
  if (random.happens(material_.augmentation.degrade)) degrade(crop.pixels, random);
  crop.truth.pixels = crop.pixels.size();
  const auto index_of = [&](const char* label) {
    return static_cast<int>(std::ranges::find(material_.labels, label) - material_.labels.begin());
  };
  if (copy_paste_ && index_of("person") < std::ssize(material_.labels) &&
      random.happens(material_.augmentation.copy_paste))
    copy_paste_->add_to(crop, index_of("person"), random);
  add_camera_faults(crop, material_.augmentation, index_of("face"), random);
  return crop;
}

}  // namespace subcat::train
