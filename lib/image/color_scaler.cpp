#include "image/color_scaler.h"

#include <algorithm>

#include "kernels/resample.h"

namespace subcat {
namespace {

kernels::YuvGains gains_for(ColorMatrix matrix, ColorRange range, bool has_chroma) {
  const bool limited = range == ColorRange::kLimited;
  kernels::YuvGains gains{limited ? 16 : 0, limited ? 255.0 / 219 : 1};
  if (!has_chroma) return gains;
  // The shares of red and blue in luma.
  const auto [red, blue] = matrix == ColorMatrix::kBt709    ? std::pair(0.2126, 0.0722)
                           : matrix == ColorMatrix::kBt2020 ? std::pair(0.2627, 0.0593)
                                                            : std::pair(0.299, 0.114);
  const double stretch = limited ? 255.0 / 224 : 1;
  gains.v_to_red = 2 * (1 - red) * stretch;
  gains.u_to_blue = 2 * (1 - blue) * stretch;
  gains.v_to_green = -gains.v_to_red * red / (1 - red - blue);
  gains.u_to_green = -gains.u_to_blue * blue / (1 - red - blue);
  return gains;
}

// The last sample of an odd side covers only one pixel.
double pixels_per_sample(int pixels, int samples) {
  return samples < pixels && samples == (pixels + 1) / 2 ? 2 : static_cast<double>(pixels) / samples;
}

}  // namespace

Components::Components(const FrameView& frame) {
  const auto at = [&](int offset) {
    ImageView view = frame.pixels;
    view.data += offset;
    return view;
  };
  const auto [step, red, green, blue] = frame.layout;
  if (frame.matrix == ColorMatrix::kGbr) {
    full = {3, 1, {frame.chroma.v, frame.pixels, frame.chroma.u}};
  } else if (red != green || green != blue) {
    full = {3, step, {at(red), at(green), at(blue)}};
  } else {
    full = {1, step, {at(green)}};
    if (frame.chroma.u.data) chroma = {2, frame.chroma.step, {frame.chroma.u, frame.chroma.v}};
  }
}

void ColorScaler::reset(const FrameView& frame) {
  frame_ = frame;
  for (Halvings* halvings : {&full_, &chroma_}) {
    for (auto& entry : *halvings) entry.second.ready = false;
  }
}

kernels::Planes ColorScaler::halved(const kernels::Planes& source, int across, int down, Halvings& halvings) {
  if (across == 0 && down == 0 && source.step == 1) return source;
  Halved& result = halvings[{across, down}];
  if (!result.ready) {
    const bool first = across <= 1 && down <= 1;
    kernels::copy_planes(
        first ? source : halved(source, std::max(across - 1, 0), std::max(down - 1, 0), halvings),
        {.across = across > 0, .down = down > 0}, result.planes.data());
    result.ready = true;
  }
  return {source.count, 1, {result.planes[0].view(), result.planes[1].view(), result.planes[2].view()}};
}

void ColorScaler::scale(const kernels::Planes& source, Halvings& halvings, double step_x, double step_y,
                        Image* results) {
  if (step_x == 1 && step_y == 1 && results->width() == source.views[0].width &&
      results->height() == source.views[0].height)
    return kernels::copy_planes(source, {}, results);
  // Bilinear sampling aliases below half size.
  const auto halve = [](double& step) {
    int count = 0;
    while (step >= 2) {
      step /= 2;
      ++count;
    }
    return count;
  };
  const int across = halve(step_x);
  const int down = halve(step_y);
  std::unique_lock lock(mutex_);
  const kernels::Planes planes = halved(source, across, down, halvings);
  lock.unlock();
  for (int i = 0; i < planes.count; ++i) kernels::resample_into(planes.views[i], step_x, step_y, results[i]);
}

void ColorScaler::scale(double step_x, double step_y, int width, int height, RgbImage& result) {
  auto& [red, green, blue] = result.planes;
  for (Image& plane : result.planes) plane.reshape(width, height);
  const auto [full, chroma] = Components(frame_);
  const kernels::YuvGains gains = gains_for(frame_.matrix, frame_.range, chroma.count > 0);
  scale(full, full_, step_x, step_y, result.planes.data());
  if (chroma.count > 0) {
    scale(chroma, chroma_, step_x / pixels_per_sample(frame_.pixels.width, chroma.views[0].width),
          step_y / pixels_per_sample(frame_.pixels.height, chroma.views[0].height), &result.planes[1]);
  }
  if (full.count == 1) {
    kernels::yuv_to_rgb(gains, red, green, blue);
  } else if (frame_.range == ColorRange::kLimited) {
    for (Image& plane : result.planes) kernels::yuv_to_rgb(gains, plane, plane, plane);
  }
}

}  // namespace subcat
