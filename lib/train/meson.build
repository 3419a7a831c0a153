pugixml = dependency('pugixml', include_type: 'system')
yaml = dependency('yaml-cpp', include_type: 'system')
dlib = dependency('dlib-1', include_type: 'system')

# Debian keeps opencv4.pc in the package that pulls in every module, so the few needed are found one by one.
opencv_headers = declare_dependency(include_directories: include_directories(get_option('opencv_include_dir'), is_system: true))
opencv = [opencv_headers]
foreach module : ['core', 'imgproc', 'imgcodecs']
  opencv += cpp.find_library('opencv_' + module)
endforeach

train_kernels = static_library('train-kernels', 'kernels/byte_vectors.cpp',
  cpp_args: kernel_args,
  override_options: kernel_options,
  dependencies: highway)

libtrain = static_library('subcat-train',
  'data/coco_reader.cpp',
  'data/dataset.cpp',
  'data/image_file.cpp',
  'data/image_finder.cpp',
  'data/layouts.cpp',
  'data/text.cpp',
  'data/verification.cpp',
  'data/xml_reader.cpp',
  'data/yolo_description.cpp',
  'data/yolo_layout.cpp',
  'data/yolo_reader.cpp',
  'detection/adaptation.cpp',
  'detection/appearance.cpp',
  'detection/box_regression.cpp',
  'detection/calibration_fit.cpp',
  'detection/checkpoints.cpp',
  'detection/clustering.cpp',
  'detection/corpus.cpp',
  'detection/cross_calibration.cpp',
  'detection/evaluation.cpp',
  'detection/latent_svm.cpp',
  'detection/layout.cpp',
  'detection/mining.cpp',
  'detection/positives.cpp',
  'detection/sample.cpp',
  'detection/sample_cache.cpp',
  'detection/schedule.cpp',
  'detection/sketching.cpp',
  'detection/svm.cpp',
  'detection/trainer.cpp',
  'detection/training_record.cpp',
  'detection/truth.cpp',
  'linear_algebra.cpp',
  'precision_recall.cpp',
  'scene/embedding.cpp',
  'scene/group_table.cpp',
  'scene/methods.cpp',
  'scene/scene_evaluation.cpp',
  'scene/scene_set.cpp',
  'scene/scene_trainer.cpp',
  'scene/selection.cpp',
  'scene/solvers.cpp',
  'scene/templates.cpp',
  'sigmoid_fit.cpp',
  link_with: train_kernels,
  dependencies: [subcat_internal, dlib, eigen, opencv, pugixml, yaml])

subcat_train = declare_dependency(link_with: libtrain, include_directories: '.',
  dependencies: [subcat_internal, eigen, opencv])
