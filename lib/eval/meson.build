sources = files(
  'calibration_fit.cpp',
  'evaluation.cpp',
  'label_boxes.cpp',
  'precision_recall.cpp',
  'sigmoid_fit.cpp',
)
