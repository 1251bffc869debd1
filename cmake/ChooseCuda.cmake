# Settles CUDA2D_CUDA, and leaves C2D_WITH_CUDA as 1 or 0.

string(TOUPPER "${CUDA2D_CUDA}" cuda2d_choice)
set(C2D_WITH_CUDA 0)
set(C2D_CUDA_MAJOR 0)

# A wheel's build takes nvcc from NVIDIA's wheels, unless it is given another.
if(SKBUILD AND NOT DEFINED CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT} AND NOT DEFINED ENV{CUDACXX})
  find_program(CUDA2D_NVCC_ON_PATH nvcc PATHS ENV PATH NO_DEFAULT_PATH)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import sys; print(*sys.path, sep=';', end='')"
    OUTPUT_VARIABLE cuda2d_packages)
  find_path(CUDA2D_NVIDIA_WHEELS bin/nvcc PATHS ${cuda2d_packages} PATH_SUFFIXES nvidia/cu13 NO_DEFAULT_PATH)
  if(CUDA2D_NVIDIA_WHEELS AND NOT CUDA2D_NVCC_ON_PATH)
    set(CUDAToolkit_ROOT "${CUDA2D_NVIDIA_WHEELS}")
    # They lack the plain name that CMake looks for.
    set(CUDA_CUDART "${CUDA2D_NVIDIA_WHEELS}/lib/libcudart.so.13" CACHE FILEPATH "")
  endif()
endif()

if(cuda2d_choice STREQUAL "AUTO")
  find_package(CUDAToolkit 12.1 QUIET)
elseif(CUDA2D_CUDA)
  find_package(CUDAToolkit 12.1 REQUIRED)
endif()
if(CUDA2D_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(C2D_WITH_CUDA 1)
  set(C2D_CUDA_MAJOR ${CUDAToolkit_VERSION_MAJOR})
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
