find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(meanfree_tests ${sources})
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS *_kernels_test.cpp)
meanfree_add_kernels(meanfree_tests ${kernel_sources})
target_include_directories(meanfree_tests PRIVATE .)
target_link_libraries(meanfree_tests PRIVATE meanfree_core GTest::gtest_main rapidcheck)

include(GoogleTest)
gtest_discover_tests(meanfree_tests DISCOVERY_MODE PRE_TEST)
