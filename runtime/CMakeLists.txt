# The folders of src/ are layers, and each uses only those before it. tests/test_layers.py checks that.
set(layers base driver rows array spec copy call boxes cpu op routine python selftest)
set(common_sources "")
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS src/${layer}/*.c)
  list(APPEND common_sources ${sources})
endforeach()
file(GLOB cuda_sources CONFIGURE_DEPENDS src/driver/cuda/*.c)
file(GLOB cuda_kernels CONFIGURE_DEPENDS src/driver/cuda/*.cu)
list(FILTER common_sources EXCLUDE REGEX "/no_gpu.c$")

# The last of the functions that cpu/vector_math.h needs came with glibc 2.35, for x86-64.
# A toolchain file may keep CMake's checks from linking, so this one asks the headers.
include(CheckCSourceCompiles)
check_c_source_compiles([[
#include <features.h>
#if !defined(__x86_64__) || !__GLIBC_PREREQ(2, 35)
#error
#endif
int main(void) { return 0; }]] C2D_WITH_LIBMVEC)
configure_file(include/cuda2d/config.h.in include/cuda2d/config.h @ONLY)

# There are two runtimes, which differ in their driver. The second needs nothing of CUDA's.
add_library(cuda2d_common OBJECT ${common_sources})
add_library(cuda2d STATIC $<TARGET_OBJECTS:cuda2d_common>)
add_library(cuda2d_cpu STATIC $<TARGET_OBJECTS:cuda2d_common> src/driver/no_gpu.c)
add_library(cuda2dgen::runtime ALIAS cuda2d)
add_library(cuda2dgen::runtime_cpu ALIAS cuda2d_cpu)
set(header_directories "${CMAKE_CURRENT_SOURCE_DIR}/include" "${CMAKE_CURRENT_BINARY_DIR}/include")
set_property(GLOBAL PROPERTY CUDA2D_HEADER_DIRECTORIES ${header_directories})
foreach(target IN ITEMS cuda2d_common cuda2d cuda2d_cpu)
  cuda2d_own_c_flags(${target})
  # Position-independent code would otherwise forbid inlining, which the checks of each call need.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-semantic-interposition>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE src PUBLIC "$<BUILD_INTERFACE:${header_directories}>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
# For the tests' stand-in for CUDA.
set_target_properties(cuda2d PROPERTIES
  CUDA2D_C_SOURCES "${common_sources};${cuda_sources}" CUDA2D_KERNELS "${cuda_kernels}")

# Plain library names, so that an installed runtime serves projects of any language or compiler.
set(system_libraries -lpthread -ldl -lm)
if(CUDA2D_OPENMP)
  find_package(OpenMP QUIET COMPONENTS C)
endif()
if(CUDA2D_OPENMP AND OpenMP_C_FOUND)
  separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
  set_source_files_properties(src/base/threads.c PROPERTIES COMPILE_OPTIONS "${openmp_flags}")
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(PREPEND system_libraries -lgomp)
  else()
    list(PREPEND system_libraries ${OpenMP_C_LIBRARIES})
  endif()
endif()

# A program shares these variables with the plug-ins that it loads; see base/shared.h.
include(CheckLinkerFlag)
set(export_flag "-Wl,--export-dynamic-symbol=c2d_shared_")
check_linker_flag(C ${export_flag}message CUDA2D_LINKER_EXPORTS_SYMBOLS)
if(CUDA2D_LINKER_EXPORTS_SYMBOLS)
  foreach(variable IN ITEMS message copy_threads gpu_was_met watches)
    list(APPEND system_libraries ${export_flag}${variable})
  endforeach()
endif()

target_link_libraries(cuda2d_cpu PUBLIC ${system_libraries})
set(cuda_libraries "")
if(C2D_WITH_CUDA)
  target_sources(cuda2d PRIVATE ${cuda_sources})
  foreach(kernel IN LISTS cuda_kernels)
    _cuda2d_add_nvcc_object(cuda2d ${kernel} ALSO_FOR 75-virtual
      FLAGS -Xcompiler=-fvisibility=hidden)
  endforeach()
  target_link_libraries(cuda2d PUBLIC CUDA::cudart_static -lstdc++ -lrt)
  set(cuda_libraries libcudart_static.a -lstdc++ -lrt)
  get_target_property(cudart CUDA::cudart_static IMPORTED_LOCATION)
  set_property(GLOBAL PROPERTY CUDA2D_CUDART "${cudart}")
  cmake_path(GET cudart PARENT_PATH cudart_directory)
  set_target_properties(cuda2d PROPERTIES CUDA2D_CUDA_FLAGS "-L${cudart_directory} -lcudart_static -lstdc++ -lrt")
else()
  target_sources(cuda2d PRIVATE src/driver/no_gpu.c)
endif()
# In a program that has both, this puts the one with the real driver first.
target_link_libraries(cuda2d INTERFACE cuda2d_cpu)

# What a user's installed library links with; see cuda2d_install.
set(items libcuda2d.a ${cuda_libraries} ${system_libraries})
set_target_properties(cuda2d PROPERTIES EXPORT_NAME runtime CUDA2D_INSTALLED_LINK "${items}")
set_target_properties(cuda2d_cpu PROPERTIES EXPORT_NAME runtime_cpu
  CUDA2D_INSTALLED_LINK "libcuda2d_cpu.a;${system_libraries}" CUDA2D_SYSTEM_LIBRARIES "${system_libraries}")
set_target_properties(cuda2d cuda2d_cpu PROPERTIES EXPORT_PROPERTIES CUDA2D_INSTALLED_LINK)
