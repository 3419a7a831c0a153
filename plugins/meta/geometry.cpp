#include "meta/geometry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "meta/value_meta.h"

namespace subcat::gst {
namespace {

// It has the tags of a region of interest, so whatever drops those drops this.
struct Mark {
  uint64_t source = 0;
  Mapping picture;
  int width = 0;  // Of the present frame.
  int height = 0;
  std::vector<double> widenings;  // Of each scaler that changed the frame's shape, in order.
};

// By what factor the shape on the screen gets wider; exactly 1 unless borders could be a pixel thick.
double widening(const GstVideoInfo& from, const GstVideoInfo& to) {
  const auto aspect = [](const GstVideoInfo& info) {
    return static_cast<double>(info.width) * info.par_n / (static_cast<double>(info.height) * info.par_d);
  };
  const double factor = aspect(to) / aspect(from);
  const double borders = factor > 1 ? to.width * (1 - 1 / factor) : to.height * (1 - factor);
  return borders < 2 ? 1 : factor;
}

double widening(const Hop& hop) {
  const auto read = [](GstPad* pad, GstVideoInfo& info) {
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    return caps && gst_video_info_from_caps(&info, caps);
  };
  GstVideoInfo from;
  GstVideoInfo to;
  return read(hop.in.get(), from) && read(hop.out.get(), to) ? widening(from, to) : 1;
}

struct MarkTraits {
  using Value = Mark;
  static constexpr const char* kName = "SubcatGeometryMeta";
  static constexpr auto kTags = kGeometryTags;

  static bool rescale(Mark& mark, const GstVideoInfo& from, const GstVideoInfo& to) {
    if (mark.width != from.width || mark.height != from.height) return false;
    mark.width = to.width;
    mark.height = to.height;
    if (const double factor = widening(from, to); factor != 1) mark.widenings.push_back(factor);
    return true;
  }
};
using MarkMeta = ValueMeta<MarkTraits>;

// A scaler does not tell metas whether it stretched the picture or added borders, so it is asked.
std::optional<Box> area_of(const Mark& mark, const Frame& frame) {
  double width = mark.width;
  double height = mark.height;
  auto change = mark.widenings.rbegin();
  for (const Hop& hop : mark.widenings.empty() ? std::vector<Hop>() : hops_upstream(frame.element)) {
    if (change == mark.widenings.rend() || !hop.has_property("add-borders")) continue;
    const double factor = widening(hop);
    if (factor == 1) continue;
    if (factor != *change++) return std::nullopt;
    width *= share_within_borders(hop).x;
    height *= share_within_borders(hop).y;
  }
  if (change != mark.widenings.rend()) return std::nullopt;
  return rounded(Box::around(static_cast<float>(mark.width) / 2, static_cast<float>(mark.height) / 2,
                             static_cast<float>(std::max(width, 1.0)),
                             static_cast<float>(std::max(height, 1.0))));
}

bool keeps_boxes(const Hop& hop) {
  constexpr std::array kHarmless = {
      "capsfilter",   "identity",   "multiqueue",        "queue",    "queue2", "tee",
      "videoconvert", "videoscale", "videoconvertscale", "videorate"};
  return hop.factory().starts_with("subcat") || std::ranges::count(kHarmless, hop.factory()) > 0;
}

}  // namespace

Point share_within_borders(const Hop& hop) {
  gboolean bordered = FALSE;
  if (hop.has_property("add-borders")) g_object_get(hop.element.get(), "add-borders", &bordered, nullptr);
  const auto factor = static_cast<float>(bordered ? widening(hop) : 1);
  return {std::min(1 / factor, 1.F), std::min(factor, 1.F)};
}

void mark_geometry(const Frame& frame, uint64_t source) {
  MarkMeta::add(frame.buffer, {source, frame.picture, frame.info.width, frame.info.height});
}

std::optional<Mapping> find_mapping(const Frame& frame, uint64_t source) {
  for (const Mark* mark : MarkMeta::all(frame.buffer)) {
    if (mark->source != source || mark->width != frame.info.width || mark->height != frame.info.height)
      continue;
    const auto area = area_of(*mark, frame);
    if (!area) break;
    Mapping mapping = mark->picture;
    mapping.area = *area;
    return mapping;
  }
  return std::nullopt;
}

std::string explain_lost_boxes(const Frame& frame) {
  std::vector<Hop> hops = hops_upstream(frame.element);
  while (!hops.empty() && !hops.back().is_detector()) hops.pop_back();
  std::vector<std::string_view> suspects;
  for (const Hop& hop : hops) {
    if (!keeps_boxes(hop)) suspects.insert(suspects.begin(), hop.factory());
  }
  return fmt::format(
      "the boxes were lost {}{}: flip, crop, mix or deinterlace the video before subcatdetect, not after it",
      suspects.empty() ? "on the way here" : "in ", fmt::join(suspects, " or "));
}

}  // namespace subcat::gst
