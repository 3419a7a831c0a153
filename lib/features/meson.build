sources = files(
  'extractor.cpp',
  'feature_map.cpp',
  'filter.cpp',
  'gist/gist.cpp',
  'hog/glyphs.cpp',
  'hog/hog.cpp',
  'net/network.cpp',
  'pyramid.cpp',
)
