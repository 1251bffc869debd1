set(specs callers.yaml forms.yaml keys.yaml made.yaml ordering.yaml planes.yaml repeats.yaml
  shapes.yaml shared.yaml steps.yaml threads.yaml two-words.yaml words.yaml)
foreach(name IN ITEMS black_scholes canny corners csr deriche despeckle dimuon filters flow
    heat_volume jagged_rows jets letterbox levels mandelbrot multigrid odds_and_ends optical_flow routing sampling
    sequences stereo transformer tridiagonal triples)
  list(APPEND specs "${PROJECT_SOURCE_DIR}/specs/${name}.yaml")
endforeach()
cuda2d_add_library(python_kernels PYTHON SPECS ${specs})
add_python_tests(python "PYTHONPATH=$<TARGET_PROPERTY:python_kernels,CUDA2D_GENERATED_DIR>")
