executable('synthesize-backgrounds', 'main.cpp', 'synthesis.cpp', build_by_default: false, dependencies: subcat_train)
