// What AVX2 and AVX-VNNI have in common. Include it where the compiler may use the set.
#pragma once

namespace subcat::kernels {

template <int Cells>
struct YmmOps {
  using Sums = int32_t __attribute__((vector_size(32)));
  using Weights = __m256i;
  static constexpr int kLanes = 8;
  static constexpr int kRegisters = 2;
  static constexpr int kCells = Cells;

  static Sums zero() { return Sums{}; }
  static Weights load(const int8_t* weights) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(weights));
  }
  static __m256i broadcast(const uint8_t* four) { return _mm256_broadcastd_epi32(_mm_loadu_si32(four)); }
  static __m256 to_floats(Sums sums) { return __builtin_convertvector(sums, __m256); }
  static __m256 load(const float* values) { return _mm256_loadu_ps(values); }
  static Sums widen(const uint8_t* bytes) { return Sums(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes))); }
  static __m256i as_bytes(Sums lanes) { return __m256i(lanes); }
  static void store(__m256 values, uint8_t* bytes) {
    const __m256i whole = _mm256_cvtps_epi32(_mm256_min_ps(values, _mm256_set1_ps(kMostActivation)));
    const __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
    _mm_storeu_si64(bytes, _mm_packus_epi16(words, words));
  }
};

}  // namespace subcat::kernels
