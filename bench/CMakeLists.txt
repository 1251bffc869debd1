cuda2d_add_library(bench_work STATIC SPECS basic_ops.yaml scans_and_filters.yaml ../specs/jagged_rows.yaml)
add_custom_target(bench_programs)
add_custom_target(bench)
add_dependencies(bench bench_programs)

if(C2D_WITH_CUDA)
  file(GLOB everyday_specs CONFIGURE_DEPENDS specs/*.yaml)
  # A 2D op becomes a batched one by its declarations alone.
  foreach(name IN ITEMS box box_rgb column_statistics convolve_5x5 convolve_9x9 gauss halve
      layer_norm max_pool pyramid seismic softmax swiglu transpose)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS specs/${name}.yaml)
    file(READ specs/${name}.yaml text)
    string(REPLACE ", rows:" ", planes: batch, rows:" text "${text}")
    file(CONFIGURE OUTPUT ${name}_in_planes.yaml CONTENT "${text}" @ONLY)
    list(APPEND everyday_specs "${CMAKE_CURRENT_BINARY_DIR}/${name}_in_planes.yaml")
  endforeach()
  cuda2d_add_library(bench_specs PYTHON SPECS ${everyday_specs} ../specs/filters.yaml
    ../specs/heat_volume.yaml ../specs/letterbox.yaml ../specs/mandelbrot.yaml ../specs/transformer.yaml)
  add_dependencies(bench bench_specs)

  add_executable(bench_gpu)
  add_dependencies(bench_programs bench_gpu)
  set_target_properties(bench_gpu PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(bench_gpu PRIVATE bench_work)
  set(CUDA2D_BENCH_CCCL "" CACHE PATH "A newer CCCL than the toolkit's: the directory that holds cub/")
  set(cub_flags "$<$<BOOL:${CUDA2D_BENCH_CCCL}>:-I${CUDA2D_BENCH_CCCL}>")
  foreach(source IN ITEMS cub elementwise harness images jagged npp reductions scans_and_filters transfers)
    # Without fused multiply-add, the tutorial kernels give the very bits that ours must.
    _cuda2d_add_nvcc_object(bench_gpu ${source}.cu FLAGS --extended-lambda -fmad=false
      ${${source}_flags}
      "-DBENCH_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\""
      $<$<BOOL:${CUDA2D_WERROR}>:-Werror=all-warnings>)
  endforeach()

  add_library(bench_cub_sorts MODULE)
  add_dependencies(bench bench_cub_sorts)
  set_target_properties(bench_cub_sorts PROPERTIES LINKER_LANGUAGE C EXCLUDE_FROM_ALL ON)
  target_link_libraries(bench_cub_sorts PRIVATE CUDA::cudart_static stdc++ rt)
  _cuda2d_add_nvcc_object(bench_cub_sorts cub_sorts.cu FLAGS ${cub_flags})
endif()

cuda2d_add_library(bench_on_cpu PYTHON CPU_ONLY SPECS cpu_sorts_and_steps.yaml)
add_dependencies(bench_programs bench_on_cpu)

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  add_executable(bench_cpu cpu_harness.c cpu_adds.c cpu_scans_and_filters.c)
  add_dependencies(bench_programs bench_cpu)
  cuda2d_own_c_flags(bench_cpu)
  target_compile_options(bench_cpu PRIVATE -O3)
  target_link_libraries(bench_cpu PRIVATE bench_work OpenMP::OpenMP_C)
endif()
