# Install rules and packages. Everything installed finds the rest by relative paths.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/cuda2dgen")
install(TARGETS cuda2d EXPORT cuda2dgenTargets)
if(NOT CUDA2D_GENERATOR)
  install(TARGETS cuda2dgen)
endif()
install(EXPORT cuda2dgenTargets NAMESPACE cuda2dgen:: DESTINATION "${package_dir}")
install(DIRECTORY runtime/include/ "${PROJECT_BINARY_DIR}/runtime/include/" TYPE INCLUDE
  PATTERN "*.in" EXCLUDE)
install(FILES docs/cuda2dgen.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

configure_package_config_file(cmake/cuda2dgenConfig.cmake.in cuda2dgenConfig.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(cuda2dgenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/cuda2dgenConfig.cmake"
  "${PROJECT_BINARY_DIR}/cuda2dgenConfigVersion.cmake"
  cmake/cuda2dgenDepfile.cmake cmake/cuda2dgenFunctions.cmake cmake/cuda2dgenNvcc.cmake
  DESTINATION "${package_dir}")

foreach(kind IN ITEMS BIN INCLUDE)
  file(RELATIVE_PATH pc_${kind} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${kind}DIR}")
endforeach()
get_target_property(pc_libraries cuda2d CUDA2D_LINK_FLAGS)
list(JOIN pc_libraries " " pc_libraries)
configure_file(cmake/cuda2d.pc.in cuda2d.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/cuda2d.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "the cuda2dgen maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libyaml-0-2")
  include(CPack)
endif()
