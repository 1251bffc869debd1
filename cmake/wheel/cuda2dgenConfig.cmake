# pip puts this under its environment's prefix, where CMake looks. The package is in site-packages.
file(GLOB cuda2dgen_real_config
  "${CMAKE_CURRENT_LIST_DIR}/../../../lib*/python*/*-packages/cuda2dgen/lib/cmake/cuda2dgen/cuda2dgenConfig.cmake")
if(NOT cuda2dgen_real_config)
  set(cuda2dgen_FOUND FALSE)
  set(cuda2dgen_NOT_FOUND_MESSAGE "Set cuda2dgen_DIR to the value of cuda2dgen.CMAKE_DIR in Python.")
  return()
endif()
list(GET cuda2dgen_real_config 0 cuda2dgen_real_config)
cmake_path(NORMAL_PATH cuda2dgen_real_config)
include("${cuda2dgen_real_config}")
