#pragma once

#include <array>
#include <vector>

#include "detect/hog/window.h"
#include "subcat/detection.h"

namespace subcat {

/// A window with its latent variables: the subcategory, and where each part went.
struct Placement {
  int subcategory = 0;
  Window window;
  float score = 0;
  std::array<std::array<int8_t, 2>, kMaxParts> shifts{};
};

/// Equation 4 for one window, with each part at its best place. The gate is not consulted.
SUBCAT_API Placement place(const Mixture& mixture, int subcategory, const Pyramid& pyramid,
                           const Window& window);

/// The regressed box, clipped to the frame.
SUBCAT_API Box predict_box(const Mixture& mixture, const Pyramid& pyramid, const Placement& placement);

}  // namespace subcat
