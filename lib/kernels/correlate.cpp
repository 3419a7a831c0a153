#include "kernels/correlate.h"

#include <utility>

#include "kernels/correlate_sets.h"
#include "kernels/instruction_set.h"

namespace subcat::kernels {
namespace {

std::pair<Dot*, Correlate*> tuned() {
  switch (instruction_set()) {
#if defined(__x86_64__)
    case InstructionSet::kAvx512:
      return {avx2::dot, avx512::correlate};
    case InstructionSet::kAvx2:
      return {avx2::dot, avx2::correlate};
#elif defined(__aarch64__)
    case InstructionSet::kNeonDot:
      return {neon_dot::dot, neon_dot::correlate};
    case InstructionSet::kNeon:
      return {neon::dot, neon::correlate};
#endif
    default:
      return {plain::dot, plain::correlate};
  }
}

}  // namespace

int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner) {
  return tuned().first(filter, features, corner);
}

void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results) {
  tuned().second(filter, features, corner, columns, rows, results);
}

}  // namespace subcat::kernels
