#pragma once

#include <cstring>

#include "kernels/sketch.h"

namespace subcat::kernels {

/// As `find_sketch_hits`.
using FindHits = void(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                      std::vector<Cell>& hits);

// clang-format off
namespace plain { FindHits find_hits; }
namespace sse4 { FindHits find_hits; }
namespace avx2 { FindHits find_hits; }
namespace avx512 { FindHits find_hits; }
namespace neon { FindHits find_hits; }
namespace neon_dot { FindHits find_hits; }
// clang-format on

}  // namespace subcat::kernels
