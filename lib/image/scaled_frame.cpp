#include "subcat/scaled_frame.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "image/checks.h"
#include "image/color_scaler.h"
#include "subcat/error.h"

namespace subcat {
namespace {

// Bilinear sampling aliases below half size, so later octaves halve the one before.
int source_of(int level) { return std::max(level - kLevelsPerOctave, 0); }

}  // namespace

double level_scale(int level) {
  static const auto fractions = [] {
    std::array<double, kLevelsPerOctave> values{};
    for (int i = 0; i < kLevelsPerOctave; ++i)
      values.at(i) = std::exp2(-static_cast<double>(i) / kLevelsPerOctave);
    return values;
  }();
  const int fraction = (level % kLevelsPerOctave + kLevelsPerOctave) % kLevelsPerOctave;
  return std::ldexp(fractions.at(fraction), (fraction - level) / kLevelsPerOctave);
}

int side_at_level(int side, int level) {
  if (level == 0) return side;
  const int source = source_of(level);
  return std::max(1,
                  static_cast<int>(std::lround(side_at_level(side, source) * level_scale(level - source))));
}

struct ScaledFrame::Cache {
  struct Luma {
    std::mutex filling;  // Guards the rest until `ready`.
    bool ready = false;
    Image storage;
    ImageView view;
  };

  std::array<Luma, kCoarsestLevel + 1> lumas;
  ColorScaler color;
};

ScaledFrame::ScaledFrame() : cache_(std::make_unique<Cache>()) {}
ScaledFrame::~ScaledFrame() = default;

void ScaledFrame::reset(const FrameView& frame) {
  const auto [shorter, longer] = std::minmax(frame.pixels.width, frame.pixels.height);
  if (shorter < 1 || longer > kMaxFrameSide) {
    throw Error(fmt::format("a frame of {}x{} pixels: each side must be from 1 to {}", frame.pixels.width,
                            frame.pixels.height, kMaxFrameSide));
  }
  require_readable(frame);
  frame_ = frame;
  for (Cache::Luma& image : cache_->lumas) image.ready = false;
  cache_->color.reset(frame);
}

ImageView ScaledFrame::luma(int level) const {
  Cache::Luma& image = cache_->lumas.at(level);
  const std::lock_guard lock(image.filling);
  if (image.ready) return image.view;
  if (level == 0) {
    image.view = subcat::luma(frame_, image.storage);
  } else {
    resample(luma(source_of(level)), level_scale(level - source_of(level)), image.storage);
    image.view = image.storage.view();
  }
  image.ready = true;
  return image.view;
}

void ScaledFrame::rgb(int level, RgbImage& result) const {
  require_readable(frame_);
  const double step = 1 / level_scale(level);
  cache_->color.scale(step, step, side_at_level(frame_.pixels.width, level),
                      side_at_level(frame_.pixels.height, level), result);
}

}  // namespace subcat
