# Finds the optional back ends, and sets has_cuda and has_opencl.
set(has_cuda OFF)
if(MEANFREE_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND)
    if(NOT DEFINED ENV{CUDACXX})
      set(ENV{CUDACXX} ${CUDAToolkit_NVCC_EXECUTABLE})
    endif()
    if(NOT DEFINED ENV{CUDAHOSTCXX} AND NOT CMAKE_CUDA_HOST_COMPILER)
      set(ENV{CUDAHOSTCXX} ${CMAKE_CXX_COMPILER})
    endif()
    # Each nvcc works with only some versions of GCC.
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
      set(has_cuda ON)
    else()
      message(WARNING "Building without CUDA, since $ENV{CUDACXX} does not work with $ENV{CUDAHOSTCXX}. To have it, "
                      "name a GCC that it supports in the variable CXX, and build in a new folder.")
    endif()
  endif()
endif()

if(has_cuda)
  # Each architecture costs a minute, so the default is one: that of the GPUs here. Without any it is the oldest, whose
  # code the driver of a later GPU compiles when it first runs.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE listed ERROR_QUIET
                    RESULT_VARIABLE failed)
    string(REGEX MATCHALL "7\\.5|[89]\\.[0-9]|[1-9][0-9]\\.[0-9]" capabilities "${listed}")
    if(failed OR NOT capabilities)
      set(capabilities 7.5)
    endif()
    list(REMOVE_DUPLICATES capabilities)
    string(REPLACE "." "" architectures "${capabilities}")
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPUs to build for")
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/EnableCuda.cmake)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warn-on-spills>"
                      "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${MEANFREE_WERROR}>>:--Werror=all-warnings>")
endif()

set(has_opencl OFF)
if(MEANFREE_OPENCL)
  find_package(OpenCL QUIET)
  find_path(opencl_cpp_header CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
  if(OpenCL_FOUND AND opencl_cpp_header)
    set(has_opencl ON)
  endif()
endif()

message(STATUS "meanfree's back ends: CUDA ${has_cuda} (${CMAKE_CUDA_ARCHITECTURES}), OpenCL ${has_opencl}")
