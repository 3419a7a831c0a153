sources = files(
  'calibration.cpp',
  'change_finder.cpp',
  'detector.cpp',
  'field_of_view.cpp',
  'merging.cpp',
  'model.cpp',
  'scanning.cpp',
  'scoring.cpp',
  'validation.cpp',
  'window.cpp',
)
