sources = files(
  'detector_file.cpp',
  'files.cpp',
  'folders.cpp',
  'model_store.cpp',
  'network_file.cpp',
  'outputs.cpp',
  'record.cpp',
  'scene_file.cpp',
  'tensor_file.cpp',
  'text.cpp',
)
