sources = files(
  'assignment.cpp',
  'counter.cpp',
  'pixel_patch.cpp',
  'shapes.cpp',
  'tracker.cpp',
)
