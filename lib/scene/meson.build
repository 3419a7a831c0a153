sources = files(
  'classifier.cpp',
  'descriptor.cpp',
  'pooled_maps.cpp',
  'smoother.cpp',
)
