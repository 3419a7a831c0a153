tool_needs = [subcat_train, media, declare_dependency(include_directories: '.')]
foreach module : ['app', 'base', 'pbutils', 'tag']
  tool_needs += dependency('gstreamer-@0@-1.0'.format(module), include_type: 'system')
endforeach

tool_support = declare_dependency(dependencies: tool_needs,
  link_with: static_library('tool-support',
    'support/console.cpp',
    'support/footage.cpp',
    'support/inputs.cpp',
    'support/interruption.cpp',
    'support/media_kind.cpp',
    'support/output_guard.cpp',
    'support/pending_file.cpp',
    'support/pipeline.cpp',
    'support/software_tag.cpp',
    'support/summaries.cpp',
    'support/video.cpp',
    dependencies: tool_needs))

tool = executable('subcat',
  'commands/calibrate.cpp',
  'commands/check.cpp',
  'commands/classify.cpp',
  'commands/detect.cpp',
  'commands/eval.cpp',
  'commands/inspect.cpp',
  'commands/merge.cpp',
  'commands/train.cpp',
  'commands/train_scene.cpp',
  'main.cpp',
  link_with: static_library('tool-report', 'report/detector_pages.cpp', 'report/html.cpp', 'report/scene_pages.cpp',
    dependencies: tool_needs),
  cpp_args: '-DSUBCAT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [tool_support, dependency('CLI11', include_type: 'system')],
  install: true,
  install_rpath: library_rpath)
