lib_includes = include_directories('include', '.')

# Kernels are built for AVX-512 with VNNI, AVX2, SSE4 and plain C++, or for the targets of another CPU family.
kernel_args = ['-DHWY_WANT_AVX3_DL', '-DHWY_DISABLED_TARGETS=(HWY_AVX3|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)']
# Each kernel includes itself once for every target, so none can share a unity file.
kernel_options = ['unity=off'] + (get_option('b_sanitize') == 'none' ? ['optimization=3'] : [])

kernels = static_library('kernels',
  'kernels/correlate.cpp',
  'kernels/distance_transform.cpp',
  'kernels/hog_strip.cpp',
  'kernels/luma.cpp',
  'kernels/matrix_product.cpp',
  'kernels/resample.cpp',
  'kernels/sketch.cpp',
  cpp_args: kernel_args + '-fno-math-errno',
  override_options: kernel_options,
  include_directories: lib_includes,
  dependencies: highway)

libsubcat = shared_library('subcat',
  'assignment.cpp',
  'calibration.cpp',
  'changes.cpp',
  'counter.cpp',
  'glyphs.cpp',
  'redaction.cpp',
  'shapes.cpp',
  'tracker.cpp',
  'detector.cpp',
  'files.cpp',
  'filter.cpp',
  'hog.cpp',
  'image.cpp',
  'likeness.cpp',
  'merging.cpp',
  'model.cpp',
  'model_file.cpp',
  'model_store.cpp',
  'pyramid.cpp',
  'record.cpp',
  'scene/classifier.cpp',
  'scene/descriptor.cpp',
  'scene/gist.cpp',
  'scene/model_file.cpp',
  'scene/smoother.cpp',
  'scanning.cpp',
  'scoring.cpp',
  'tensor_file.cpp',
  'window.cpp',
  cpp_args: ['-DSUBCAT_MODEL_DIR="@0@"'.format(model_dir), '-fno-math-errno'],
  include_directories: lib_includes,
  link_whole: kernels,
  dependencies: [eigen, fmt, glib, highway, json, tbb],
  version: meson.project_version(),
  install: true)

install_subdir('include/subcat', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  name: 'subcat',
  description: 'Object detection and scene classification on a CPU',
  version: meson.project_version(),
  libraries: ['-L${libdir}', '-lsubcat'])

subcat = declare_dependency(link_with: libsubcat, include_directories: 'include')
subcat_internal = declare_dependency(link_with: libsubcat, include_directories: lib_includes,
  dependencies: [fmt, glib, json, tbb])
