#include "gst/canvas.h"

#include <algorithm>
#include <utility>

namespace subcat::gst {
namespace {

void set_color(cairo_t* cairo, Color color) {
  cairo_set_source_rgb(cairo, color.red, color.green, color.blue);
}

// Blending unpacks and packs whole rows, so it is shown only these columns. `left` must be even.
GstVideoFrame columns_of(GstVideoFrame frame, int left, int right) {
  const GstVideoFormatInfo* format = frame.info.finfo;
  for (int plane = 0; plane < static_cast<int>(format->n_planes); ++plane) {
    int components[GST_VIDEO_MAX_COMPONENTS];
    gst_video_format_info_component(format, plane, components);
    frame.data[plane] = static_cast<uint8_t*>(frame.data[plane]) +
                        (left >> format->w_sub[components[0]]) * format->pixel_stride[components[0]];
  }
  frame.info.width = std::min(right, frame.info.width) - left;
  return frame;
}

}  // namespace

Canvas::Canvas() : fonts_(pango_cairo_font_map_new()) {
  PangoContext* context = pango_font_map_create_context(fonts_.get());
  layout_.reset(pango_layout_new(context));
  g_object_unref(context);
  pango_layout_set_ellipsize(layout_.get(), PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(layout_.get(), TRUE);
}

void Canvas::begin(const Mapping& picture) {
  drawings_.clear();
  plates_.clear();
  if (picture == std::exchange(picture_, picture)) return;
  const int height = picture.height;
  pen_ = std::max(2.F, std::round(static_cast<float>(height) / 360));
  PangoFontDescription* font = pango_font_description_from_string("Sans");
  pango_font_description_set_absolute_size(font, std::max(11, height / 48) * PANGO_SCALE);
  pango_layout_set_font_description(layout_.get(), font);
  pango_font_description_free(font);
  pango_layout_set_width(layout_.get(), picture.width * PANGO_SCALE);
}

void Canvas::paint(const Box& area, const std::function<void(cairo_t*)>& draw) {
  const Box shown = rounded(clipped(area, picture_.width, picture_.height));
  if (shown.area() <= 0) return;
  const Box visible = picture_.to_frame(shown);
  const auto width = static_cast<int>(visible.width);
  const auto height = static_cast<int>(visible.height);
  const BufferPtr pixels(gst_buffer_new_allocate(nullptr, size_t{4} * width * height, nullptr));
  gst_buffer_memset(pixels.get(), 0, 0, gst_buffer_get_size(pixels.get()));
  gst_buffer_add_video_meta(pixels.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB,
                            width, height);
  GstMapInfo map;
  if (!gst_buffer_map(pixels.get(), &map, GST_MAP_READWRITE)) return;
  cairo_surface_t* surface =
      cairo_image_surface_create_for_data(map.data, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
  cairo_t* cairo = cairo_create(surface);
  const Point origin = picture_.to_frame(Point{0, 0});
  const Point right = picture_.to_frame(Point{1, 0});
  const Point down = picture_.to_frame(Point{0, 1});
  const cairo_matrix_t to_surface{right.x - origin.x, right.y - origin.y,   down.x - origin.x,
                                  down.y - origin.y,  origin.x - visible.x, origin.y - visible.y};
  cairo_set_matrix(cairo, &to_surface);
  draw(cairo);
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);
  gst_buffer_unmap(pixels.get(), &map);

  const auto x = static_cast<int>(visible.x);
  Drawing& drawing = drawings_.emplace_back(Drawing{GST_ROUND_DOWN_2(x), GST_ROUND_UP_2(x + width)});
  GstVideoOverlayRectangle* rectangle =
      gst_video_overlay_rectangle_new_raw(pixels.get(), x - drawing.left, static_cast<int>(visible.y), width,
                                          height, GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA);
  drawing.composition.reset(gst_video_overlay_composition_new(rectangle));
  gst_video_overlay_rectangle_unref(rectangle);
}

void Canvas::blend_into(GstVideoFrame* frame) const {
  for (const Drawing& drawing : drawings_) {
    GstVideoFrame columns = columns_of(*frame, drawing.left, drawing.right);
    gst_video_overlay_composition_blend(drawing.composition.get(), &columns);
  }
}

void Canvas::outline(const Box& box, Color color) {
  paint(box, [&](cairo_t* cairo) {
    set_color(cairo, color);
    cairo_set_line_width(cairo, 2 * pen_);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_stroke(cairo);
  });
}

void Canvas::path(const std::vector<Point>& points, bool closed, Color color) {
  const auto [left, right] =
      std::minmax_element(points.begin(), points.end(), [](Point a, Point b) { return a.x < b.x; });
  const auto [top, bottom] =
      std::minmax_element(points.begin(), points.end(), [](Point a, Point b) { return a.y < b.y; });
  paint({left->x - pen_, top->y - pen_, right->x - left->x + 2 * pen_, bottom->y - top->y + 2 * pen_},
        [&](cairo_t* cairo) {
          set_color(cairo, color);
          cairo_set_line_width(cairo, pen_);
          for (const Point point : points) cairo_line_to(cairo, point.x, point.y);
          if (closed) cairo_close_path(cairo);
          cairo_stroke(cairo);
        });
}

Box Canvas::plate_for(const std::string& text) {
  constexpr size_t kLongestText = 400;
  g_autofree char* valid =
      g_utf8_make_valid(text.c_str(), static_cast<gssize>(std::min(text.size(), kLongestText)));
  pango_layout_set_text(layout_.get(), valid, -1);
  int text_width = 0;
  int text_height = 0;
  pango_layout_get_pixel_size(layout_.get(), &text_width, &text_height);
  return {0, 0, static_cast<float>(text_width) + 2 * pen_, static_cast<float>(text_height)};
}

Box Canvas::plate_at(Box plate, Point corner) const {
  plate.x = std::max(std::min(corner.x, static_cast<float>(picture_.width) - plate.width), 0.F);
  plate.y = std::max(std::min(corner.y, static_cast<float>(picture_.height)) - plate.height, 0.F);
  return plate;
}

void Canvas::caption(const std::string& text, Point corner, Color color) {
  paint_plate(plate_at(plate_for(text), corner), color);
}

bool Canvas::caption_if_room(const std::string& text, const Box& box, Color color) {
  const Box size = plate_for(text);
  for (const float y : {box.y, box.y + size.height, box.bottom() + size.height, box.bottom()}) {
    const Box plate = plate_at(size, {box.x, y});
    if (std::ranges::any_of(plates_, [&](const Box& other) { return intersection(plate, other).area() > 0; }))
      continue;
    paint_plate(plate, color);
    return true;
  }
  return false;
}

void Canvas::paint_plate(const Box& plate, Color color) {
  plates_.push_back(plate);
  paint(plate, [&](cairo_t* cairo) {
    set_color(cairo, color);
    cairo_paint(cairo);
    set_color(cairo, {});
    cairo_move_to(cairo, plate.x + pen_, plate.y);
    pango_cairo_show_layout(cairo, layout_.get());
  });
}

void Canvas::image(const ImageView& grey) {
  paint({0, 0, kMaxFrameSide, kMaxFrameSide}, [&](cairo_t* cairo) {
    cairo_surface_t* mask = cairo_image_surface_create(CAIRO_FORMAT_A8, grey.width, grey.height);
    if (uint8_t* pixels = cairo_image_surface_get_data(mask)) {
      for (int y = 0; y < grey.height; ++y)
        std::copy_n(grey.row(y), grey.width, pixels + ptrdiff_t{y} * cairo_image_surface_get_stride(mask));
      cairo_surface_mark_dirty(mask);
    }
    cairo_paint(cairo);
    set_color(cairo, {1, 1, 1});
    cairo_mask_surface(cairo, mask, 0, 0);
    cairo_surface_destroy(mask);
  });
}

}  // namespace subcat::gst
