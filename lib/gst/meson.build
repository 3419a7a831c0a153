gst_video = dependency('gstreamer-video-1.0', version: '>= 1.22', include_type: 'system')
pango = dependency('pangocairo', include_type: 'system')

media_needs = [subcat, fmt, gst_video, pango, declare_dependency(include_directories: lib_includes)]
media = declare_dependency(dependencies: media_needs,
  link_with: static_library('media', 'annotation.cpp', 'canvas.cpp', 'hiding.cpp', 'mapping.cpp', 'timeline.cpp',
    'upright.cpp', 'video_frame.cpp',
    gnu_symbol_visibility: 'hidden',
    dependencies: media_needs))
