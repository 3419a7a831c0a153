pugixml = dependency('pugixml', include_type: 'system')
yaml = dependency('yaml-cpp', include_type: 'system')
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
train_needs = [subcat_internal, dlib, eigen, opencv, pugixml, yaml]
train_parts = [train_kernels, static_library('train', sources, dependencies: train_needs)]
foreach folder : ['data', 'detect', 'scene']
  subdir(folder)
  train_parts += static_library('train-' + folder, sources, implicit_include_directories: false, dependencies: train_needs)
endforeach

subcat_train = declare_dependency(link_with: train_parts, dependencies: [subcat_internal, eigen, opencv])
