sources = files(
  'cover.cpp',
  'redaction.cpp',
)
