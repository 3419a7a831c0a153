sources = files(
  'checkpoints.cpp',
  'corpus.cpp',
  'linear_algebra.cpp',
  'training_record.cpp',
)
