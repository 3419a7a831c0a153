sources = files(
  'appearance.cpp',
  'assignment.cpp',
  'camera_motion.cpp',
  'counter.cpp',
  'pixel_patch.cpp',
  'stillness.cpp',
  'tracker.cpp',
)
