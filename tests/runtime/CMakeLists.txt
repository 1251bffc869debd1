# One set of tests on three back ends: the CPU, a GPU, and the kernels on the stand-in for CUDA.

set(specs cases.yaml numbers.yaml digits.yaml borders.yaml edges.yaml rewrites.yaml surprises.yaml
  boxes.yaml transposes.yaml windows.yaml batches.yaml stacks.yaml routines.yaml sorts.yaml variants.yaml
  chains.yaml trips.yaml ../python/words.yaml)
foreach(name IN ITEMS blend events heat image layer_norm life nv12 sparse wave)
  list(APPEND specs "${PROJECT_SOURCE_DIR}/specs/${name}.yaml")
endforeach()
set(groups views arithmetic digits borders edges copies copy_routes misuse images reductions
  boxes rewrites surprises transposes windows batches indexed scans planes routines chains sorts variants
  trips)

function(add_behaviour_program program library)
  list(TRANSFORM ARGN APPEND .c OUTPUT_VARIABLE sources)
  add_executable(${program} check.c arrays.c volumes.c ${sources})
  cuda2d_own_c_flags(${program})
  target_compile_options(${program} PRIVATE -ffp-contract=off)
  target_link_libraries(${program} PRIVATE ${library})
endfunction()

function(add_behaviour_tests back_end program device)
  foreach(group IN LISTS ARGN)
    add_test(NAME ${back_end}.${group} COMMAND ${program} ${device} ${group})
    set_tests_properties(${back_end}.${group} PROPERTIES SKIP_RETURN_CODE 77
      ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)
  endforeach()
endfunction()

cuda2d_add_library(behaviour_kernels STATIC SPECS ${specs})
add_behaviour_program(behaviour behaviour_kernels ${groups} threads forks accuracy large networks)
set_source_files_properties(networks.c PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/runtime/src")
if(C2D_WITH_CUDA)
  target_sources(behaviour PRIVATE captured_routines.c cpu_alone.c graphs.c streams.c)
  _cuda2d_add_nvcc_object(behaviour neighbours.cu)
  add_behaviour_tests(cpu behaviour cpu cpu_alone)
  string(APPEND CMAKE_CUDA_FLAGS " --default-stream=per-thread")
  cuda2d_add_library(per_thread_kernels STATIC SPECS dawdle.yaml)
  target_link_libraries(behaviour PRIVATE per_thread_kernels)
endif()
add_behaviour_tests(cpu behaviour cpu ${groups} threads forks accuracy networks)
add_behaviour_tests(gpu behaviour cuda ${groups} threads forks accuracy large streams graphs
  captured_routines neighbours)

standin_add_library(standin_kernels asan ${specs} "${PROJECT_SOURCE_DIR}/specs/filters.yaml")
add_behaviour_program(behaviour_asan standin_kernels ${groups} faults machines traffic cpu_alone
  captured_routines)
target_link_options(behaviour_asan PRIVATE LINKER:--wrap=calloc,--wrap=aligned_alloc)
add_behaviour_tests(standin behaviour_asan cuda ${groups} faults machines traffic
  captured_routines)
set_tests_properties(standin.faults PROPERTIES LABELS slow)
add_behaviour_tests(cpu_asan behaviour_asan cpu ${groups} faults cpu_alone)

standin_add_library(standin_kernels_tsan tsan cases.yaml)
add_behaviour_program(behaviour_tsan standin_kernels_tsan threads)
add_behaviour_tests(standin_tsan behaviour_tsan cuda threads)
add_behaviour_tests(cpu_tsan behaviour_tsan cpu threads)

if(C2D_WITH_CUDA)
  find_program(CUDA2D_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")
  foreach(tool IN ITEMS memcheck racecheck)
    add_test(NAME gpu.${tool} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/sanitize" "${CUDA2D_SANITIZER}"
      ${tool} $<TARGET_FILE:behaviour>)
    set_tests_properties(gpu.${tool} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()

add_executable(behaviour_cxx check.c arrays.c owners.cpp)
target_compile_features(behaviour_cxx PRIVATE cxx_std_20)
target_compile_options(behaviour_cxx PRIVATE -Wall -Wextra -Wpedantic -Wconversion
  $<$<BOOL:${CUDA2D_WERROR}>:-Werror>)
target_link_libraries(behaviour_cxx PRIVATE standin_kernels)
add_behaviour_tests(standin behaviour_cxx cuda owners)
add_behaviour_tests(cpu_asan behaviour_cxx cpu owners)
