#pragma once

#include <cstdint>
#include <vector>

#include "subcat/export.h"

namespace subcat::train {

/// Tells a picture that has been met before.
struct SUBCAT_API Likeness {
  static constexpr int kThumbnailSide = 32;

  uint64_t exact = 0;  ///< Equal for equal pixels, whatever the file's name and metadata. Of 48 bits.
  uint64_t rough = 0;  ///< Few bits change when the picture is scaled, compressed or relit.
  std::vector<uint8_t> thumbnail;  ///< Grey, of kThumbnailSide squared.

  /// The rough hash of its mirror image.
  uint64_t mirrored() const { return rough ^ 0xAAAAAAAAAAAAAAAA; }
  /// Mirror images are near too.
  bool is_near(uint64_t other_rough) const;
};

}  // namespace subcat::train
