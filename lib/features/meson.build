sources = files(
  'filter.cpp',
  'gist/gist.cpp',
  'hog/glyphs.cpp',
  'hog/hog.cpp',
  'pyramid.cpp',
)
