sources = files(
  'censor.cpp',
  'cover.cpp',
  'hindsight.cpp',
  'redaction.cpp',
  'redactor.cpp',
)
