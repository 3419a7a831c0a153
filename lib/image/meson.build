sources = files(
  'image.cpp',
)
