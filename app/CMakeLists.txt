# The examples are part of the program.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
set(example_files "")
foreach(path ${examples})
  get_filename_component(name ${path} NAME)
  file(READ ${path} digits HEX)
  file(SIZE ${path} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  string(APPEND example_files "{\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(CONFIGURE OUTPUT example_files.inc CONTENT "@example_files@" @ONLY)

# The extensions that the compiler may use for the chosen CPU.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=${MEANFREE_ARCH} -dM -E -x c++ /dev/null
                OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
set(extensions "")
foreach(extension sse4.2 avx avx2 fma bmi2 avx512f avx512vl avx512bw avx512dq avx512vbmi avx512vbmi2 avx512vnni
        avx512bf16 gfni)
  string(TOUPPER ${extension} macro)
  if(macros MATCHES "__${macro}__")
    string(APPEND extensions "MEANFREE_REQUIRE(\"${extension}\")\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT cpu_extensions.inc CONTENT "@extensions@" @ONLY)
add_library(meanfree_cpu_check OBJECT cpu_check.cpp)
add_library(meanfree::cpu_check ALIAS meanfree_cpu_check)
set_target_properties(meanfree_cpu_check PROPERTIES EXPORT_NAME cpu_check)
target_include_directories(meanfree_cpu_check SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(meanfree main.cpp case_commands.cpp device_commands.cpp example_commands.cpp)
target_include_directories(meanfree SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(meanfree PRIVATE meanfree_core meanfree_cpu_check CLI11::CLI11)
set_target_properties(meanfree PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
