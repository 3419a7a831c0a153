tool_needs = [subcat_train, media, declare_dependency(include_directories: '.')]
foreach module : ['app', 'base', 'pbutils', 'tag']
  tool_needs += dependency('gstreamer-@0@-1.0'.format(module), include_type: 'system')
endforeach
tool_needs += dependency('gio-2.0', include_type: 'system')

tool_support = declare_dependency(dependencies: tool_needs, link_with: [
  # Nothing refers to it, so it is built first, but not linked.
  media_module,
  static_library('tool-job',
    'console/address.cpp',
    'console/console.cpp',
    'console/interruption.cpp',
    'console/summaries.cpp',
    'job/footage.cpp',
    'job/inputs.cpp',
    'job/job.cpp',
    'job/remote.cpp',
    'job/runner.cpp',
    'output/dataset_output.cpp',
    'output/log.cpp',
    'output/output_guard.cpp',
    'output/pending_file.cpp',
    'output/picture_output.cpp',
    'job/predictions.cpp',
    'output/software_tag.cpp',
    dependencies: tool_needs),
  static_library('tool-counting',
    'counting/alerts.cpp',
    'counting/mqtt_client.cpp',
    'counting/periods.cpp',
    'counting/pictures.cpp',
    'counting/snapshots.cpp',
    dependencies: [tool_needs, dependency('libmosquitto', include_type: 'system')]),
  static_library('tool-video',
    'video/camera_pipeline.cpp',
    'video/containers.cpp',
    'video/live_reader.cpp',
    'video/media_kind.cpp',
    'video/pipeline.cpp',
    'video/reader.cpp',
    'video/streams.cpp',
    'video/webcam.cpp',
    'video/writer.cpp',
    dependencies: tool_needs),
])

tool = executable('subcat',
  'commands/calibrate.cpp',
  'commands/check.cpp',
  'commands/classify.cpp',
  'commands/convert.cpp',
  'commands/count.cpp',
  'commands/detect.cpp',
  'commands/eval.cpp',
  'commands/inspect.cpp',
  'commands/merge.cpp',
  'commands/redact.cpp',
  'commands/reference.cpp',
  'commands/train.cpp',
  'commands/train_scene.cpp',
  'main.cpp',
  link_with: static_library('tool-report', 'report/detector_pages.cpp', 'report/html.cpp', 'report/review_page.cpp',
    'report/scene_pages.cpp',
    dependencies: tool_needs),
  cpp_args: '-DSUBCAT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [tool_support, dependency('CLI11', include_type: 'system')],
  install: get_option('tool'),
  install_rpath: library_rpath)

if get_option('tool') and not meson.is_cross_build()
  custom_target(output: 'subcat.1', command: [tool, 'reference', 'man'], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
  custom_target(output: 'subcat.bash', command: [tool, 'reference', 'bash'], capture: true,
    install: true, install_dir: get_option('datadir') / 'bash-completion' / 'completions')
endif
