# The program, and the library with its headers and its CMake package.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/meanfree)

install(TARGETS meanfree)
install(TARGETS meanfree_core meanfree_cpu_check EXPORT meanfreeTargets OBJECTS DESTINATION ${package_folder})
install(DIRECTORY src/meanfree TYPE INCLUDE FILES_MATCHING PATTERN *.hpp PATTERN *.cuh 
        REGEX "/meanfree/(fluid|plasma|md|sph)$" EXCLUDE)
install(DIRECTORY examples/library/ DESTINATION ${CMAKE_INSTALL_DATADIR}/meanfree/examples)

install(EXPORT meanfreeTargets NAMESPACE meanfree:: DESTINATION ${package_folder})
configure_file(cmake/meanfreeConfig.cmake.in package/meanfreeConfig.cmake @ONLY)
write_basic_package_version_file(package/meanfreeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES cmake/Dependencies.cmake cmake/EnableCuda.cmake cmake/Kernels.cmake DESTINATION ${package_folder})
