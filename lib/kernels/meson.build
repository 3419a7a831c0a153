# Kernels are built for AVX-512 with VNNI, AVX2, SSE4 and plain C++, or for the targets of another CPU family.
kernel_args = ['-DHWY_WANT_AVX3_DL', '-DHWY_DISABLED_TARGETS=(HWY_AVX3|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)']
# Each kernel includes itself once for every target, so none can share a unity file.
kernel_options = ['unity=off']
# As an argument, because a distribution's CXXFLAGS would undo the option, and some loops are left to the vectoriser.
kernel_speed = get_option('b_sanitize') == 'none' ? ['-O3'] : ['-O1']

kernels = static_library('kernels',
  'convolve.cpp',
  'convolve_avx2.cpp',
  'convolve_avx512.cpp',
  'convolve_avx_vnni.cpp',
  'convolve_neon.cpp',
  'convolve_plain.cpp',
  'correlate.cpp',
  'correlate_avx2.cpp',
  'correlate_avx512.cpp',
  'correlate_neon.cpp',
  'correlate_plain.cpp',
  'distance_transform.cpp',
  'fold.cpp',
  'hog_strip.cpp',
  'instruction_set.cpp',
  'luma.cpp',
  'matrix_product.cpp',
  'planes.cpp',
  'resample.cpp',
  'sketch.cpp',
  'sketch_avx2.cpp',
  'sketch_avx512.cpp',
  'sketch_neon.cpp',
  'sketch_plain.cpp',
  'sketch_sse4.cpp',
  cpp_args: kernel_args + kernel_speed + '-fno-math-errno',
  gnu_symbol_visibility: 'inlineshidden',
  override_options: kernel_options,
  include_directories: lib_includes,
  dependencies: highway)

train_kernels = static_library('train-kernels', 'byte_vectors.cpp', 'depthwise_passes.cpp',
  cpp_args: kernel_args + kernel_speed,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: kernel_options,
  include_directories: lib_includes,
  dependencies: highway)
