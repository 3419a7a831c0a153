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
  codecs = shared_library('subcat-codecs', 'picture/codecs/codecs.cpp', 'picture/codecs/gif.cpp', 'picture/codecs/heif.cpp',
    'picture/codecs/profiles.cpp', 'picture/codecs/tiff.cpp',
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

if not with_training
  subdir_done()
endif

pugixml = dependency('pugixml', include_type: 'system')
yaml = dependency('yaml-cpp', include_type: 'system')
jpeg = [dependency('libjpeg', include_type: 'system'), dependency('libexif', include_type: 'system')]
archive = dependency('libarchive', include_type: 'system')
lcms = dependency('lcms2', include_type: 'system')
# libcsv has no pkg-config file.
csv = cpp.find_library('csv', has_headers: 'csv.h')
dlib = dependency('dlib-1', include_type: 'system')

# Debian has no pkg-config file for oneDNN. Its threads are OpenMP's, which training switches off.
onednn = [cpp.find_library('dnnl'), cpp.find_library('gomp')]

train_needs = [subcat_internal, archive, csv, dlib, eigen, jpeg, lcms, opencv, pugixml, yaml]
vectorized = ['-fno-math-errno', '-fno-trapping-math'] + cpp.get_supported_arguments('-fvect-cost-model=dynamic')
train_parts = [train_kernels]
foreach folder : ['picture', 'dataset/formats', 'dataset', 'eval', 'train/common', 'train/hog', 'train/scene', 'train/net', 'train']
  subdir(folder)
  train_parts += static_library(folder.underscorify(), sources,
    cpp_args: folder == 'train/net' ? vectorized : [],
    implicit_include_directories: false,
    gnu_symbol_visibility: 'inlineshidden',
    dependencies: [train_needs, folder == 'train/net' ? onednn : []])
endforeach

libsubcat_train = shared_library('subcat-train',
  gnu_symbol_visibility: 'inlineshidden',
  link_args: export_args,
  link_depends: exports,
  # Nothing refers to the codecs, so they are built first, but not linked.
  link_with: codecs,
  link_whole: train_parts + unwinder,
  dependencies: [train_needs, onednn],
  version: meson.project_version(),
  install: true,
  install_rpath: library_rpath)
import('pkgconfig').generate(
  name: 'subcat-train',
  description: 'Training and evaluation of subcat models',
  version: meson.project_version(),
  requires: 'subcat',
  libraries: ['-L${libdir}', '-lsubcat-train'])

# The tool also decodes pictures, and the tests look inside.
subcat_train = declare_dependency(link_with: [codecs] + train_parts, dependencies: [subcat_internal, eigen, opencv])
