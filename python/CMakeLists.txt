execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp run.cpp)
target_link_libraries(_core PRIVATE meanfree_commands meanfree_cpu_check)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY meanfree INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  install(TARGETS _core DESTINATION meanfree)
else()
  # So that the package can be imported from this folder of the build.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/meanfree)
  file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} meanfree/*.py meanfree/picmi)
  foreach(part ${parts})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${part} ${CMAKE_CURRENT_BINARY_DIR}/${part} SYMBOLIC)
  endforeach()
endif()
