# Settles CUDA2D_CUDA, and leaves C2D_WITH_CUDA as 1 or 0.

string(TOUPPER "${CUDA2D_CUDA}" cuda2d_choice)
set(C2D_WITH_CUDA 0)
if(cuda2d_choice STREQUAL "AUTO")
  find_package(CUDAToolkit 12.1 QUIET)
elseif(CUDA2D_CUDA)
  find_package(CUDAToolkit 12.1 REQUIRED)
endif()
if(CUDA2D_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(C2D_WITH_CUDA 1)
  message(STATUS "cuda2dgen: building with CUDA ${CUDAToolkit_VERSION}")
elseif(CUDA2D_CUDA AND NOT cuda2d_choice STREQUAL "AUTO")
  message(FATAL_ERROR "CUDA2D_CUDA is ${CUDA2D_CUDA}, but the CUDA Toolkit has no nvcc")
elseif(CUDA2D_CUDA)
  message(STATUS "cuda2dgen: found no CUDA Toolkit of version 12.1 or later; building for the CPU alone")
else()
  message(STATUS "cuda2dgen: building without CUDA, for the CPU alone")
endif()

# The helper functions run in the caller's directory, which does not see these variables.
set_property(GLOBAL PROPERTY CUDA2D_WITH_CUDA ${C2D_WITH_CUDA})
set_property(GLOBAL PROPERTY CUDA2D_NVCC "${CUDAToolkit_NVCC_EXECUTABLE}")
