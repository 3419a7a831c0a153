sources = files(
  'censor.cpp',
  'cover.cpp',
  'redaction.cpp',
)
