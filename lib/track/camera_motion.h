#pragma once

#include <array>

#include "subcat/image.h"
#include "subcat/shape.h"

namespace subcat {

/// Notices a camera that pans or shakes, and cuts to another shot, from thumbnails.
class CameraMotion {
 public:
  /// How far the whole picture has moved since the last call, in pixels; up to an eighth of a side.
  Point update(const FrameView& frame);
  /// Whether that frame began another shot.
  bool is_cut() const { return unlike_frames_ == 1; }
  void forget() {
    known_ = false;
    unlike_frames_ = 0;
  }

 private:
  static constexpr int kColumns = 80;
  static constexpr int kRows = 60;
  static constexpr int kReach = 8;
  using Thumbnail = std::array<uint8_t, size_t{kColumns} * kRows>;

  static Thumbnail thumbnail_of(const FrameView& frame);
  int difference(const Thumbnail& now, int dx, int dy) const;
  bool is_unlike(const Thumbnail& now, int dx, int dy) const;

  Thumbnail last_{};
  bool known_ = false;
  int64_t unlike_frames_ = 0;  // In a row. Several are a fast pan, or frames that lie far apart.
};

}  // namespace subcat
