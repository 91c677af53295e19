file(GLOB_RECURSE sources CONFIGURE_DEPENDS meanfree/*.cpp meanfree/*.cu)
if(NOT has_cuda)
  list(FILTER sources EXCLUDE REGEX "/meanfree/device/cuda/")
endif()
if(NOT has_opencl)
  list(FILTER sources EXCLUDE REGEX "/meanfree/device/opencl/")
endif()
add_library(meanfree_core STATIC ${sources})
add_library(meanfree::meanfree ALIAS meanfree_core)
set_target_properties(meanfree_core PROPERTIES OUTPUT_NAME meanfree EXPORT_NAME meanfree MEANFREE_HAS_CUDA ${has_cuda}
                                               EXPORT_PROPERTIES MEANFREE_HAS_CUDA)

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS meanfree/*_kernels.cpp)
meanfree_add_kernels(meanfree_core ${kernel_sources})
# For the host these are only checked and recorded, which gains less from the optimiser than the build loses.
file(GLOB gpu_kernel_sources meanfree/*/gpu/*_kernels.cpp)
set_source_files_properties(${gpu_kernel_sources} PROPERTIES COMPILE_OPTIONS -Og)

target_include_directories(meanfree_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(meanfree_core SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
meanfree_embed(report_parts.inc ${CMAKE_CURRENT_SOURCE_DIR}/meanfree/run/report.html ${CMAKE_CURRENT_SOURCE_DIR}/meanfree/run/report.js)
target_include_directories(meanfree_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(meanfree_core PUBLIC cxx_std_20)

# With no contraction, a formula gives the same bits in a pack, in a scalar, on any thread and on a GPU.
target_compile_options(
  meanfree_core PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-march=${MEANFREE_ARCH};-ffp-contract=off;-fno-math-errno>"
                       "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;--expt-relaxed-constexpr;--extended-lambda;-Xcompiler=-ffp-contract=off>")
target_compile_definitions(meanfree_core PUBLIC MEANFREE_HAS_CUDA=$<BOOL:${has_cuda}> MEANFREE_HAS_OPENCL=$<BOOL:${has_opencl}>)

# Highway compiles for the one CPU named above. Its levels must not depend on AES, which x86-64-v3 lacks, and
# `Pack` needs vectors of a known size, which SVE's are not.
target_compile_definitions(
  meanfree_core PUBLIC MEANFREE_VERSION="${PROJECT_VERSION}" HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES
                       $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:HWY_BASELINE_TARGETS=HWY_NEON>)

target_link_libraries(
  meanfree_core
  PUBLIC OpenMP::OpenMP_CXX fmt::fmt PkgConfig::highway
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:CLI11::CLI11> tomlplusplus::tomlplusplus
          PkgConfig::muparser PkgConfig::cairo PkgConfig::libpng ${HDF5_C_LIBRARIES} MPI::MPI_CXX)
if(has_cuda)
  # The static runtime looks for the driver only when it is first called, so the program starts without one.
  target_link_libraries(meanfree_core PRIVATE CUDA::cudart_static)
endif()
if(has_opencl)
  target_link_libraries(meanfree_core PRIVATE OpenCL::OpenCL)
endif()
