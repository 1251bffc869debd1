set(specs callers.yaml forms.yaml planes.yaml two-words.yaml)
foreach(name IN ITEMS black_scholes csr deriche dimuon filters flow heat_volume jagged_rows letterbox
    levels mandelbrot sequences tridiagonal triples)
  list(APPEND specs "${PROJECT_SOURCE_DIR}/specs/${name}.yaml")
endforeach()
cuda2d_add_library(python_kernels PYTHON SPECS ${specs})
add_python_tests(python "PYTHONPATH=$<TARGET_PROPERTY:python_kernels,CUDA2D_GENERATED_DIR>")

# A module from cuda2dgen 0.1, beside its library.
set(old "${PROJECT_SOURCE_DIR}/tests/behaviour/abi_1/every")
get_target_property(directory python_kernels CUDA2D_GENERATED_DIR)
configure_file("${old}.py" "${directory}/every.py" COPYONLY)
add_library(every MODULE)
_cuda2d_add_generated_sources(every "${old}")
target_link_libraries(every PRIVATE cuda2dgen::runtime)
set_target_properties(every PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${directory}")
