sources = files(
  'embedding.cpp',
  'group_table.cpp',
  'methods.cpp',
  'scene_evaluation.cpp',
  'scene_set.cpp',
  'scene_trainer.cpp',
  'selection.cpp',
  'solvers.cpp',
  'templates.cpp',
)
