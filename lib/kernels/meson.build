# Kernels are built for AVX-512 with VNNI, AVX2, SSE4 and plain C++, or for the targets of another CPU family.
kernel_args = ['-DHWY_WANT_AVX3_DL', '-DHWY_DISABLED_TARGETS=(HWY_AVX3|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)']
# Each kernel includes itself once for every target, so none can share a unity file.
kernel_options = ['unity=off'] + (get_option('b_sanitize') == 'none' ? ['optimization=3'] : [])

kernels = static_library('kernels',
  'correlate.cpp',
  'distance_transform.cpp',
  'hog_strip.cpp',
  'luma.cpp',
  'matrix_product.cpp',
  'resample.cpp',
  'sketch.cpp',
  cpp_args: kernel_args + '-fno-math-errno',
  override_options: kernel_options,
  include_directories: lib_includes,
  dependencies: highway)

train_kernels = static_library('train-kernels', 'byte_vectors.cpp',
  cpp_args: kernel_args,
  override_options: kernel_options,
  include_directories: lib_includes,
  dependencies: highway)
