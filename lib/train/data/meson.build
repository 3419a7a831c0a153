sources = files(
  'coco_reader.cpp',
  'dataset.cpp',
  'image_file.cpp',
  'image_finder.cpp',
  'jpeg_file.cpp',
  'layouts.cpp',
  'text.cpp',
  'verification.cpp',
  'xml_reader.cpp',
  'yolo_description.cpp',
  'yolo_layout.cpp',
  'yolo_reader.cpp',
)
