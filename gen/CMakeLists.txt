if(CUDA2D_GENERATOR)
  add_executable(cuda2dgen::cuda2dgen IMPORTED GLOBAL)
  set_target_properties(cuda2dgen::cuda2dgen PROPERTIES IMPORTED_LOCATION "${CUDA2D_GENERATOR}")
  return()
endif()
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(FATAL_ERROR "A cross build needs -DCUDA2D_GENERATOR=<a cuda2dgen that runs on this machine>")
endif()

find_path(CUDA2D_YAML_INCLUDE_DIR yaml.h)
if(SKBUILD) # a wheel cannot ask for a system's packages
  find_library(CUDA2D_YAML_LIBRARY libyaml.a)
endif()
find_library(CUDA2D_YAML_LIBRARY yaml)
if(SKBUILD AND (NOT CUDA2D_YAML_INCLUDE_DIR OR NOT CUDA2D_YAML_LIBRARY))
  include("${PROJECT_SOURCE_DIR}/cmake/FetchLibyaml.cmake")
elseif(NOT CUDA2D_YAML_INCLUDE_DIR OR NOT CUDA2D_YAML_LIBRARY)
  message(FATAL_ERROR "cuda2dgen needs libyaml and its header (on Debian and Ubuntu: libyaml-dev)")
endif()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/templates/*.in"
  read/reserved/*.txt read/prelude.yaml "${PROJECT_SOURCE_DIR}/python/module_runtime/*.py")
add_custom_command(OUTPUT embedded.c
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${embedded}" -DOUTPUT=embedded.c
    -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS ${embedded} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  COMMENT "Embedding the templates"
  VERBATIM)

# The folders are layers, and each uses only those before it. tests/test_layers.py checks that.
set(layers support read ir check lower schedule loops emit)
list(TRANSFORM layers APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(cuda2dgen_core STATIC ${sources} generate.c "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
target_compile_definitions(cuda2dgen_core PUBLIC
  CUDA2DGEN_MAJOR=${PROJECT_VERSION_MAJOR} CUDA2DGEN_MINOR=${PROJECT_VERSION_MINOR})
target_include_directories(cuda2dgen_core PUBLIC . PRIVATE "${CUDA2D_YAML_INCLUDE_DIR}")
target_link_libraries(cuda2dgen_core PUBLIC "${CUDA2D_YAML_LIBRARY}" m)
cuda2d_own_c_flags(cuda2dgen_core)

add_executable(cuda2dgen main.c options.c)
add_executable(cuda2dgen::cuda2dgen ALIAS cuda2dgen)
target_compile_definitions(cuda2dgen PRIVATE CUDA2DGEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuda2dgen PRIVATE cuda2dgen_core)
cuda2d_own_c_flags(cuda2dgen)
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(cuda2dgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
