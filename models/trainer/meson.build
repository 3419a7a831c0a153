executable('train-bundled', 'course.cpp', 'hardships.cpp', 'imitation.cpp', 'main.cpp', 'occlusion.cpp',
  'synthesis.cpp', 'teacher.cpp', 'walkers.cpp', 'widening.cpp',
  build_by_default: false,
  cpp_args: cpp.get_supported_arguments('-fvect-cost-model=dynamic'),
  dependencies: [subcat_train, opencv_codecs, dependency('CLI11', include_type: 'system')])
