sources = files(
  'detector_file.cpp',
  'files.cpp',
  'model_store.cpp',
  'record.cpp',
  'scene_file.cpp',
  'tensor_file.cpp',
)
