#include "video/webcam.h"

#include <cmath>
#include <map>

namespace subcat::tool {

// Left to itself, v4l2src takes the largest raw frames, which USB carries at a few a second.
CapsPtr choose_mode(const GstCaps* offered, const CameraMode& wish) {
  constexpr CameraMode kUsual{1280, 720, 30};
  constexpr double kWished = 100;  // What the user asks for outweighs the rest.
  // Of equal modes, the one that is cheapest to decode.
  static const std::map<std::string, double> decoding = {
      {"video/x-raw", 0}, {"image/jpeg", 0.01}, {"video/x-h264", 0.02}};
  const CameraMode& sized = wish.width > 0 ? wish : kUsual;
  const double rate = wish.rate > 0 ? wish.rate : kUsual.rate;
  const auto gap = [](double have, double want) { return std::abs(std::log(std::max(have, 1e-3) / want)); };
  CapsPtr best;
  double least = INFINITY;
  for (guint i = 0; i < gst_caps_get_size(offered); ++i) {
    CapsPtr mode(gst_caps_copy_nth(offered, i));
    const auto effort = decoding.find(media_type_of(mode.get()));
    if (effort == decoding.end() ||
        !gst_caps_features_contains(gst_caps_get_features(offered, i), GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY))
      continue;
    GstStructure* fields = gst_caps_get_structure(mode.get(), 0);
    int width = 0, height = 0, frames = 0, seconds = 1;
    gst_util_double_to_fraction(rate, &frames, &seconds);
    gst_structure_fixate_field_nearest_int(fields, "width", sized.width);
    gst_structure_fixate_field_nearest_int(fields, "height", sized.height);
    if (gst_structure_has_field(fields, "framerate"))
      gst_structure_fixate_field_nearest_fraction(fields, "framerate", frames, seconds);
    gst_structure_get(fields, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, nullptr);
    gst_structure_get_fraction(fields, "framerate", &frames, &seconds);
    const double cost =
        (wish.width > 0 ? kWished : 1) * (gap(width, sized.width) + gap(height, sized.height)) +
        (wish.rate > 0 ? kWished : 1.5) * gap(1.0 * frames / seconds, rate) + effort->second;
    if (cost >= least) continue;
    least = cost;
    best = std::move(mode);
  }
  return best;
}

}  // namespace subcat::tool
