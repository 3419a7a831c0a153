pugixml = dependency('pugixml', include_type: 'system')
yaml = dependency('yaml-cpp', include_type: 'system')
jpeg = [dependency('libjpeg', include_type: 'system'), dependency('libexif', include_type: 'system')]
archive = dependency('libarchive', include_type: 'system')
lcms = dependency('lcms2', include_type: 'system')
# libcsv has no pkg-config file.
csv = cpp.find_library('csv', has_headers: 'csv.h')
dlib = dependency('dlib-1', include_type: 'system')

sources = files(
  'linear_algebra.cpp',
  'precision_recall.cpp',
  'sigmoid_fit.cpp',
)
train_needs = [subcat_internal, archive, csv, dlib, eigen, jpeg, lcms, opencv, pugixml, yaml]
subdir('data')
# Nothing refers to the codecs, so they are built first, but not linked.
train_parts = [codecs, train_kernels, data_parts, static_library('train', sources, gnu_symbol_visibility: 'inlineshidden', dependencies: train_needs)]
foreach folder : ['detect', 'scene']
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
