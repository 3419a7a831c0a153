// Included once for each target, after <hwy/highway.h>, by kernels that multiply bytes.
#undef SUBCAT_BEFORE_NAMESPACE

// Highway 1.0 checks the CPU for AVX-512 VNNI on this target, but does not let the compiler use it.
#if HWY_TARGET == HWY_AVX3_DL
#define SUBCAT_BEFORE_NAMESPACE() HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",avx512vnni") static_assert(true)
#else
#define SUBCAT_BEFORE_NAMESPACE() HWY_BEFORE_NAMESPACE()
#endif
