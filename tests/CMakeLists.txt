find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(meanfree_tests ${sources} support/main.cpp)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS *_kernels_test.cpp)
meanfree_add_kernels(meanfree_tests ${kernel_sources})
target_include_directories(meanfree_tests PRIVATE .)
target_link_libraries(meanfree_tests PRIVATE meanfree_core GTest::gtest rapidcheck)

include(GoogleTest)
gtest_discover_tests(meanfree_tests DISCOVERY_MODE PRE_TEST)

# The suites whose names end in "Together" run again on several ranks.
foreach(ranks 2 3 4 7)
  add_test(NAME OnRanks.${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl ^tcp,openib,ofi -n ${ranks}
                   $<TARGET_FILE:meanfree_tests> --gtest_filter=*Together* --gtest_brief=1)
  set_tests_properties(OnRanks.${ranks} PROPERTIES TIMEOUT 600)
endforeach()

# Only scripts/sanitize has the compiler for it.
add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
target_link_libraries(fuzz_readers PRIVATE meanfree_core)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
