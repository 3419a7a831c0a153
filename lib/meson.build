lib_includes = include_directories('include', '.')

subdir('kernels')

# Each folder is compiled as one unit: its large headers are read once, and an edit rebuilds no other folder.
lib_parts = [kernels]
foreach folder : ['image', 'features', 'detect', 'scene', 'track', 'redact', 'io']
  subdir(folder)
  lib_parts += static_library(folder, sources,
    cpp_args: ['-fno-math-errno'] + (folder == 'io' ? ['-DSUBCAT_MODEL_DIR="@0@"'.format(model_dir)] : []),
    gnu_symbol_visibility: 'inlineshidden',
    include_directories: lib_includes,
    implicit_include_directories: false,
    dependencies: [eigen, fmt, glib, highway, json, tbb])
endforeach

# For every shared library that exceptions pass through. 32-bit Arm unwinds by other rules.
unwinder = []
if host_machine.system() == 'linux' and host_machine.cpu_family() != 'arm'
  unwinder += static_library('unwinder', 'runtime/unwinder.cpp', cpp_args: ['-fno-exceptions', '-fno-lto'],
    dependencies: dl)
endif

exports = files('exports.map')
export_args = '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'
libsubcat = shared_library('subcat',
  link_args: export_args,
  link_depends: exports,
  link_whole: lib_parts + unwinder,
  dependencies: [dl, fmt, glib, highway, tbb],
  version: meson.project_version(),
  install: true)

if with_training
  codec_needs = [fmt, opencv, opencv_codecs, cpp.find_library('gif'), dependency('libheif', include_type: 'system')]
  codecs = shared_library('subcat-codecs', 'codecs/codecs.cpp', 'codecs/gif.cpp', 'codecs/heif.cpp',
    gnu_symbol_visibility: 'inlineshidden',
    include_directories: lib_includes,
    link_whole: unwinder,
    dependencies: codec_needs,
    version: meson.project_version(),
    install: true)
endif

install_subdir('include/subcat', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  name: 'subcat',
  description: 'Object detection and scene classification on a CPU',
  version: meson.project_version(),
  libraries: ['-L${libdir}', '-lsubcat'])

subcat = declare_dependency(link_with: libsubcat, include_directories: 'include')
# The kernels keep no state, so whatever needs one takes a copy.
subcat_internal = declare_dependency(link_with: [libsubcat, kernels], include_directories: lib_includes,
  dependencies: [fmt, glib, json, tbb])
