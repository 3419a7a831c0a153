#pragma once

#include "kernels/convolve.h"

namespace subcat::kernels {

using Convolve = void(const ConvolutionRow& row);

// clang-format off
namespace plain { Convolve convolve; }
namespace avx2 { Convolve convolve; }
namespace avx512 { Convolve convolve; }
namespace neon { Convolve convolve; }
namespace neon_dot { Convolve convolve; }
// clang-format on

}  // namespace subcat::kernels
