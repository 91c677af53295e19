file(GLOB_RECURSE sources CONFIGURE_DEPENDS meanfree/*.cpp)
add_library(meanfree_core STATIC ${sources})
target_include_directories(meanfree_core PUBLIC .)

# With no contraction, a formula gives the same bits in a pack, in a scalar and on any thread.
target_compile_options(meanfree_core PUBLIC -march=${MEANFREE_ARCH} -ffp-contract=off -fno-math-errno)

# Highway compiles for the one CPU named above. Its levels must not depend on AES, which x86-64-v3 lacks, and
# `Pack` needs vectors of a known size, which SVE's are not.
target_compile_definitions(
  meanfree_core PUBLIC MEANFREE_VERSION="${PROJECT_VERSION}" HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES
                       $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:HWY_BASELINE_TARGETS=HWY_NEON>)

target_link_libraries(
  meanfree_core
  PUBLIC OpenMP::OpenMP_CXX fmt::fmt PkgConfig::highway
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::muparser PkgConfig::cairo
          PkgConfig::xxhash HDF5::HDF5 $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
