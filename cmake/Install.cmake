# Install rules and packages. Everything installed finds the rest by relative paths.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/cuda2dgen")
install(TARGETS cuda2d cuda2d_cpu EXPORT cuda2dgenTargets)
if(NOT CUDA2D_GENERATOR)
  install(TARGETS cuda2dgen)
endif()
install(EXPORT cuda2dgenTargets NAMESPACE cuda2dgen:: DESTINATION "${package_dir}")
install(DIRECTORY runtime/include/ "${PROJECT_BINARY_DIR}/runtime/include/" TYPE INCLUDE
  PATTERN "*.in" EXCLUDE)
install(FILES docs/cuda2dgen.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples specs TYPE DOC PATTERN "*.1" EXCLUDE)

configure_package_config_file(cmake/cuda2dgenConfig.cmake.in cuda2dgenConfig.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(cuda2dgenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/cuda2dgenConfig.cmake"
  "${PROJECT_BINARY_DIR}/cuda2dgenConfigVersion.cmake"
  cmake/cuda2dgenDepfile.cmake cmake/cuda2dgenFunctions.cmake cmake/cuda2dgenInstall.cmake
  cmake/cuda2dgenNvcc.cmake
  DESTINATION "${package_dir}")
if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  install(FILES cmake/wheel/cuda2dgenConfig.cmake "${PROJECT_BINARY_DIR}/cuda2dgenConfigVersion.cmake"
    DESTINATION "${SKBUILD_DATA_DIR}/share/cmake/cuda2dgen")
endif()

foreach(kind IN ITEMS BIN INCLUDE)
  file(RELATIVE_PATH pc_${kind} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${kind}DIR}")
endforeach()
get_property(pc_cuda_libraries TARGET cuda2d PROPERTY CUDA2D_CUDA_FLAGS)
get_property(pc_libraries TARGET cuda2d_cpu PROPERTY CUDA2D_SYSTEM_LIBRARIES)
list(JOIN pc_libraries " " pc_libraries)
configure_file(cmake/cuda2d.pc.in cuda2d.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/cuda2d.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "the cuda2dgen maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  # The runtime is static, so its users need a compiler's libraries, and a C library no older than ours.
  execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc ERROR_QUIET)
  string(REGEX REPLACE "glibc ([0-9.]+).*" " (>= \\1)" libc "${libc}")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6${libc}, libc6-dev, libyaml-0-2, gcc")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.21), make | ninja-build")
  if(C2D_WITH_CUDA)
    set(CPACK_DEBIAN_PACKAGE_RELEASE cuda${C2D_CUDA_MAJOR})
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", g++")
    # Many install the toolkit without apt, and CPU_ONLY needs none.
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cuda-toolkit-${C2D_CUDA_MAJOR} | nvidia-cuda-toolkit")
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "Built with CUDA ${C2D_CUDA_MAJOR}. Kernels for a GPU need a CUDA ${C2D_CUDA_MAJOR} toolkit.")
  else()
    set(CPACK_DEBIAN_PACKAGE_RELEASE cpu)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Built without CUDA. Its programs run on the CPU alone.")
  endif()
  include(CPack)
endif()
