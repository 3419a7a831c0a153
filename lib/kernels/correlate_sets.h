// All sets give exactly the same sums.
#pragma once

#include "kernels/correlate.h"

namespace subcat::kernels {

/// As `dot` and `correlate`.
using Dot = int32_t(const Filter& filter, const FeatureMap& features, Cell corner);
using Correlate = void(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
                       int32_t* results);

// clang-format off
namespace plain { Dot dot; Correlate correlate; }
namespace avx2 { Dot dot; Correlate correlate; }
namespace avx512 { Correlate correlate; }
namespace neon { Dot dot; Correlate correlate; }
namespace neon_dot { Dot dot; Correlate correlate; }
// clang-format on

}  // namespace subcat::kernels
