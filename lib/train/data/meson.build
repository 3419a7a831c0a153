pictures = files('color_management.cpp', 'csv_rows.cpp', 'folders.cpp', 'image_file.cpp', 'jpeg_file.cpp', 'likeness.cpp', 'picture_format.cpp', 'stored_picture.cpp',
  'text.cpp')
formats = files('formats/coco.cpp', 'formats/create_ml.cpp', 'formats/csv.cpp', 'formats/cvat.cpp', 'formats/dota.cpp',
  'formats/fiftyone.cpp', 'formats/imglab.cpp', 'formats/json_file.cpp', 'formats/keras.cpp', 'formats/kitti.cpp',
  'formats/label_studio.cpp', 'formats/labelme.cpp', 'formats/mot.cpp', 'formats/open_images.cpp', 'formats/reading.cpp', 'formats/table.cpp',
  'formats/text_file.cpp', 'formats/visdrone.cpp', 'formats/voc.cpp', 'formats/xml_file.cpp', 'formats/yolo.cpp')
sets = files('annotation_files.cpp', 'archive.cpp', 'class_names.cpp', 'class_numbers.cpp', 'dataset.cpp', 'groups.cpp',
  'image_finder.cpp', 'layouts.cpp', 'near_copies.cpp', 'open_images.cpp',
  'splits.cpp', 'verification.cpp', 'writers.cpp', 'yolo_description.cpp', 'yolo_layout.cpp')

data_parts = []
foreach name, unit : {'pictures': pictures, 'formats': formats, 'sets': sets}
  data_parts += static_library('train-' + name, unit, implicit_include_directories: false,
    gnu_symbol_visibility: 'inlineshidden', dependencies: train_needs)
endforeach
