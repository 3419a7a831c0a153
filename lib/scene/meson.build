sources = files(
  'classifier.cpp',
  'descriptor.cpp',
  'smoother.cpp',
)
