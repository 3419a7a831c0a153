#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "kernels/convolve_sets.h"
#include "kernels/instruction_set.h"

namespace subcat::kernels {

PackedWeights::PackedWeights(std::span<const int8_t> weights, int channels) {
  const size_t fan_in = weights.size() / channels;
  lines_.resize((channels + kConvolutionBlock - 1) / kConvolutionBlock * fan_in / 4);
  for (int c = 0; c < channels; ++c) {
    for (size_t i = 0; i < fan_in; ++i)
      lines_[(c / kConvolutionBlock * fan_in + i) / 4].weights[c % kConvolutionBlock * 4 + i % 4] =
          weights[c * fan_in + i];
  }
}

PackedWeights pack_depthwise(std::span<const int8_t> weights, int size) {
  const int channels = static_cast<int>(weights.size()) / (size * size);
  const int column_bytes = (size + 3) / 4 * 4;
  std::vector<int8_t> columns(static_cast<size_t>(channels) * size * column_bytes);
  for (int i = 0; i < std::ssize(weights); ++i)
    columns[(i / (size * size) * size + i % size) * column_bytes + i / size % size] = weights[i];
  return {columns, channels};
}

#if defined(__x86_64__)
std::vector<Convolve*> convolutions_from_avx2() {
  std::vector<Convolve*> usable = {avx2::convolve};
  unsigned features = 0, unused = 0;
  if (__get_cpuid_count(7, 1, &features, &unused, &unused, &unused) != 0 && (features & bit_AVXVNNI) != 0)
    usable.push_back(avx_vnni::convolve);
  if (__builtin_cpu_supports("avx512vnni")) usable.push_back(avx512::convolve);
  return usable;
}
#endif

void convolve(const ConvolutionRow& row) {
  switch (instruction_set()) {
#if defined(__x86_64__)
    case InstructionSet::kAvx512:
      return avx512::convolve(row);
    case InstructionSet::kAvx2: {
      // Highway has no target for the byte products of Cascade Lake, or of Alder Lake and its heirs. A CPU
      // with VBMI2 has a better target, so it is here only to be measured with AVX2.
      static Convolve* const best =
          __builtin_cpu_supports("avx512vbmi2") ? avx2::convolve : convolutions_from_avx2().back();
      return best(row);
    }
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
