set(specs "${PROJECT_SOURCE_DIR}/specs")

function(add_example name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  cuda2d_own_c_flags(${name})
endfunction()

foreach(spec IN ITEMS vector_add pitched_scale jagged_rows heat image)
  cuda2d_add_library(${spec}_kernels STATIC SPECS "${specs}/${spec}.yaml")
endforeach()

add_example(vector_add SOURCES vector_add.c LIBRARIES vector_add_kernels)
add_example(pitched_scale SOURCES pitched_scale.c LIBRARIES pitched_scale_kernels)
add_example(jagged_rows SOURCES jagged_rows.c LIBRARIES jagged_rows_kernels)
if(C2D_WITH_CUDA)
  # A project that has enabled CMake's CUDA language lists such a file among its sources.
  _cuda2d_add_nvcc_object(jagged_rows set_column.cu)
endif()

# The others each need a library, and are left out where it is missing.
find_package(PNG QUIET)
if(PNG_FOUND)
  cuda2d_add_library(plate_kernels STATIC SPECS plate.yaml)
  add_example(heat_picture SOURCES heat_picture.c picture.c
    LIBRARIES heat_kernels plate_kernels PNG::PNG)
  add_example(find_edges SOURCES find_edges.c picture.c LIBRARIES image_kernels PNG::PNG)
  cuda2d_add_library(dimuon_kernels STATIC SPECS "${specs}/dimuon.yaml" chart.yaml)
  add_example(dimuon_peak SOURCES dimuon_peak.c picture.c LIBRARIES dimuon_kernels PNG::PNG m)
  cuda2d_add_library(flow_kernels STATIC SPECS "${specs}/flow.yaml" tunnel.yaml)
  add_example(flow_picture SOURCES flow_picture.c picture.c LIBRARIES flow_kernels PNG::PNG)
endif()

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  add_example(heat_mpi SOURCES heat_mpi.c LIBRARIES heat_kernels MPI::MPI_C)
endif()

# Debian's packages of single OpenCV modules bring no CMake files.
find_path(CUDA2D_OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(CUDA2D_OPENCV_CORE opencv_core)
find_library(CUDA2D_OPENCV_IMGPROC opencv_imgproc)
if(CUDA2D_OPENCV_INCLUDE_DIR AND CUDA2D_OPENCV_CORE AND CUDA2D_OPENCV_IMGPROC)
  enable_language(CXX)
  cuda2d_add_library(filters_kernels STATIC SPECS filters.yaml)
  add_example(opencv_roi SOURCES opencv_roi.cpp
    LIBRARIES filters_kernels "${CUDA2D_OPENCV_CORE}" "${CUDA2D_OPENCV_IMGPROC}")
  set_target_properties(opencv_roi PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_include_directories(opencv_roi SYSTEM PRIVATE "${CUDA2D_OPENCV_INCLUDE_DIR}")
endif()
