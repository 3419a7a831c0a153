sources = files(
  'adaptation.cpp',
  'training.cpp',
)
