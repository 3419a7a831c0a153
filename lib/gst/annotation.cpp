#include "gst/annotation.h"

#include <fmt/core.h>

#include <array>

namespace subcat::gst {
namespace {

// All are light enough for black text.
constexpr std::array<Color, 8> kPalette = {{{0.35, 0.95, 0.40},
                                            {1.00, 0.65, 0.20},
                                            {0.40, 0.75, 1.00},
                                            {1.00, 0.55, 0.80},
                                            {0.95, 0.95, 0.30},
                                            {0.35, 0.95, 0.90},
                                            {0.80, 0.65, 1.00},
                                            {1.00, 0.50, 0.45}}};
constexpr Color kWhite{1, 1, 1};

long percent(float confidence) { return std::lround(100 * confidence); }

void draw(Canvas& canvas, const Detection& object) {
  const Color color = kPalette.at((object.track != 0 ? object.track : object.label_id) % kPalette.size());
  canvas.outline(object.box, color);
  canvas.caption(object.track != 0 ? fmt::format("{} #{}", object.label, object.track)
                                   : fmt::format("{} {}%", object.label, percent(object.confidence)),
                 {object.box.x, object.box.y}, color);
}

void draw(Canvas& canvas, Counts& counts, const Mapping& picture) {
  const auto show = [&](Shape& shape) {
    for (Point& point : shape.points) point = picture.to_picture(point);
  };
  for (auto& [shape, forward, backward] : counts.lines) {
    show(shape);
    canvas.path(shape.points, false, kWhite);
    const float dx = shape.points[1].x - shape.points[0].x;
    const float dy = shape.points[1].y - shape.points[0].y;
    const bool upright = std::abs(dy) >= std::abs(dx);
    std::pair arrows = upright ? std::pair("→", "←") : std::pair("↑", "↓");
    if (((upright ? dy : dx) < 0) != picture.mirrors()) std::swap(arrows.first, arrows.second);
    canvas.caption(fmt::format("{} {}{} {}{}", shape.name, arrows.first, forward, arrows.second, backward),
                   shape.points[0], kWhite);
  }
  for (auto& [shape, occupancy] : counts.zones) {
    show(shape);
    canvas.path(shape.points, true, kWhite);
    canvas.caption(fmt::format("{}: {}", shape.name, occupancy), shape.points[0], kWhite);
  }
}

void draw(Canvas& canvas, const Scene& scene) {
  std::string text = scene.label;
  for (const SceneScore& score : scene.scores) {
    if (score.label != scene.label) continue;
    if (!score.subcategory_name.empty()) text += " / " + score.subcategory_name;
    text += fmt::format(" {}%", percent(score.confidence));
  }
  canvas.caption(text, {}, kWhite);
}

}  // namespace

void annotate(Canvas& canvas, const Record& record) {
  annotate(canvas, record, Mapping::of(record.width, record.height));
}

void annotate(Canvas& canvas, Record record, const Mapping& picture) {
  canvas.begin(picture);
  if (record.objects) {
    for (Detection& object : *record.objects) object.box = picture.to_picture(object.box);
    // The most confident goes on top.
    std::for_each(record.objects->rbegin(), record.objects->rend(),
                  [&](const Detection& object) { draw(canvas, object); });
  }
  if (record.counts) draw(canvas, *record.counts, picture);
  if (record.scene) draw(canvas, *record.scene);
}

}  // namespace subcat::gst
