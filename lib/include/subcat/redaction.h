#pragma once

#include <cstddef>
#include <cstdint>

#include "subcat/box.h"

namespace subcat {

enum class RedactionMethod { kBlur, kPixelate, kFill };

/// One 8-bit colour component of a frame, planar or packed.
struct Component {
  uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  int step = 1;  ///< Bytes from one sample to the next.
  ptrdiff_t stride = 0;
  uint8_t black = 0;
};

/// Overwrites every sample that `area`, in the component's own coordinates, touches. Blurring and pixelating
/// keep only the means of a grid that is 4 blocks across its shorter side, so nothing finer can be recovered.
void redact(const Component& component, const Box& area, RedactionMethod method);

}  // namespace subcat
