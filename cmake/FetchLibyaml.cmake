# For a wheel's build on a machine without libyaml's header. It sets what the search would have.
set(CUDA2D_YAML_URL https://github.com/yaml/libyaml/archive/refs/tags/0.2.5.tar.gz
  CACHE STRING "Where a wheel's build gets libyaml 0.2.5, if the machine has none")
set(archive "${CMAKE_CURRENT_BINARY_DIR}/libyaml.tar.gz")
file(DOWNLOAD "${CUDA2D_YAML_URL}" "${archive}" TLS_VERIFY ON INACTIVITY_TIMEOUT 30 STATUS outcome)
file(SHA256 "${archive}" hash)
if(NOT hash STREQUAL fa240dbf262be053f3898006d502d514936c818e422afdcf33921c63bed9bf2e)
  list(GET outcome 1 reason)
  message(FATAL_ERROR "cuda2dgen needs libyaml and its header (on Debian and Ubuntu: libyaml-dev). "
    "They are not installed, and ${CUDA2D_YAML_URL} has not given libyaml 0.2.5: ${reason}")
endif()
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${CMAKE_CURRENT_BINARY_DIR}")

set(CUDA2D_YAML_INCLUDE_DIR "${CMAKE_CURRENT_BINARY_DIR}/libyaml-0.2.5/include")
set(CUDA2D_YAML_LIBRARY cuda2d_libyaml)
file(GLOB yaml_sources "${CMAKE_CURRENT_BINARY_DIR}/libyaml-0.2.5/src/*.c")
add_library(cuda2d_libyaml STATIC ${yaml_sources})
target_include_directories(cuda2d_libyaml PRIVATE "${CUDA2D_YAML_INCLUDE_DIR}")
target_compile_definitions(cuda2d_libyaml PRIVATE
  YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")
