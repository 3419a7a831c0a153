python = import('python').find_installation(get_option('python_program'), pure: false)
package_dir = python.get_install_dir() / 'subcat'

# The module holds its own copy of the libraries, and finds the codecs and the models beside itself.
python_package = [
  python.extension_module('_subcat', '../detection.cpp', '../frames.cpp', '../module.cpp', '../redaction.cpp', '../tracking.cpp', '../training.cpp',
    cpp_args: '-DSUBCAT_VERSION="@0@"'.format(meson.project_version()),
    link_args: '-Wl,--exclude-libs,ALL',
    link_whole: lib_parts + unwinder,
    dependencies: [subcat_train, highway, python.dependency(include_type: 'system'), dependency('pybind11', include_type: 'system')],
    subdir: 'subcat',
    install: true,
    install_tag: 'python-runtime'),
  shared_module('subcat-codecs', objects: codecs.extract_all_objects(recursive: false), name_suffix: 'so.0',
    link_whole: unwinder,
    dependencies: codec_needs,
    install: true,
    install_dir: package_dir,
    install_tag: 'python-runtime'),
]
python.install_sources('__init__.py', '_subcat.pyi', 'py.typed', subdir: 'subcat', install_tag: 'python-runtime')
install_data(bundled_files, install_dir: package_dir / 'models', install_tag: 'python-runtime')
configure_file(input: '__init__.py', output: '__init__.py', copy: true)
