#include "kernels/instruction_set.h"

#include <map>

#include "every_target.h"

namespace subcat::test {
namespace {

using enum kernels::InstructionSet;

// Each target of the Highway at hand, whichever CPU family this is.
const std::map<int64_t, kernels::InstructionSet> kTunedFor = {
    {HWY_SCALAR, kPlain},
    {HWY_EMU128, kPlain},
    {HWY_SSSE3, kPlain},
    {HWY_SSE4, kSse4},
    {HWY_AVX2, kAvx2},
    {HWY_AVX3, kAvx2},
    {HWY_AVX3_DL, kAvx512},
    {HWY_NEON, kNeon},
    {HWY_SVE, kNeon},
    {HWY_SVE2_128, kNeon},
    {HWY_RVV, kPlain},
#ifdef HWY_SSE2
    {HWY_SSE2, kPlain},
#endif
#ifdef HWY_AVX3_ZEN4
    {HWY_AVX3_ZEN4, kAvx512},
#endif
#ifdef HWY_AVX3_SPR
    {HWY_AVX3_SPR, kAvx512},
#endif
#ifdef HWY_AVX10_2
    {HWY_AVX10_2, kAvx512},
#endif
#ifdef HWY_NEON_WITHOUT_AES
    {HWY_NEON_WITHOUT_AES, kNeon},
#endif
#ifdef HWY_NEON_BF16
    {HWY_NEON_BF16, kNeon},
#endif
};

TEST(InstructionSet, EveryTargetHasItsTunedKernels) {
  for (const auto& [target, set] : kTunedFor) EXPECT_EQ(kernels::included_in(target), set) << target;
}

TEST(InstructionSet, FollowsTheChosenTarget) {
  on_every_target([](int64_t target) {
    const kernels::InstructionSet chosen = kernels::instruction_set();
    EXPECT_EQ(chosen == kNeonDot ? kNeon : chosen, kTunedFor.at(target));
  });
}

}  // namespace
}  // namespace subcat::test
