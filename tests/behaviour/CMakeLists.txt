# One set of tests on three back ends: the CPU, a GPU, and the kernels on the stand-in for CUDA.

set(specs cases.yaml numbers.yaml borders.yaml edges.yaml)
foreach(name IN ITEMS blend events heat image layer_norm life nv12 sparse wave)
  list(APPEND specs "${PROJECT_SOURCE_DIR}/specs/${name}.yaml")
endforeach()
set(groups views arithmetic borders edges copies copy_routes misuse images reductions
  kept_output)

function(add_behaviour_program program library)
  list(TRANSFORM ARGN APPEND .c OUTPUT_VARIABLE sources)
  add_executable(${program} check.c arrays.c ${sources})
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
_cuda2d_add_generated_sources(behaviour_kernels "${CMAKE_CURRENT_SOURCE_DIR}/abi_1/kept")
add_behaviour_program(behaviour behaviour_kernels ${groups} threads accuracy large)
if(C2D_WITH_CUDA)
  target_sources(behaviour PRIVATE streams.c)
endif()
add_behaviour_tests(cpu behaviour cpu ${groups} threads accuracy)
add_behaviour_tests(gpu behaviour cuda ${groups} threads accuracy large streams)

standin_add_library(standin_kernels asan ${specs})
target_sources(standin_kernels PRIVATE abi_1/kept.c)
standin_add_cuda_source(standin_kernels abi_1/kept.cu)
add_behaviour_program(behaviour_asan standin_kernels ${groups} faults)
target_link_options(behaviour_asan PRIVATE LINKER:--wrap=calloc,--wrap=aligned_alloc)
add_behaviour_tests(standin behaviour_asan cuda ${groups} faults)
add_behaviour_tests(cpu_asan behaviour_asan cpu ${groups} faults)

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
