#include "subcat/hog.h"

#include "image/checks.h"
#include "kernels/hog_strip.h"
#include "kernels/resample.h"
#include "subcat/error.h"
#include "subcat/pyramid.h"

namespace subcat {
namespace {

constexpr int kCellSize = 8;

FeatureTraits hog_traits() {
  FeatureTraits traits{.kind = "fhog",
                       .cell_size = kCellSize,
                       .channels = kChannels,
                       .scale = kFeatureScale,
                       .context = kernels::kHogReach,
                       .outside = std::vector<uint8_t>(kChannels),
                       .finest_level = Pyramid::kFinestLevel + kLevelsPerOctave};
  for (int c = 0; c < kChannels; ++c) traits.mirrored_channels.push_back(mirrored_channel(c));
  traits.outside[kOutsideChannel] = kMaxFeature;
  return traits;
}

class HogExtractor : public FeatureExtractor {
 public:
  HogExtractor() : FeatureExtractor(hog_traits()) {}

  int cells_at_level(int side, int level) const override {
    return cells_along(side_at_level(side, pixel_level(level)), cell_size_of(level));
  }

  std::unique_ptr<Scratch> make_scratch() const override { return std::make_unique<Enlarged>(); }

  void compute(const ScaledFrame& frame, int level, const CellArea& area, Scratch& scratch,
               FeatureMap& features) const override {
    const int source = pixel_level(level);
    const int cell_size = cell_size_of(level);
    if (source >= 0) return kernels::fill_hog(frame.luma(source), cell_size, area, features);
    // Enlarged pixels are made tile by tile too.
    const ImageView luma = frame.luma(0);
    Image& image = static_cast<Enlarged&>(scratch).image;
    image.reshape(side_at_level(luma.width, source), side_at_level(luma.height, source));
    const auto pixels = [&](Range cells, int side) {
      const Range reach = cells.grown(traits().context);
      return Range{reach.first * cell_size, (reach.last + 1) * cell_size - 1} & Range{0, side - 1};
    };
    const double step = 1 / level_scale(source);
    kernels::resample_into(luma, step, step, pixels(area.x, image.width()), pixels(area.y, image.height()),
                           image);
    kernels::fill_hog(image.view(), cell_size, area, features);
  }

 private:
  struct Enlarged : Scratch {
    Image image;
  };

  // Levels below 0 halve the cells in place of doubling the pixels.
  static int cell_size_of(int level) { return level < 0 ? kCellSize / 2 : kCellSize; }
  static int pixel_level(int level) { return level < 0 ? level + kLevelsPerOctave : level; }

  bool has_parameters_of(const FeatureExtractor& /*other*/) const override { return true; }
};

}  // namespace

const std::shared_ptr<const FeatureExtractor>& hog_extractor() {
  static const std::shared_ptr<const FeatureExtractor> extractor = std::make_shared<HogExtractor>();
  return extractor;
}

void compute_hog(const ImageView& image, int cell_size, FeatureMap& features) {
  if (cell_size != 4 && cell_size != 8) throw Error("HOG cells are 4 or 8 pixels");
  if (features.channels() != kChannels) throw Error("the map is for other features than HOG");
  require_pixels(image.width, image.height);
  features.reshape(cells_along(image.width, cell_size), cells_along(image.height, cell_size));
  kernels::fill_hog(image, cell_size, CellArea::at({}, features.columns(), features.rows()), features);
}

}  // namespace subcat
