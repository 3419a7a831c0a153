executable('model-fuzzer', 'model_fuzzer.cpp',
  cpp_args: '-DSUBCAT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  link_args: '-fsanitize=fuzzer',
  dependencies: subcat_internal)

executable('annotation-fuzzer', 'annotation_fuzzer.cpp',
  link_args: '-fsanitize=fuzzer',
  dependencies: subcat_train)

executable('tool-fuzzer', 'tool_fuzzer.cpp',
  link_args: '-fsanitize=fuzzer',
  dependencies: tool_support)
