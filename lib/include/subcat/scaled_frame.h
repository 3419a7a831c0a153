#pragma once

#include <memory>

#include "subcat/image.h"

namespace subcat {

inline constexpr int kLevelsPerOctave = 5;

/// 2^(-level / 5).
SUBCAT_API double level_scale(int level);

/// The pixels that one side of a frame has at a level; at least 1.
SUBCAT_API int side_at_level(int side, int level);

/// One frame at every level: scaled by level_scale() about its top left corner, to side_at_level() pixels.
/// All is made on first demand, from halvings that are kept. The const methods may be called from many
/// threads.
class SUBCAT_API ScaledFrame {
 public:
  static constexpr int kCoarsestLevel = 50;

  ScaledFrame();
  ~ScaledFrame();

  /// Starts on another frame and keeps the memory. The pixels are borrowed until the next reset.
  /// Throws Error for an empty frame or one larger than kMaxFrameSide.
  void reset(const FrameView& frame);

  const FrameView& frame() const { return frame_; }
  /// For a level of 0 or more.
  ImageView luma(int level) const;
  /// For any level. A grey frame gives three equal planes.
  void rgb(int level, RgbImage& result) const;

 private:
  struct Cache;

  FrameView frame_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace subcat
