sources = files(
  'extractor.cpp',
  'feature_map.cpp',
  'filter.cpp',
  'gist/gist.cpp',
  'hog/glyphs.cpp',
  'hog/hog.cpp',
  'pyramid.cpp',
)
