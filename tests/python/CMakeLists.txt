cuda2d_add_library(python_kernels PYTHON SPECS callers.yaml two-words.yaml
  "${PROJECT_SOURCE_DIR}/specs/jagged_rows.yaml")
add_python_tests(python "PYTHONPATH=$<TARGET_PROPERTY:python_kernels,CUDA2D_GENERATED_DIR>")
