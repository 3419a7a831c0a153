project('subcat', 'cpp',
  version: '0.3.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'optimization=2', 'debug=false',
    'unity=on', 'unity_size=100'])

cpp = meson.get_compiler('cpp')
# Fused multiply-adds would make features differ between CPUs.
add_project_arguments('-ffp-contract=off', '-Wshadow', '-Wno-missing-field-initializers', language: 'cpp')
# In a unity build, GCC takes every source file for a header.
add_project_arguments(cpp.get_supported_arguments('-Wno-subobject-linkage'), language: 'cpp')

model_dir = get_option('prefix') / get_option('datadir') / 'subcat' / 'models'
# Outside /usr, the loader would not find libsubcat by itself.
library_rpath = get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir')

eigen = dependency('eigen3', include_type: 'system')
fmt = dependency('fmt', include_type: 'system')
glib = dependency('glib-2.0', version: '>= 2.66', include_type: 'system')
highway = dependency('libhwy', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')
tbb = dependency('tbb', include_type: 'system')

dl = dependency('dl')

with_tool_parts = get_option('tool') or get_option('benchmarks') or get_option('fuzzers')
with_training = with_tool_parts or get_option('tests') or get_option('python')
if with_training
  # Debian keeps opencv4.pc in the package that pulls in every module, so the few needed are found one by one.
  opencv_headers = declare_dependency(include_directories: include_directories(get_option('opencv_include_dir'), is_system: true))
  opencv = [opencv_headers, cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc')]
  opencv_codecs = cpp.find_library('opencv_imgcodecs')
endif

subdir('lib')
if get_option('plugin')
  subdir('lib/gst')
  subdir('plugins')
endif
if with_tool_parts
  subdir('tools')
  subdir('models/backgrounds')
endif

bundled_files = files('models/NOTICE', 'models/backgrounds.jpg', 'models/base.subcat', 'models/coco.subcat',
  'models/face.subcat', 'models/pedestrian.subcat', 'models/person.subcat', 'models/scenes15.subcat', 'models/voc20.subcat')
install_data(bundled_files, install_dir: model_dir)
if get_option('python')
  subdir('python/subcat')
endif

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', meson.project_build_root() / 'plugins')
devenv.prepend('SUBCAT_MODEL_PATH', meson.project_source_root() / 'models')
devenv.prepend('PATH', meson.project_build_root() / 'tools')
if get_option('python')
  devenv.prepend('PYTHONPATH', meson.project_build_root() / 'python')
endif
devenv.set('SUBCAT_BUILD', meson.project_build_root())
meson.add_devenv(devenv)

if get_option('tests') or get_option('benchmarks')
  subdir('pipelines')
  subdir('tests')
endif
if get_option('fuzzers')
  subdir('tests/fuzz')
endif
