add_python_tests(integration)

# The self-test that users get, on a GPU and on the stand-in.
set(specs blend events heat image)
cuda2d_add_test(selftest SPECS "${PROJECT_SOURCE_DIR}/specs/blend.yaml")
get_target_property(generated standin_kernels STANDIN_GENERATED_DIR)
foreach(spec IN LISTS specs)
  set_source_files_properties("${generated}/${spec}_test.c" PROPERTIES GENERATED TRUE)
  add_executable(selftest_${spec} "${generated}/${spec}_test.c")
  target_link_libraries(selftest_${spec} PRIVATE standin_kernels)
  add_test(NAME standin.selftest.${spec} COMMAND selftest_${spec})
endforeach()
