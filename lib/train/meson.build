pugixml = dependency('pugixml', include_type: 'system')
yaml = dependency('yaml-cpp', include_type: 'system')
dlib = dependency('dlib-1', include_type: 'system')

# Debian keeps opencv4.pc in the package that pulls in every module, so the few needed are found one by one.
opencv_headers = declare_dependency(include_directories: include_directories(get_option('opencv_include_dir'), is_system: true))
opencv = [opencv_headers]
foreach module : ['core', 'imgproc', 'imgcodecs']
  opencv += cpp.find_library('opencv_' + module)
endforeach

train_kernels = static_library('train-kernels', 'kernels/byte_vectors.cpp',
  cpp_args: kernel_args,
  override_options: kernel_options,
  dependencies: highway)

libtrain = static_library('subcat-train',
  run_command('sh', '-c', 'ls *.cpp data/*.cpp detection/*.cpp scene/*.cpp', check: true).stdout().split(),
  link_with: train_kernels,
  dependencies: [subcat_internal, dlib, eigen, opencv, pugixml, yaml])

subcat_train = declare_dependency(link_with: libtrain, include_directories: '.',
  dependencies: [subcat_internal, eigen, opencv])
