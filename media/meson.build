gst_video = dependency('gstreamer-video-1.0', version: '>= 1.22', include_type: 'system')
pango = dependency('pangocairo', include_type: 'system')

libmedia = static_library('media', 'annotation.cpp', 'canvas.cpp', 'video_frame.cpp',
  gnu_symbol_visibility: 'hidden',
  dependencies: [subcat, fmt, gst_video, pango])

media = declare_dependency(link_with: libmedia, include_directories: '.', dependencies: [subcat, fmt, gst_video, pango])
