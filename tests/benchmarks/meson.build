native = static_library('native', 'dlib_rivals.cpp', 'peak.cpp',
  cpp_args: ['-march=native', '-ffp-contract=fast'],
  override_options: ['optimization=3'],
  dependencies: [support, dlib])

rival_modules = []
foreach module : ['dpm', 'objdetect']
  rival_modules += cpp.find_library('opencv_' + module)
endforeach

executable('bench',
  'adaptation.cpp',
  'clip.cpp',
  'live.cpp',
  'main.cpp',
  'network.cpp',
  'objects.cpp',
  'opencv_rivals.cpp',
  'scaling.cpp',
  'speed.cpp',
  'stages.cpp',
  'training.cpp',
  link_with: native,
  dependencies: [support, tool_support, highway, rival_modules])

executable('neon-layer', 'neon_layer.cpp', dependencies: [subcat_internal, highway])
