# Random specs of 20 ops each, compared with an independent evaluator on the three back ends.
set(CUDA2D_RANDOM_SEED 1 CACHE STRING "The first random spec's seed")
set(CUDA2D_RANDOM_SPECS 2 CACHE STRING "How many random specs to test")

if(NOT python_has_numpy)
  add_skipped_test(random "it needs Python with NumPy")
  return()
endif()

function(add_random_program program library calls)
  add_executable(${program} driver.c "${calls}")
  target_link_libraries(${program} PRIVATE ${library})
endfunction()

function(add_random_test back_end seed program device)
  add_test(NAME ${back_end}.random.${seed} COMMAND "${Python3_EXECUTABLE}" -B
    "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" ${seed} $<TARGET_FILE:${program}> ${device})
  set_tests_properties(${back_end}.random.${seed} PROPERTIES SKIP_RETURN_CODE 77)
  if(seed GREATER CUDA2D_RANDOM_SEED OR back_end STREQUAL "cpu_asan")
    set_tests_properties(${back_end}.random.${seed} PROPERTIES LABELS slow)
  endif()
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS *.py)
add_custom_target(random_programs)
math(EXPR last_seed "${CUDA2D_RANDOM_SEED} + ${CUDA2D_RANDOM_SPECS} - 1")
foreach(seed RANGE ${CUDA2D_RANDOM_SEED} ${last_seed})
  set(name random_${seed})
  set(base "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_command(OUTPUT "${base}.yaml" "${base}_calls.c"
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/write_spec.py" ${seed} .
    DEPENDS ${scripts} VERBATIM)
  add_custom_target(${name}_spec DEPENDS "${base}.yaml")

  cuda2d_add_library(${name}_kernels STATIC NO_WARNINGS SPECS "${base}.yaml")
  target_compile_options(${name}_kernels PRIVATE -Wall -Wextra -Werror)
  add_dependencies(${name}_kernels ${name}_spec)
  add_random_program(${name} ${name}_kernels "${base}_calls.c")
  add_dependencies(random_programs ${name})
  add_random_test(cpu ${seed} ${name} cpu)
  add_random_test(gpu ${seed} ${name} cuda)

  standin_add_library(${name}_standin asan "${base}.yaml")
  add_dependencies(${name}_standin ${name}_spec)
  # These run for moments, so optimising them would cost more than it saves.
  get_target_property(sources ${name}_standin SOURCES)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
  add_random_program(${name}_asan ${name}_standin "${base}_calls.c")
  add_random_test(standin ${seed} ${name}_asan cuda)
  add_random_test(cpu_asan ${seed} ${name}_asan cpu)
endforeach()
