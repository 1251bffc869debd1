enable_language(CXX)

function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
endfunction()

# The tests that drive programs are in Python. The first Python that has NumPy is the best one.
find_program(first_python python3 NO_CACHE)
set(python_has_numpy FALSE)
foreach(python IN ITEMS "${Python3_EXECUTABLE}" "${first_python}" /usr/bin/python3)
  execute_process(COMMAND "${python}" -c "import numpy" RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed AND NOT python_has_numpy)
    set(python_has_numpy TRUE)
    set(Python3_EXECUTABLE "${python}")
  endif()
endforeach()
get_property(nvcc GLOBAL PROPERTY CUDA2D_NVCC)
if(NOT C2D_WITH_CUDA)
  set(nvcc "")
endif()

# Without a GPU the tests' kernels never run, and optimising them would take a third of the build.
if(C2D_WITH_CUDA)
  _cuda2d_local_architectures(gpus)
  include(CMakeDependentOption)
  cmake_dependent_option(CUDA2D_QUICK_TEST_KERNELS "Compile the tests' kernels without optimising" ON
    "NOT gpus;CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13" OFF)
endif()
if(CUDA2D_QUICK_TEST_KERNELS)
  string(APPEND CMAKE_CUDA_FLAGS " --Ofast-compile=max")
  set(CMAKE_CUDA_ARCHITECTURES 90-virtual)
endif()

# These spend minutes in compilers, so `./dev test` leaves them to `./dev test-slow`.
set(slow_classes
  "Architecture$|Names$|^(HostCompilers|FindPackage|Subproject|Packages|Wheel|CpuOnly)$|Libraries$")

# Each class in each test_*.py of the current directory becomes the test `group.Class`.
function(add_python_tests group)
  if(NOT python_has_numpy)
    add_skipped_test(${group}.all "it needs Python with NumPy")
    return()
  endif()
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
  foreach(script IN LISTS scripts)
    file(STRINGS "${script}" classes REGEX "^class [A-Z][A-Za-z0-9]*\\(.*Case\\):")
    list(TRANSFORM classes REPLACE "^class ([A-Za-z0-9]+).*" "\\1")
    foreach(class IN LISTS classes)
      add_test(NAME ${group}.${class} COMMAND "${CMAKE_COMMAND}" -E env
        "CUDA2DGEN=$<TARGET_FILE:cuda2dgen::cuda2dgen>" "CUDA2D_BUILD=${PROJECT_BINARY_DIR}"
        "CUDA2D_NVCC=${nvcc}" "CUDA2D_CMAKE=${CMAKE_COMMAND}" ${ARGN}
        "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/tests/support.py" "${script}" ${class})
      set_tests_properties(${group}.${class} PROPERTIES SKIP_REGULAR_EXPRESSION "all were skipped")
      if(class MATCHES "${slow_classes}")
        set_tests_properties(${group}.${class} PROPERTIES LABELS slow COST 60) # which starts them first
      endif()
    endforeach()
  endforeach()
endfunction()

# A folder has the tests of the source's folder by that name. standin, random and fuzz serve several.
add_python_tests(tree)
foreach(folder IN ITEMS standin runtime runtime/selftest random gen python cmake docs examples)
  add_subdirectory(${folder})
endforeach()
if(NOT CUDA2D_GENERATOR)
  add_subdirectory(fuzz)
endif()
