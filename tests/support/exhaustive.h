#pragma once

#include <vector>

#include "subcat/detection.h"
#include "subcat/model.h"
#include "subcat/pyramid.h"

namespace subcat::test {

/// Equation 4 at every window, in floats, with no cascade. A `min_height` of 0 is the detector's default.
std::vector<Candidate> scan_exhaustively(const Model& model, const Pyramid& pyramid, float min_height = 0);

}  // namespace subcat::test
