cmake_minimum_required(VERSION 3.22)
project(meanfree VERSION 0.1.0 LANGUAGES C CXX)

set(MEANFREE_ARCH native CACHE STRING "The CPU to build for, as for -march")
option(MEANFREE_TESTS "Build the tests" OFF)
option(MEANFREE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${MEANFREE_WERROR}>:-Werror>)

include(cmake/Dependencies.cmake)
add_subdirectory(src)
add_subdirectory(app)

if(MEANFREE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
