if(CUDA2D_GENERATOR)
  add_executable(cuda2dgen::cuda2dgen IMPORTED GLOBAL)
  set_target_properties(cuda2dgen::cuda2dgen PROPERTIES IMPORTED_LOCATION "${CUDA2D_GENERATOR}")
  return()
endif()
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(FATAL_ERROR "A cross build needs -DCUDA2D_GENERATOR=<a cuda2dgen that runs on this machine>")
endif()

find_path(CUDA2D_YAML_INCLUDE_DIR yaml.h)
find_library(CUDA2D_YAML_LIBRARY yaml)
if(NOT CUDA2D_YAML_INCLUDE_DIR OR NOT CUDA2D_YAML_LIBRARY)
  message(FATAL_ERROR "cuda2dgen needs libyaml and its header (on Debian and Ubuntu: libyaml-dev)")
endif()

file(GLOB embedded CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/templates/*.in" read/reserved/*.txt)
add_custom_command(OUTPUT embedded.c
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${embedded}" -DOUTPUT=embedded.c
    -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS ${embedded} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  COMMENT "Embedding the templates"
  VERBATIM)

add_library(cuda2dgen_core STATIC
  support/arena.c support/data.c support/diagnostics.c support/files.c support/map.c
  support/template.c support/template_parse.c support/text.c
  read/encoding.c read/fields.c read/lexer.c read/names.c read/operators.c read/parser.c
  read/read_array.c read/read_size.c read/read_spec.c read/scalar_map.c read/schema.c read/syntax.c
  read/types.c read/yaml_errors.c read/yaml_input.c read/yaml_tree.c
  check/advice.c check/arithmetic.c check/check_op.c check/expressions.c check/folds.c check/functions.c
  check/precedence.c check/ranges.c check/reads.c check/shapes.c check/statements.c check/surprises.c check/values.c
  emit/constants.c emit/explain.c emit/inputs.c emit/json_schema.c emit/layout.c emit/naming.c
  emit/op_data.c emit/plan.c emit/print.c emit/python_names.c
  emit/spec_data.c emit/stage_data.c emit/tiling.c
  generate.c "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
target_include_directories(cuda2dgen_core PUBLIC . PRIVATE "${CUDA2D_YAML_INCLUDE_DIR}")
target_link_libraries(cuda2dgen_core PUBLIC "${CUDA2D_YAML_LIBRARY}")
cuda2d_own_c_flags(cuda2dgen_core)

add_executable(cuda2dgen main.c options.c)
add_executable(cuda2dgen::cuda2dgen ALIAS cuda2dgen)
target_compile_definitions(cuda2dgen PRIVATE CUDA2DGEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuda2dgen PRIVATE cuda2dgen_core)
cuda2d_own_c_flags(cuda2dgen)
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(cuda2dgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
