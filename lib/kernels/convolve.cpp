#include "kernels/convolve_sets.h"
#include "kernels/instruction_set.h"

namespace subcat::kernels {

void convolve(const ConvolutionRow& row) {
  switch (instruction_set()) {
#if defined(__x86_64__)
    case InstructionSet::kAvx512:
      return avx512::convolve(row);
    case InstructionSet::kAvx2:
      return avx2::convolve(row);
#elif defined(__aarch64__)
    case InstructionSet::kNeonDot:
      return neon_dot::convolve(row);
    case InstructionSet::kNeon:
      return neon::convolve(row);
#endif
    default:
      return plain::convolve(row);
  }
}

}  // namespace subcat::kernels
