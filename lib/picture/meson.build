sources = files(
  'color_management.cpp',
  'image_file.cpp',
  'jpeg_file.cpp',
  'likeness.cpp',
  'picture_format.cpp',
  'stored_picture.cpp',
)
