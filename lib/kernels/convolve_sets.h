#pragma once

#include <vector>

#include "kernels/convolve.h"

namespace subcat::kernels {

using Convolve = void(const ConvolutionRow& row);

// clang-format off
namespace plain { Convolve convolve; }
namespace avx2 { Convolve convolve; }
namespace avx_vnni { Convolve convolve; }
namespace avx512 { Convolve convolve; }
namespace neon { Convolve convolve; }
namespace neon_dot { Convolve convolve; }
// clang-format on

#if defined(__x86_64__)
/// Those that a CPU with AVX2 can run, the fastest last.
std::vector<Convolve*> convolutions_from_avx2();
#endif

}  // namespace subcat::kernels
