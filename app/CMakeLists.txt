# The examples are part of the program.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.*)
meanfree_embed(example_files.inc ${examples})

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

# The Python module has the commands too.
add_library(meanfree_commands STATIC command_line.cpp case_commands.cpp device_commands.cpp example_commands.cpp)
target_include_directories(meanfree_commands SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(meanfree_commands INTERFACE .)
target_link_libraries(meanfree_commands PUBLIC meanfree_core PRIVATE CLI11::CLI11)

add_executable(meanfree main.cpp)
target_link_libraries(meanfree PRIVATE meanfree_commands meanfree_cpu_check)
set_target_properties(meanfree PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
