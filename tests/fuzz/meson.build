executable('model-fuzzer', 'model_fuzzer.cpp',
  cpp_args: '-DSUBCAT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  link_args: '-fsanitize=fuzzer',
  dependencies: subcat_internal)

# The readers alone: the rest of the trainer is slow to compile.
readers = []
foreach name : ['coco_reader', 'image_file', 'image_finder', 'jpeg_file', 'text', 'verification', 'xml_reader', 'yolo_description',
  'yolo_reader', '../scene/group_table']
  readers += files('../../lib/train/data' / name + '.cpp')
endforeach
executable('annotation-fuzzer', 'annotation_fuzzer.cpp', readers,
  link_args: '-fsanitize=fuzzer',
  dependencies: [subcat_internal, jpeg, opencv, pugixml, yaml])
