cli11 = dependency('CLI11', include_type: 'system')
gst_app = dependency('gstreamer-app-1.0', include_type: 'system')

libvideo = static_library('video', 'video.cpp', dependencies: [subcat_train, media, gst_app])
video = declare_dependency(link_with: libvideo, include_directories: '.', dependencies: [media, gst_app])

tool = executable('subcat',
  'calibrate.cpp',
  'check.cpp',
  'classify.cpp',
  'console.cpp',
  'detect.cpp',
  'eval.cpp',
  'footage.cpp',
  'inputs.cpp',
  'inspect.cpp',
  'main.cpp',
  'merge.cpp',
  'report/detector_pages.cpp',
  'report/html.cpp',
  'report/scene_pages.cpp',
  'summaries.cpp',
  'train.cpp',
  'train_scene.cpp',
  cpp_args: '-DSUBCAT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [subcat_train, video, cli11],
  install: true,
  install_rpath: library_rpath)
