#pragma once

#include <array>
#include <optional>

#include "subcat/box.h"
#include "subcat/image.h"

namespace subcat {

/// A few hundred pixels from the middle of an object, by which it is found again a moment later.
class PixelPatch {
 public:
  PixelPatch(const FrameView& frame, const Box& box);

  /// `expected`, moved to where the pixels match best; nothing if no place nearby stands out.
  std::optional<Box> find(const FrameView& frame, const Box& expected) const;

 private:
  static constexpr int kSide = 16;
  using Samples = std::array<uint8_t, size_t{kSide} * kSide>;

  static Samples sample(const FrameView& frame, const Box& box);

  Box box_;
  Samples samples_;
};

}  // namespace subcat
