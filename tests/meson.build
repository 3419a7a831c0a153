# The threading tests use only this, so that their sanitized build can leave the trainer out.
basics = declare_dependency(include_directories: 'support',
  compile_args: '-DSUBCAT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [subcat_internal, opencv, opencv_codecs])
support = declare_dependency(dependencies: [basics, subcat_train],
  link_with: static_library('support', 'support/exhaustive.cpp', 'support/plain_gist.cpp', 'support/plain_network.cpp',
    'support/video_truth.cpp',
    dependencies: subcat_train))

if get_option('benchmarks')
  subdir('benchmarks')
endif
if not get_option('tests')
  subdir_done()
endif

gtest = [dependency('gtest_main', include_type: 'system'), dependency('gmock', include_type: 'system')]
# Tests spend their time in the libraries, and compile several times faster like this.
quickly = ['optimization=0']
workspace = declare_dependency(dependencies: [basics, gtest],
  link_with: static_library('workspace', 'support/generated.cpp', 'support/workspace.cpp', override_options: quickly,
    dependencies: [basics, gtest]))

harness_needs = [workspace, media, dependency('gstreamer-check-1.0', include_type: 'system')]
harness = declare_dependency(dependencies: harness_needs,
  link_with: static_library('harness', 'plugins/harness.cpp', dependencies: harness_needs))

suites = {
  'kernels': {
    'sources': [
      'lib/features/hog_test.cpp',
      'lib/image/color_test.cpp',
      'lib/image/grey_test.cpp',
      'lib/kernels/algebra_test.cpp',
      'lib/kernels/convolve_test.cpp',
      'lib/kernels/depthwise_passes_test.cpp',
      'lib/kernels/instruction_set_test.cpp',
      'lib/kernels/scoring_test.cpp',
    ],
    'dependencies': declare_dependency(compile_args: kernel_args, link_with: train_kernels, dependencies: highway),
  },
  'lib': {
    'sources': [
      'lib/detect/detector_test.cpp',
      'lib/detect/other_features_test.cpp',
      'lib/detect/network_test.cpp',
      'lib/io/model_file_test.cpp',
      'lib/redact/redaction_test.cpp',
      'lib/scene/scene_test.cpp',
      'lib/track/tracking_test.cpp',
    ],
    'dependencies': [support, dlib],
  },
  'train': {
    'sources': [
      'lib/dataset/formats_test.cpp',
      'lib/dataset/groups_test.cpp',
      'lib/picture/image_file_test.cpp',
      'lib/dataset/layouts_test.cpp',
      'lib/dataset/readers_test.cpp',
      'lib/eval/label_boxes_test.cpp',
      'lib/train/hog/svm_test.cpp',
      'lib/train/net/backpropagation_test.cpp',
      'lib/train/net/crop_sampler_test.cpp',
      'lib/train/net/crop_test.cpp',
      'lib/train/net/sgd_test.cpp',
      'lib/train/net/detection_loss_test.cpp',
      'lib/train/net/recipe_test.cpp',
      'lib/train/public_api_test.cpp',
      'lib/train/scene/scene_training_test.cpp',
      'lib/train/statistics_test.cpp',
    ],
    'dependencies': [support, dlib, declare_dependency(link_with: libsubcat_train)],
  },
  'plugins': {
    'sources': [
      'plugins/detect_test.cpp',
      'plugins/downstream_test.cpp',
      'plugins/geometry_test.cpp',
      'plugins/hosts_test.cpp',
      'plugins/network_test.cpp',
      'plugins/redact_test.cpp',
      'plugins/soak_test.cpp',
      'plugins/time_test.cpp',
    ],
    'dependencies': harness,
  },
  'threads': {
    'sources': ['plugins/threads_test.cpp'],
    'dependencies': harness,
  },
  'tools': {
    'sources': [
      'tools/commands/calibrate_test.cpp',
      'tools/commands/check_test.cpp',
      'tools/commands/classify_test.cpp',
      'tools/commands/convert_test.cpp',
      'tools/commands/count_test.cpp',
      'tools/commands/detect_test.cpp',
      'tools/commands/merge_test.cpp',
      'tools/commands/redact_test.cpp',
      'tools/commands/train_net_test.cpp',
      'tools/commands/train_scene_test.cpp',
      'tools/commands/train_test.cpp',
      'tools/main_test.cpp',
      'tools/report/pages_test.cpp',
      'tools/console/address_test.cpp',
      'tools/counting/periods_test.cpp',
      'tools/job/job_test.cpp',
      'tools/output/output_guard_test.cpp',
      'tools/video/reader_test.cpp',
      'tools/video/timeline_test.cpp',
      'tools/video/webcam_test.cpp',
      'tools/video/writer_test.cpp',
    ],
    'dependencies': declare_dependency(include_directories: include_directories('tools'), dependencies: get_variable('tool_support', [])),
  },
  'pipelines': {
    'sources': ['pipelines/recipes_test.cpp'],
    'dependencies': declare_dependency(compile_args: '-DSUBCAT_APP_DIR="@0@"'.format(meson.project_build_root() / 'pipelines')),
  },
  'models': {
    'sources': ['models/bundled_test.cpp'],
    'dependencies': support,
  },
}

foreach name, suite : suites
  if name in ['tools', 'pipelines', 'models'] and not get_option('tool')
    continue
  endif
  program = executable(name + '-test', suite['sources'], override_options: quickly, dependencies: [workspace, suite['dependencies']])
  programs = name in ['kernels', 'lib', 'train'] ? [] : [plugin, apps, get_variable('tool', [])]
  test(name, program, protocol: 'gtest', env: devenv, depends: programs, timeout: 900)
  alias_target('suite-' + name, program, programs)
endforeach

# Debian's Python, as it has GStreamer's bindings.
python_suites = {}
if get_option('tool')
  python_suites += {'cameras': [tool]}
endif
if get_option('python')
  python_suites += {'python': [python_package, plugin]}
endif
if get_option('tool') and get_option('python')
  python_suites += {'manual': [python_package, plugin, tool]}
endif
foreach name, programs : python_suites
  test(name, find_program('/usr/bin/python3'), args: ['-B', '-m', 'pytest', '-p', 'no:cacheprovider', '-rs', '-v', meson.current_source_dir() / name],
    env: devenv, depends: programs, timeout: 900)
  alias_target('suite-' + name, programs)
endforeach
