#include "meta/geometry.h"

#include "meta/value_meta.h"

namespace subcat::gst {
namespace {

// It has the tags of a region of interest, so whatever drops those drops this.
struct Mark {
  uint64_t source = 0;
  int analyzed_width = 0;
  int analyzed_height = 0;
  int width = 0;
  int height = 0;
  // The share of each axis that the picture fills if a scaler kept its shape by adding borders.
  double width_share = 1;
  double height_share = 1;

  bool may_have_borders() const { return width_share < 1 || height_share < 1; }
};

double display_aspect(const GstVideoInfo& info) {
  return static_cast<double>(info.width) * info.par_n / (static_cast<double>(info.height) * info.par_d);
}

struct MarkTraits {
  using Value = Mark;
  static constexpr const char* kName = "SubcatGeometryMeta";
  static constexpr auto kTags = kGeometryTags;

  static bool rescale(Mark& mark, const GstVideoInfo& from, const GstVideoInfo& to) {
    if (mark.width != from.width || mark.height != from.height) return false;
    mark.width = to.width;
    mark.height = to.height;
    const double widening = display_aspect(to) / display_aspect(from);
    if (std::abs(widening - 1) < 0.005) return true;
    if (mark.may_have_borders()) return false;
    (widening > 1 ? mark.width_share : mark.height_share) = std::min(widening, 1 / widening);
    return true;
  }
};
using MarkMeta = ValueMeta<MarkTraits>;

// videoscale does not tell metas whether it added borders or stretched. Borders are one colour all over.
bool is_border(const Frame& frame, const Box& picture) {
  const MappedFrame mapped(frame.buffer, frame.info, GST_MAP_READ);
  const FrameView view = mapped.view();
  const ImageView& pixels = view.pixels;
  const PixelLayout& layout = view.layout;
  constexpr float kBleed = 2;  // Rounding and later filters blur the picture's edge.
  const Box near = Box::around(picture.center_x(), picture.center_y(), picture.width + 2 * kBleed,
                               picture.height + 2 * kBleed);
  const uint8_t color = pixels.row(0)[layout.green];
  for (int y = 0; y < pixels.height; y += 2) {
    for (int x = 0; x < pixels.width; x += 2) {
      const bool outside =
          intersection(near, {static_cast<float>(x), static_cast<float>(y), 1, 1}).area() == 0;
      if (outside && pixels.row(y)[x * layout.step + layout.green] != color) return false;
    }
  }
  return true;
}

}  // namespace

Box Mapping::operator()(const Box& box) const {
  const float sx = area.width / static_cast<float>(analyzed_width);
  const float sy = area.height / static_cast<float>(analyzed_height);
  const Box mapped = rounded({area.x + box.x * sx, area.y + box.y * sy, box.width * sx, box.height * sy});
  return {std::min(mapped.x, area.right() - 1), std::min(mapped.y, area.bottom() - 1),
          std::max(mapped.width, 1.F), std::max(mapped.height, 1.F)};
}

void mark_geometry(const Frame& frame, uint64_t source) {
  MarkMeta::add(frame.buffer,
                {source, frame.info.width, frame.info.height, frame.info.width, frame.info.height});
}

std::optional<Mapping> find_mapping(const Frame& frame, uint64_t source) {
  for (const Mark* mark : MarkMeta::all(frame.buffer)) {
    if (mark->source != source || mark->width != frame.info.width || mark->height != frame.info.height)
      continue;
    const Box whole{0, 0, static_cast<float>(mark->width), static_cast<float>(mark->height)};
    const Box inset =
        rounded(Box::around(whole.center_x(), whole.center_y(),
                            static_cast<float>(std::max(mark->width * mark->width_share, 1.0)),
                            static_cast<float>(std::max(mark->height * mark->height_share, 1.0))));
    const bool bordered = mark->may_have_borders() && is_border(frame, inset);
    return Mapping{bordered ? inset : whole, mark->analyzed_width, mark->analyzed_height};
  }
  return std::nullopt;
}

}  // namespace subcat::gst
