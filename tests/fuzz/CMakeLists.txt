# The fuzz targets, with the generator under sanitizers. CTest replays the seeds through them, and
# ./run builds them with libFuzzer instead.
option(CUDA2D_LIBFUZZER "Link the fuzz targets with libFuzzer, which needs Clang" OFF)
mark_as_advanced(CUDA2D_LIBFUZZER)

set(flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
if(CUDA2D_LIBFUZZER)
  list(APPEND flags -fsanitize=fuzzer)
endif()
get_target_property(sources cuda2dgen_core SOURCES)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/gen/" REGEX "^[^/]")
set_source_files_properties("${PROJECT_BINARY_DIR}/gen/embedded.c" PROPERTIES GENERATED TRUE)
add_library(fuzzed_core STATIC harness.c ${sources})
add_dependencies(fuzzed_core cuda2dgen_core)
cuda2d_own_c_flags(fuzzed_core)
target_compile_definitions(fuzzed_core PRIVATE ARENA_SEPARATE_BLOCKS
  $<TARGET_PROPERTY:cuda2dgen_core,COMPILE_DEFINITIONS>)
target_include_directories(fuzzed_core PUBLIC "${PROJECT_SOURCE_DIR}/gen"
  PRIVATE "${CUDA2D_YAML_INCLUDE_DIR}")
target_compile_options(fuzzed_core PUBLIC ${flags} $<IF:$<BOOL:${CUDA2D_LIBFUZZER}>,-O1,-O0> -g1)
target_link_options(fuzzed_core PUBLIC ${flags})
target_link_libraries(fuzzed_core PUBLIC "${CUDA2D_YAML_LIBRARY}" m)

file(GLOB spec_seeds "${PROJECT_SOURCE_DIR}/specs/*.yaml" ../gen/bad_specs/*.yaml)
file(GLOB expression_seeds statements.txt)
file(GLOB_RECURSE template_seeds "${PROJECT_SOURCE_DIR}/templates/*.in")
foreach(name IN ITEMS spec expression template)
  add_executable(fuzz_${name} ${name}.c $<$<NOT:$<BOOL:${CUDA2D_LIBFUZZER}>>:replay.c>)
  cuda2d_own_c_flags(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_core)
  file(GLOB findings CONFIGURE_DEPENDS findings/${name}/*)
  add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${${name}_seeds} ${findings})
endforeach()
