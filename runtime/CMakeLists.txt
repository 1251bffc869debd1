set(common_sources alloc.c binding.c call.c copy.c cpu.c cpu_patch.c create.c device.c
  error.c fold.c geometry.c offsets.c record.c row_pointers.c row_tables.c shared.c sizes.c strip.c threads.c
  view.c wrap.c
  selftest/benchmark.c selftest/compare.c selftest/fixture.c selftest/selftest.c)
set(cuda_sources cuda/block_copy.c cuda/context.c cuda/graph_leases.c cuda/memory.c cuda/scratch.c
  cuda/staging.c cuda/staging_pool.c cuda/status.c cuda/streams.c cuda/transfer.c)
list(TRANSFORM common_sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/src/")
list(TRANSFORM cuda_sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/src/")

configure_file(include/cuda2d/config.h.in include/cuda2d/config.h @ONLY)
add_library(cuda2d STATIC ${common_sources})
add_library(cuda2dgen::runtime ALIAS cuda2d)
cuda2d_own_c_flags(cuda2d)
# Position-independent code would otherwise forbid inlining, which the checks of each call need.
target_compile_options(cuda2d PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-semantic-interposition>)
set_target_properties(cuda2d PROPERTIES
  EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
  CUDA2D_C_SOURCES "${common_sources};${cuda_sources}") # for the tests' stand-in for CUDA
target_include_directories(cuda2d PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

# Plain library names, so that an installed runtime serves projects of any language or compiler.
set(system_libraries -lpthread -ldl -lm)
if(CUDA2D_OPENMP)
  find_package(OpenMP QUIET COMPONENTS C)
endif()
if(CUDA2D_OPENMP AND OpenMP_C_FOUND)
  separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
  set_source_files_properties(src/threads.c PROPERTIES COMPILE_OPTIONS "${openmp_flags}")
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(PREPEND system_libraries -lgomp)
  else()
    list(PREPEND system_libraries ${OpenMP_C_LIBRARIES})
  endif()
endif()

# A program shares these variables with the plug-ins that it loads; see shared.h.
include(CheckLinkerFlag)
set(export_flag "-Wl,--export-dynamic-symbol=c2d_shared_")
check_linker_flag(C ${export_flag}message CUDA2D_LINKER_EXPORTS_SYMBOLS)
if(CUDA2D_LINKER_EXPORTS_SYMBOLS)
  list(APPEND system_libraries ${export_flag}message ${export_flag}copy_threads ${export_flag}gpu_was_met)
endif()

if(C2D_WITH_CUDA)
  target_sources(cuda2d PRIVATE ${cuda_sources} src/cuda/libcuda.c)
  foreach(kernel IN ITEMS copy_rows copy_tiles)
    _cuda2d_add_nvcc_object(cuda2d src/cuda/${kernel}.cu ALSO_FOR 75-virtual
      FLAGS -Xcompiler=-fvisibility=hidden)
  endforeach()
  list(APPEND system_libraries -lstdc++ -lrt)
  target_link_libraries(cuda2d PUBLIC CUDA::cudart_static)
  get_target_property(cudart CUDA::cudart_static IMPORTED_LOCATION)
  cmake_path(GET cudart PARENT_PATH cudart_directory)
  set_target_properties(cuda2d PROPERTIES
    CUDA2D_LINK_FLAGS "-L${cudart_directory};-lcudart_static;${system_libraries}")
else()
  target_sources(cuda2d PRIVATE src/no_gpu.c)
  set_target_properties(cuda2d PROPERTIES CUDA2D_LINK_FLAGS "${system_libraries}")
endif()
target_link_libraries(cuda2d PUBLIC ${system_libraries})
