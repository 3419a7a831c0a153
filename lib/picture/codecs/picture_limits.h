#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/core/types.hpp>

#include "subcat/error.h"
#include "subcat/image.h"

namespace subcat::train {

inline constexpr int64_t kMaxImagePixels = 128'000'000;

inline bool is_oversized(cv::Size size) {
  return std::max(size.width, size.height) > kMaxFrameSide ||
         int64_t{size.width} * size.height > kMaxImagePixels;
}

struct SUBCAT_API OversizedError : Error {
  using Error::Error;
};

inline void require_within_limits(cv::Size size) {
  if (!is_oversized(size)) return;
  throw OversizedError(fmt::format("{}x{} pixels is over the limit of {} a side or {} megapixels", size.width,
                                   size.height, kMaxFrameSide, kMaxImagePixels / 1'000'000));
}

}  // namespace subcat::train
