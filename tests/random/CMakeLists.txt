# Random specs of 25 ops each, compared with an independent evaluator on the three back ends.
set(CUDA2D_RANDOM_SEED 1 CACHE STRING "The first random spec's seed")
set(CUDA2D_RANDOM_SPECS 1 CACHE STRING "How many random specs to test")
set(CUDA2D_RANDOM_EXTRA_SEEDS "" CACHE STRING "Further seeds, whose tests count as slow")

if(NOT python_has_numpy)
  add_skipped_test(random "it needs Python with NumPy")
  return()
endif()

function(add_random_program program library calls)
  add_executable(${program} driver.c "${calls}")
  target_link_libraries(${program} PRIVATE ${library})
  add_dependencies(random_programs ${program})
endfunction()

function(add_random_test where seed)
  add_test(NAME ${where}.random.${seed} COMMAND "${Python3_EXECUTABLE}" -B
    "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" ${seed} ${ARGN})
  set_tests_properties(${where}.random.${seed} PROPERTIES SKIP_RETURN_CODE 77)
  if(NOT seed EQUAL CUDA2D_RANDOM_SEED)
    set_tests_properties(${where}.random.${seed} PROPERTIES LABELS slow)
  endif()
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS *.py)
add_custom_target(random_programs)
math(EXPR last_seed "${CUDA2D_RANDOM_SEED} + ${CUDA2D_RANDOM_SPECS} - 1")
set(seeds ${CUDA2D_RANDOM_EXTRA_SEEDS})
foreach(seed RANGE ${CUDA2D_RANDOM_SEED} ${last_seed})
  list(APPEND seeds ${seed})
endforeach()
list(REMOVE_DUPLICATES seeds)
foreach(seed IN LISTS seeds)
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
  add_random_test(gpu ${seed} cuda=$<TARGET_FILE:${name}>)

  standin_add_library(${name}_standin asan "${base}.yaml")
  add_dependencies(${name}_standin ${name}_spec)
  add_random_program(${name}_asan ${name}_standin "${base}_calls.c")
  add_random_test(host ${seed} cpu=$<TARGET_FILE:${name}>
    cpu=$<TARGET_FILE:${name}_asan> cuda=$<TARGET_FILE:${name}_asan>)
endforeach()
