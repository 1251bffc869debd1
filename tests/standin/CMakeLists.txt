# The real runtime and real .cu files, compiled for the host against the stand-in for CUDA.

set(asan_flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
set(tsan_flags -fsanitize=thread)

# Compiles a .cu file as C++, through a file that includes it.
function(standin_add_cuda_source target source)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source FILENAME name)
  set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}_standin/${name}.cpp")
  file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${source}\"\n")
  set_source_files_properties("${wrapper}" PROPERTIES OBJECT_DEPENDS "${source}")
  target_sources(${target} PRIVATE "${wrapper}")
endfunction()

function(standin_add_runtime sanitizer)
  set(target standin_${sanitizer})
  get_target_property(runtime_sources cuda2d CUDA2D_C_SOURCES)
  list(FILTER runtime_sources EXCLUDE REGEX "/libcuda.c$") # driver.cpp takes its place
  add_library(${target} STATIC api.cpp capture.cpp driver.cpp fibers.cpp memory.cpp shared.cpp
    ${runtime_sources})
  get_target_property(kernels cuda2d CUDA2D_KERNELS)
  foreach(kernel IN LISTS kernels)
    standin_add_cuda_source(${target} "${kernel}")
  endforeach()
  string(TOUPPER ${sanitizer} upper)
  target_compile_definitions(${target} PUBLIC C2D_WITH_CUDA=1 STANDIN_${upper} C2D_SMALL_GRID_LIMIT=2000
    C2D_THREADS_TO_FILL_A_GPU=64
    PRIVATE C2D_LONGEST_MARKED_ROW=50000 C2D_MOST_UNSPLIT_VALUES=60000 C2D_PIECES_TO_FILL_A_GPU=2
    C2D_LEAST_RADIX_LENGTH=160000 C2D_SMALL_JOB_BYTES=200)
  target_include_directories(${target} PUBLIC include
    "${PROJECT_SOURCE_DIR}/runtime/include" "${PROJECT_BINARY_DIR}/runtime/include"
    PRIVATE "${PROJECT_SOURCE_DIR}/runtime/src")
  target_compile_options(${target} PUBLIC ${${sanitizer}_flags} -g1 -ffp-contract=off
    $<$<COMPILE_LANGUAGE:CXX>:-std=gnu++17>
    -fno-strict-aliasing -Wall -Wextra $<$<BOOL:${CUDA2D_WERROR}>:-Werror>)
  # Under the sanitizers, -O1 takes twice as long to compile a spec's kernels, and gains little.
  target_compile_options(${target} PRIVATE -O1 INTERFACE -Og)
  target_link_options(${target} PUBLIC ${${sanitizer}_flags})
  target_link_libraries(${target} PUBLIC pthread m)
endfunction()

# ThreadSanitizer's record of calls would not survive the switches between fibers. The others would
# only slow those down: this file touches none of the product's memory.
set_source_files_properties(fibers.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")
# It takes no pointers, and unless its loops become single moves they are most of some tests' time.
set_source_files_properties("${PROJECT_SOURCE_DIR}/runtime/src/cpu/vector_math.c"
  PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")
standin_add_runtime(asan)
standin_add_runtime(tsan)

# cuda2d_add_library for the stand-in. It generates each spec's self-test too.
function(standin_add_library name sanitizer)
  add_library(${name} STATIC)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${name}_generated")
  set_target_properties(${name} PROPERTIES STANDIN_GENERATED_DIR "${directory}")
  target_include_directories(${name} PUBLIC "${directory}")
  target_link_libraries(${name} PUBLIC standin_${sanitizer})
  foreach(spec IN LISTS ARGN)
    _cuda2d_generate("${spec}" "${directory}" base --test --no-warnings)
    target_sources(${name} PRIVATE "${base}.h" "${base}.c")
    standin_add_cuda_source(${name} "${base}.cu")
  endforeach()
endfunction()
