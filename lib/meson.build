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
  codec_needs = [fmt, opencv, opencv_codecs, cpp.find_library('gif')]
  foreach name : ['libheif', 'libpng', 'libtiff-4', 'libwebpdemux']
    codec_needs += dependency(name, include_type: 'system')
  endforeach
  codecs = shared_library('subcat-codecs', 'codecs/codecs.cpp', 'codecs/gif.cpp', 'codecs/heif.cpp',
    'codecs/profiles.cpp', 'codecs/tiff.cpp',
    gnu_symbol_visibility: 'inlineshidden',
    include_directories: lib_includes,
    link_whole: unwinder,
    dependencies: codec_needs,
    version: meson.project_version(),
    install: true)
endif

if with_tool_parts
  media_module_needs = []
  foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libswscale', 'gstreamer-audio-1.0', 'gstreamer-pbutils-1.0',
                  'gstreamer-video-1.0']
    media_module_needs += dependency(name, include_type: 'system')
  endforeach
  media_module = shared_library('subcat-media', 'media/damage.cpp', 'media/file.cpp', 'media/input.cpp', 'media/media.cpp',
    'media/sound.cpp', 'media/video_frames.cpp',
    gnu_symbol_visibility: 'inlineshidden',
    include_directories: lib_includes,
    link_whole: unwinder,
    dependencies: media_module_needs,
    version: meson.project_version(),
    install: get_option('tool'))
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
