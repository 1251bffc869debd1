cmake_minimum_required(VERSION 3.21)
project(cuda2dgen VERSION 0.3.0 LANGUAGES C
  DESCRIPTION "Generates CUDA kernels and C host code for 2D arrays from YAML specs")

set(CUDA2D_CUDA AUTO CACHE STRING "Build with CUDA: AUTO, ON, or OFF, which needs no toolkit")
set_property(CACHE CUDA2D_CUDA PROPERTY STRINGS AUTO ON OFF)
set(CUDA2D_GENERATOR "" CACHE FILEPATH "A cuda2dgen that runs on the build machine, for cross builds")
option(CUDA2D_OPENMP "Use OpenMP on the CPU, if the compiler has it" ON)
option(CUDA2D_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(CUDA2D_TESTS "Build the tests, unless BUILD_TESTING is off" ${PROJECT_IS_TOP_LEVEL})
option(CUDA2D_BENCH "Build the benchmark, which needs CUDA" OFF)
option(CUDA2D_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(CUDA2D_WERROR "Treat warnings in this project's own code as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

if(DEFINED BUILD_TESTING AND NOT BUILD_TESTING)
  set(CUDA2D_TESTS OFF)
endif()

include(GNUInstallDirs)
include(cmake/ChooseCuda.cmake)
include(cmake/cuda2dgenNvcc.cmake)
include(cmake/cuda2dgenFunctions.cmake)
include(cmake/cuda2dgenInstall.cmake)

# What this project's own C is compiled with. None of it reaches a user's targets.
function(cuda2d_own_c_flags target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE)
  set(flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    $<$<BOOL:${CUDA2D_WERROR}>:-Werror> $<$<CONFIG:>:-O2>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${flags}>")
endfunction()

add_subdirectory(gen)
add_subdirectory(runtime)
if(CUDA2D_INSTALL)
  include(cmake/Install.cmake)
endif()
if(CUDA2D_TESTS)
  enable_testing()
endif()
if(CUDA2D_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CUDA2D_TESTS)
  add_subdirectory(tests)
endif()
if(CUDA2D_BENCH)
  add_subdirectory(bench EXCLUDE_FROM_ALL) # which takes minutes to compile
endif()
