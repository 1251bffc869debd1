add_python_tests(selftest)

# The self-test that users get, on a GPU and on the stand-in.
set(specs blend events filters heat image stacks words)
cuda2d_add_test(selftest SPECS "${PROJECT_SOURCE_DIR}/specs/blend.yaml")
get_target_property(generated standin_kernels STANDIN_GENERATED_DIR)
foreach(spec IN LISTS specs)
  set_source_files_properties("${generated}/${spec}_test.c" PROPERTIES GENERATED TRUE)
  add_executable(selftest_${spec} "${generated}/${spec}_test.c")
  target_link_libraries(selftest_${spec} PRIVATE standin_kernels)
  add_test(NAME standin.selftest.${spec} COMMAND selftest_${spec})
endforeach()
set_tests_properties(standin.selftest.filters standin.selftest.image
  standin.selftest.words PROPERTIES LABELS slow)

# It must tell rounding noise from a fault that is hardly larger.
cuda2d_add_test(selftest_of_noise SPECS cancelling.yaml)
_cuda2d_generate(cancelling.yaml "${CMAKE_CURRENT_BINARY_DIR}/cancelling" base --test)
add_custom_command(OUTPUT "${base}_faulty.cu"
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${base}.cu" "-DOUTPUT=${base}_faulty.cu"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/plant_fault.cmake"
  DEPENDS "${base}.cu" plant_fault.cmake VERBATIM)
add_library(cancelling_host OBJECT "${base}.c" "${base}_test.c")
target_link_libraries(cancelling_host PUBLIC standin_asan)
foreach(kernels IN ITEMS "${base}" "${base}_faulty")
  cmake_path(GET kernels FILENAME name)
  add_executable(selftest_${name})
  standin_add_cuda_source(selftest_${name} "${kernels}.cu")
  target_link_libraries(selftest_${name} PRIVATE cancelling_host)
  add_test(NAME standin.selftest.${name} COMMAND selftest_${name})
endforeach()
set_tests_properties(standin.selftest.cancelling_faulty PROPERTIES
  PASS_REGULAR_EXPRESSION "by_rows: FAILED.*by_columns: ok")
