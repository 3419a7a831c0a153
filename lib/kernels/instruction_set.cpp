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

InstructionSet included_set() {
  constexpr InstructionSet kSet = included_in(HWY_TARGET);
#if defined(__aarch64__)
  static const bool has_dot = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
  if (kSet == InstructionSet::kNeon && has_dot) return InstructionSet::kNeonDot;
#endif
  return kSet;
}

}  // namespace subcat::kernels::HWY_NAMESPACE

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(included_set);

InstructionSet instruction_set() { return HWY_DYNAMIC_DISPATCH(included_set)(); }

}  // namespace subcat::kernels
#endif
