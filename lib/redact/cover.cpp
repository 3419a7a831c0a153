#include <algorithm>

#include "subcat/redaction.h"

namespace subcat {

ScanOptions for_redaction(ScanOptions options) {
  options.min_height = std::max(options.min_height, 1);
  return options;
}

NmsOptions for_redaction(NmsOptions options) {
  options.max_detections = 0;
  return options;
}

std::vector<Detection> heads_without_faces(std::span<const Detection> people,
                                           std::span<const Detection> faces) {
  std::vector<Detection> heads;
  for (const Detection& person : people) {
    // A fifth of a standing figure, and half of a head with shoulders.
    const Box& body = person.box;
    const float height = std::clamp(0.55F * body.width, 0.17F * body.height, 0.5F * body.height);
    const Box head = Box::around(body.center_x(), body.y + height / 2,
                                 std::min(0.75F * body.width, 1.1F * height), height);
    const Box top{body.x, body.y, body.width, 1.3F * height};
    if (std::ranges::any_of(faces, [&](const Detection& face) { return share_inside(face.box, top) > 0.5F; }))
      continue;
    heads.push_back(
        {.label = "head", .label_id = person.label_id, .confidence = person.confidence, .box = head});
  }
  return heads;
}

void Cover::add(const Model& model, const Detections& found) {
  add(found.accepted);
  for (const Detection& object : found.weak) {
    const bool weak = object.confidence < model.threshold_of(object.label_id);
    (weak ? all_.weak : all_.accepted).push_back(object);
  }
}

void Cover::add(std::span<const Detection> tracked) {
  all_.accepted.insert(all_.accepted.end(), tracked.begin(), tracked.end());
}

std::vector<Box> Cover::areas(int width, int height, double margin) const {
  const auto area_of = [&, growth = static_cast<float>(1 + 2 * margin)](const Box& box) {
    return clipped(Box::around(box.center_x(), box.center_y(), box.width * growth, box.height * growth),
                   width, height);
  };
  std::vector<Box> areas;
  areas.reserve(all_.accepted.size() + all_.weak.size());
  for (const Detection& object : all_.accepted) areas.push_back(area_of(object.box));

  // This order hides the most objects, in expectation, for the pixels that it spends.
  std::vector<Detection> weak = all_.weak;
  std::stable_sort(weak.begin(), weak.end(), [](const Detection& a, const Detection& b) {
    return a.confidence / a.box.area() > b.confidence / b.box.area();
  });
  float left = kWeakShare * static_cast<float>(width) * static_cast<float>(height);
  for (const Detection& object : weak) {
    const Box area = area_of(object.box);
    float hidden = 0;
    for (const Box& other : areas) hidden = std::max(hidden, intersection(area, other).area());
    if (area.area() - hidden > left) continue;
    left -= area.area() - hidden;
    areas.push_back(area);
  }
  return areas;
}

}  // namespace subcat
