// Highway 1.0 has no product of unsigned and signed bytes, so kernels that need one are intrinsics:
//
//   NAME.h       the plain functions that the library calls
//   NAME_sets.h  what each instruction set provides, in a namespace of its name
//   NAME_SET.cpp one set, between SUBCAT_BEGIN_SET and SUBCAT_END_SET. Other headers are included before
//                that, so that no inline function is shared with a CPU that cannot run it.
//   NAME.cpp     a switch on instruction_set()
#pragma once

#include <hwy/base.h>
#include <hwy/detect_targets.h>

#define SUBCAT_BEGIN_SSE4 HWY_PUSH_ATTRIBUTES("ssse3,sse4.1,sse4.2")
#define SUBCAT_BEGIN_AVX2 HWY_PUSH_ATTRIBUTES("avx2,fma,bmi,bmi2")
#define SUBCAT_BEGIN_AVX_VNNI HWY_PUSH_ATTRIBUTES("avx2,fma,bmi,bmi2,avxvnni")
#define SUBCAT_BEGIN_AVX512 \
  HWY_PUSH_ATTRIBUTES("avx2,fma,bmi,bmi2,avx512f,avx512vl,avx512dq,avx512bw,avx512vnni")
#define SUBCAT_END_SET HWY_POP_ATTRIBUTES

namespace subcat::kernels {

/// kAvx512 includes VNNI, and kNeonDot Arm's dot products.
enum class InstructionSet { kPlain, kSse4, kAvx2, kAvx512, kNeon, kNeonDot };

/// Each CPU family has a range of targets, in which better ones have lower values. That also covers those
/// which a later Highway adds.
constexpr InstructionSet included_in(int64_t target) {
  if (target <= HWY_AVX3_DL) return InstructionSet::kAvx512;
  if (target <= HWY_AVX2) return InstructionSet::kAvx2;
  if (target <= HWY_SSE4) return InstructionSet::kSse4;
  const bool is_arm =
      target > int64_t{1} << HWY_HIGHEST_TARGET_BIT_X86 && target <= int64_t{1} << HWY_HIGHEST_TARGET_BIT_ARM;
  return is_arm ? InstructionSet::kNeon : InstructionSet::kPlain;
}

/// The best that Highway's chosen target includes, so tests reach each by choosing a target. It is cheap.
InstructionSet instruction_set();

}  // namespace subcat::kernels
