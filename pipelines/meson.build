gst_app = dependency('gstreamer-app-1.0', include_type: 'system')

apps = [
  executable('appsink_app', 'appsink_app.cpp', dependencies: [gst_app, gst_video]),
  executable('opencv_app', 'opencv_app.cpp', dependencies: [subcat, opencv, opencv_codecs]),
]
