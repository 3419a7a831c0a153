cli11 = dependency('CLI11', include_type: 'system')
gst_app = dependency('gstreamer-app-1.0', include_type: 'system')

libvideo = static_library('video', 'support/video.cpp', dependencies: [subcat_train, media, gst_app])
video = declare_dependency(link_with: libvideo, include_directories: '.', dependencies: [media, gst_app])

tool = executable('subcat',
  'commands/calibrate.cpp',
  'commands/check.cpp',
  'commands/classify.cpp',
  'support/console.cpp',
  'commands/detect.cpp',
  'commands/eval.cpp',
  'support/footage.cpp',
  'support/inputs.cpp',
  'commands/inspect.cpp',
  'main.cpp',
  'commands/merge.cpp',
  'report/detector_pages.cpp',
  'report/html.cpp',
  'report/scene_pages.cpp',
  'support/summaries.cpp',
  'commands/train.cpp',
  'commands/train_scene.cpp',
  cpp_args: '-DSUBCAT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [subcat_train, video, cli11],
  install: true,
  install_rpath: library_rpath)
