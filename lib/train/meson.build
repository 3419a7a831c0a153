pugixml = dependency('pugixml', include_type: 'system')
yaml = dependency('yaml-cpp', include_type: 'system')
jpeg = [dependency('libjpeg', include_type: 'system'), dependency('libexif', include_type: 'system')]
dlib = dependency('dlib-1', include_type: 'system')

# Debian keeps opencv4.pc in the package that pulls in every module, so the few needed are found one by one.
opencv_headers = declare_dependency(include_directories: include_directories(get_option('opencv_include_dir'), is_system: true))
opencv = [opencv_headers]
foreach module : ['core', 'imgproc', 'imgcodecs']
  opencv += cpp.find_library('opencv_' + module)
endforeach

sources = files(
  'linear_algebra.cpp',
  'precision_recall.cpp',
  'sigmoid_fit.cpp',
)
train_needs = [subcat_internal, dlib, eigen, jpeg, opencv, pugixml, yaml]
train_parts = [train_kernels, static_library('train', sources, gnu_symbol_visibility: 'inlineshidden', dependencies: train_needs)]
foreach folder : ['data', 'detect', 'scene']
  unit_options = []
  subdir(folder)
  train_parts += static_library('train-' + folder, sources, implicit_include_directories: false, override_options: unit_options,
    gnu_symbol_visibility: 'inlineshidden', dependencies: train_needs)
endforeach

subdir('net')

libsubcat_train = shared_library('subcat-train', 'public_api.cpp',
  gnu_symbol_visibility: 'inlineshidden',
  link_args: export_args,
  link_depends: exports,
  link_with: train_parts,
  link_whole: unwinder,
  dependencies: train_needs,
  version: meson.project_version(),
  install: true,
  install_rpath: library_rpath)
import('pkgconfig').generate(
  name: 'subcat-train',
  description: 'Training and evaluation of subcat models',
  version: meson.project_version(),
  requires: 'subcat',
  libraries: ['-L${libdir}', '-lsubcat-train'])

# The tool and the tests need more than the public header.
subcat_train = declare_dependency(link_with: train_parts, dependencies: [subcat_internal, eigen, opencv])
