#include "counting/pictures.h"

#include <fmt/core.h>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "gst/canvas.h"
#include "output/picture_output.h"

namespace subcat::tool {
namespace {

constexpr gst::Color kGridColor{0.85, 0.85, 0.85};
constexpr gst::Color kLineColor{1, 0.85, 0.1};
constexpr gst::Color kZoneColor{0.3, 0.9, 1};

// 1, 2 or 5 times a power of ten, for at most about a dozen lines.
int grid_step(int side) {
  for (int power = 1;; power *= 10) {
    for (const int step : {power, 2 * power, 5 * power}) {
      if (side / step <= 12) return step;
    }
  }
}

void draw_line(gst::Canvas& canvas, const Shape& line, const cv::Size& size) {
  const Point a = line.points[0];
  const Point b = line.points[1];
  const float scale =
      static_cast<float>(std::min(size.width, size.height)) / 10 / std::hypot(b.x - a.x, b.y - a.y);
  const Point ahead{(b.y - a.y) * scale, (a.x - b.x) * scale};
  const Point middle{(a.x + b.x) / 2, (a.y + b.y) / 2};
  const auto at = [&](float forward, float aside) {
    return Point{middle.x + forward * ahead.x + aside * ahead.y,
                 middle.y + forward * ahead.y - aside * ahead.x};
  };
  canvas.path(line.points, false, kLineColor);
  canvas.path({middle, at(1, 0), at(0.7F, 0.2F), at(0.7F, -0.2F), at(1, 0)}, false, kLineColor);
  canvas.caption(line.name + ": forward", at(1.1F, 0.3F), kLineColor);
}

}  // namespace

cv::Mat preview_of(const JobFrame& frame, const Counts& counts) {
  const cv::Size size(frame.record.width, frame.record.height);
  cv::Mat pixels = frame.picture();
  const int step = grid_step(std::max(size.width, size.height));
  cv::Mat ruled = pixels.clone();
  for (int x = step; x < size.width; x += step) ruled.col(x).setTo(255);
  for (int y = step; y < size.height; y += step) ruled.row(y).setTo(255);
  cv::addWeighted(pixels, 0.45, ruled, 0.55, 0, pixels);
  paint_on(pixels, [&](gst::MappedFrame& target) {
    gst::Canvas canvas;
    canvas.begin(gst::Mapping::of(size.width, size.height));
    for (int x = step; x < size.width; x += step)
      canvas.caption(std::to_string(x), {static_cast<float>(x), 0}, kGridColor);
    for (int y = step; y < size.height; y += step)
      canvas.caption(std::to_string(y), {0, static_cast<float>(y)}, kGridColor);
    for (const ZoneCount& zone : counts.zones) {
      const Box bounds = zone.shape.bounds();
      canvas.path(zone.shape.points, true, kZoneColor);
      canvas.caption(zone.shape.name, {bounds.center_x(), bounds.center_y()}, kZoneColor);
    }
    for (const LineCount& line : counts.lines) draw_line(canvas, line.shape, size);
    canvas.blend_into(target.get());
  });
  return pixels;
}

void Heatmap::add(const JobFrame& frame, std::span<const Detection> objects) {
  constexpr int kCell = 4;
  if (ground_.empty()) {
    ground_ = frame.picture();
    visits_ = cv::Mat_<double>::zeros(ground_.rows / kCell + 1, ground_.cols / kCell + 1);
  }
  const float across = static_cast<float>(visits_.cols) / static_cast<float>(frame.record.width);
  const float down = static_cast<float>(visits_.rows) / static_cast<float>(frame.record.height);
  for (const Detection& object : objects) {
    const Box& box = object.box;
    if (!object.predicted)
      visits_(std::clamp(cvFloor(box.center_y() * down), 0, visits_.rows - 1),
              std::clamp(cvFloor(box.center_x() * across), 0, visits_.cols - 1)) += 1;
  }
}

cv::Mat Heatmap::picture() const {
  cv::Mat heat;
  visits_.convertTo(heat, CV_32F);
  cv::GaussianBlur(heat, heat, {}, std::max(heat.rows, heat.cols) / 80.0 + 0.5);
  // The root keeps paths visible beside a place where someone stood for long.
  cv::sqrt(cv::max(heat, 0) / (cv::norm(heat, cv::NORM_INF) + 1e-9), heat);
  cv::resize(heat, heat, ground_.size());
  cv::Mat colors;
  heat.convertTo(colors, CV_8U, 255);
  cv::applyColorMap(colors, colors, cv::COLORMAP_TURBO);
  const cv::Mat cover = cv::min(2.5 * heat, 0.7);
  cv::blendLinear(colors, ground_, cover, 1 - cover, colors);
  return colors;
}

}  // namespace subcat::tool
