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

Color color_of(const Detection& object) {
  return kPalette.at((object.track != 0 ? object.track : object.label_id) % kPalette.size());
}

// In a crowd, a caption takes the first free place on its box, and then its short form. With no room at all,
// the box's colour must do.
void caption(Canvas& canvas, const Detection& object) {
  const std::string brief =
      object.track != 0 ? fmt::format("#{}", object.track) : fmt::format("{}%", percent(object.confidence));
  const std::string scene = object.scene_label.empty() ? "" : " " + object.scene_label;
  for (const std::string& text : {fmt::format("{} {}{}", object.label, brief, scene), brief}) {
    if (canvas.caption_if_room(text, object.box, color_of(object))) return;
  }
}

void draw(Canvas& canvas, Counts& counts, const Mapping& picture) {
  const auto show = [&](Shape& shape) {
    for (Point& point : shape.points) point = picture.to_picture(point);
  };
  for (auto& [shape, forward, backward, labels] : counts.lines) {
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
  for (ZoneCount& zone : counts.zones) {
    show(zone.shape);
    canvas.path(zone.shape.points, true, kWhite);
    canvas.caption(fmt::format("{}: {}", zone.shape.name, zone.occupancy), zone.shape.points[0], kWhite);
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

void Trails::update(std::span<const Detection> objects, double time, double seconds) {
  for (const Detection& object : seconds > 0 ? objects : objects.first(0)) {
    if (object.track != 0)
      tracks_[object.track].push_back({time, {object.box.center_x(), object.box.center_y()}});
  }
  for (auto& [track, steps] : tracks_)
    std::erase_if(steps, [&](const Step& step) { return std::abs(time - step.time) >= seconds; });
  std::erase_if(tracks_, [](const auto& entry) { return entry.second.empty(); });
}

std::vector<Point> Trails::of(int64_t track) const {
  std::vector<Point> points;
  if (const auto found = tracks_.find(track); found != tracks_.end())
    std::ranges::transform(found->second, std::back_inserter(points), &Step::place);
  return points;
}

void annotate(Canvas& canvas, const Record& record, const Trails& trails) {
  annotate(canvas, record, Mapping::of(record.width, record.height), trails);
}

void annotate(Canvas& canvas, Record record, const Mapping& picture, const Trails& trails) {
  canvas.begin(picture);
  std::vector<Detection> objects = std::move(record.objects).value_or(std::vector<Detection>());
  // The most confident box goes on top, and its caption has the first choice of place.
  for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
    object->box = picture.to_picture(object->box);
    std::vector<Point> trail = trails.of(object->track);
    for (Point& point : trail) point = picture.to_picture(point);
    if (trail.size() > 1) canvas.path(trail, false, color_of(*object));
    canvas.outline(object->box, color_of(*object));
  }
  if (record.counts) draw(canvas, *record.counts, picture);
  if (record.scene) draw(canvas, *record.scene);
  for (const Detection& object : objects) caption(canvas, object);
}

}  // namespace subcat::gst
