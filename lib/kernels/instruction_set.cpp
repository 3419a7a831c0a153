#include "kernels/instruction_set.h"

#if defined(__aarch64__)
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/instruction_set.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace subcat::kernels::HWY_NAMESPACE {

// Better targets have lower values, so those that a later Highway adds are covered too.
InstructionSet included_set() {
#if defined(__x86_64__) && HWY_TARGET <= HWY_AVX3_DL
  return InstructionSet::kAvx512;
#elif defined(__x86_64__) && HWY_TARGET <= HWY_AVX2
  return InstructionSet::kAvx2;
#elif defined(__x86_64__) && HWY_TARGET <= HWY_SSE4
  return InstructionSet::kSse4;
#elif defined(__aarch64__) && HWY_TARGET < HWY_EMU128
  static const bool has_dot = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
  return has_dot ? InstructionSet::kNeonDot : InstructionSet::kNeon;
#else
  return InstructionSet::kPlain;
#endif
}

}  // namespace subcat::kernels::HWY_NAMESPACE

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(included_set);

InstructionSet instruction_set() { return HWY_DYNAMIC_DISPATCH(included_set)(); }

}  // namespace subcat::kernels
#endif
