sources = files(
  'checks.cpp',
  'color_scaler.cpp',
  'image.cpp',
  'owned_frame.cpp',
  'scaled_frame.cpp',
  'shape.cpp',
)
