#pragma once

#include <pango/pangocairo.h>

#include <functional>
#include <string>

#include "gst/mapping.h"
#include "gst/video_frame.h"

namespace subcat::gst {

struct Color {
  double red = 0;
  double green = 0;
  double blue = 0;
};

/// Collects small Cairo drawings, and blends them into a frame of any format in kVideoCaps.
class Canvas {
 public:
  Canvas();

  /// Starts an empty drawing. Lines and text are sized to suit the picture, whose pixels all calls use.
  void begin(const Mapping& picture);
  bool empty() const { return drawings_.empty(); }
  void blend_into(GstVideoFrame* frame) const;

  void outline(const Box& box, Color color);
  void path(const std::vector<Point>& points, bool closed, Color color);
  /// Plain text on a plate with its bottom left at `corner`, moved into the frame if need be.
  void caption(const std::string& text, Point corner, Color color);
  /// The same above the box, inside its top or below it, wherever no other caption is. Returns false if
  /// nowhere.
  bool caption_if_room(const std::string& text, const Box& box, Color color);
  void image(const ImageView& grey);

 private:
  struct Drawing {
    int left = 0, right = 0;  // Its columns of the frame. The composition is placed within those.
    std::unique_ptr<GstVideoOverlayComposition, MiniObjectUnref> composition;
  };

  void paint(const Box& area, const std::function<void(cairo_t*)>& draw);
  /// Lays the text out, and returns its plate's size.
  Box plate_for(const std::string& text);
  Box plate_at(Box plate, Point corner) const;
  void paint_plate(const Box& plate, Color color);

  std::vector<Box> plates_;
  Mapping picture_{0, 0};
  float pen_ = 1;
  std::unique_ptr<PangoFontMap, Unref> fonts_;  // Its own: the default one is tied to a thread.
  std::unique_ptr<PangoLayout, Unref> layout_;
  std::vector<Drawing> drawings_;
};

}  // namespace subcat::gst
