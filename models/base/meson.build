executable('train-base', 'imitation.cpp', 'main.cpp', 'synthesis.cpp',
  build_by_default: false,
  override_options: ['optimization=3', 'unity=off'],
  dependencies: [subcat_train, dependency('CLI11', include_type: 'system')])
