executable('model-fuzzer', 'model_fuzzer.cpp',
  cpp_args: '-DSUBCAT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  link_args: '-fsanitize=fuzzer',
  dependencies: subcat_internal)

# The readers alone: the rest of the trainer is slow to compile.
executable('annotation-fuzzer', 'annotation_fuzzer.cpp', '../../lib/train/scene/group_table.cpp',
  link_args: '-fsanitize=fuzzer',
  link_with: data_parts,
  dependencies: [subcat_internal, opencv])

executable('tool-fuzzer', 'tool_fuzzer.cpp',
  link_args: '-fsanitize=fuzzer',
  dependencies: tool_support)
